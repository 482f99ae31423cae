//! Puts what passed the gates before the grader, and records its verdicts.

use std::collections::BTreeSet;

use reqreview_document::ClauseId;

use super::answers::{GraderObjection, Verdict};
use super::draft::{COMPLETENESS, Draft, Stage, Standing, label};
use super::message::{self, Message};
use super::{Brief, is_worth_repeating, schema};
use crate::{Call, ModelError, Purpose, prompts};

const RUBRIC: [&str; 3] = [COMPLETENESS, "clarity", "depth"];
/// Objections to a finding that should not be there at all.
pub(super) const ANSWERED: &str = "answered";
pub(super) const REPEAT: &str = "repeat";
/// Each call reads a whole window again, so smaller batches would multiply the input.
const FINDINGS_A_CALL: usize = 100;
const OUTPUT_TOKENS: u32 = 8_000;

/// What one grader call judges.
#[derive(Default)]
pub(super) struct Batch {
    window: usize,
    findings: Vec<usize>,
    settled: Vec<usize>,
    clauses: Vec<ClauseId>,
    has_summary: bool,
    has_coverage: bool,
}

pub(super) fn batches(brief: &Brief, draft: &Draft) -> Vec<Batch> {
    let mut batches = Vec::new();
    for window in 0..brief.excerpts.windows.len() {
        let is_here = |id: &ClauseId| brief.excerpts.window_of(*id) == window;
        // Any window may answer a gap, so each one's grader sees them all.
        let drafted = draft.findings_at(Stage::Drafted).filter(|&index| {
            let finding = &draft.findings[index].value;
            finding.kind == crate::kind::GAP || finding.clauses.first().is_none_or(is_here)
        });
        let drafted: Vec<usize> = drafted.collect();
        let mut shares = drafted.chunks(FINDINGS_A_CALL).map(<[usize]>::to_vec);
        let clauses =
            draft.unfaulted().filter(|(id, part)| part.stage == Stage::Drafted && is_here(id));
        let settled = draft.findings_at(Stage::Settled);
        let first = Batch {
            window,
            findings: shares.next().unwrap_or_default(),
            settled: settled
                .filter(|&index| draft.settled_in.get(&index) == Some(&window))
                .collect(),
            clauses: clauses.map(|(id, _)| id).collect(),
            has_summary: window == 0 && draft.summary.stage == Stage::Drafted,
            has_coverage: draft.coverage[window].stage == Stage::Drafted,
        };
        let items = first.findings.len() + first.settled.len() + first.clauses.len();
        if items > 0 || first.has_summary || first.has_coverage {
            batches.push(first);
        }
        batches.extend(shares.map(|findings| Batch { window, findings, ..Batch::default() }));
    }
    batches
}

pub(crate) fn is_built_in_criterion(name: &str) -> bool {
    RUBRIC.contains(&name) || [ANSWERED, REPEAT].contains(&name)
}

fn criteria<'a>(brief: &Brief<'a>) -> Vec<&'a str> {
    RUBRIC.into_iter().chain(brief.request.standards.criteria.keys().map(String::as_str)).collect()
}

impl Batch {
    pub fn call(&self, brief: &Brief, draft: &Draft) -> Call {
        let mut shown: BTreeSet<ClauseId> = brief.excerpts.window(self.window).collect();
        shown.extend(self.findings.iter().flat_map(|&index| &draft.findings[index].value.clauses));
        let mut user = Message::new(brief, &shown);
        if let Some(recheck) = &draft.recheck {
            user.ids("Changed", recheck.changed.intersection(&shown).copied());
        }
        let kept = (0..draft.findings.len()).filter(|index| {
            let part = &draft.findings[*index];
            let is_reported = !matches!(part.stage, Stage::Withdrawn | Stage::Settled);
            // Whoever looks for what was missed must know this round's faults of wording too.
            let is_this_rounds = part.value.id.is_empty() || draft.recheck.is_none();
            let is_shown = part.value.clauses.first().is_none_or(|id| shown.contains(id));
            let matters =
                !part.value.is_about_wording() || (self.has_coverage && is_this_rounds && is_shown);
            is_reported && matters && !self.findings.contains(index)
        });
        user.outlines("Kept", draft, kept);
        user.section(
            "Summary",
            self.has_summary.then(|| format!("summary {}", draft.summary.value)),
        );
        user.section("Findings", self.findings.iter().map(|&index| message::in_full(draft, index)));
        for (title, standing) in
            [("Confirmed", Standing::Confirmed), ("Background", Standing::Background)]
        {
            user.ids(
                title,
                self.clauses.iter().copied().filter(|id| draft.clauses[id].value == standing),
            );
        }
        user.questions("Settled", draft, &self.settled);
        let mut earlier: Vec<String> = (self.findings.iter())
            .flat_map(|&index| {
                message::objections(&label(index), &draft.findings[index].objections)
            })
            .collect();
        if self.has_coverage {
            earlier.extend(message::objections("review", &draft.coverage[self.window].objections));
        }
        user.section("Objections before this revision", earlier);

        let team = brief.request.standards.criteria.iter();
        let team: String = team.map(|(name, test)| format!("\n- {name}: {test}")).collect();
        let mut system = prompts::GRADER.fill([&team]);
        if !self.has_coverage {
            system += &prompts::GRADER_PART.fill([]);
        }
        if draft.recheck.is_some() {
            system += &prompts::GRADER_RECHECK.fill([]);
        }
        Call {
            purpose: Purpose::Grade,
            system: system + &message::team_instructions(brief),
            user: user.0,
            schema: schema::verdict(&criteria(brief)),
            max_output_tokens: OUTPUT_TOKENS,
        }
    }

    fn accept(&self, draft: &mut Draft, unjudged: &BTreeSet<usize>) {
        let findings = draft.findings.iter_mut().enumerate();
        for (index, part) in findings.filter(|(index, _)| !unjudged.contains(index)) {
            match part.stage {
                Stage::Drafted if self.findings.contains(&index) => part.stage = Stage::Accepted,
                Stage::Settled if self.settled.contains(&index) => part.stage = Stage::Withdrawn,
                _ => {}
            }
        }
        let accept = |stage: &mut Stage| {
            if *stage == Stage::Drafted {
                *stage = Stage::Accepted;
            }
        };
        for id in &self.clauses {
            draft.clauses.entry(*id).and_modify(|part| accept(&mut part.stage));
        }
        if self.has_summary {
            accept(&mut draft.summary.stage);
        }
        if self.has_coverage {
            accept(&mut draft.coverage[self.window].stage);
        }
    }

    /// An objection is never ignored: one with no usable target counts against the whole review.
    fn record(&self, draft: &mut Draft, objection: GraderObjection) {
        let GraderObjection { target, criterion, reason } = objection;
        let finding = draft.labelled(&target);
        if let Some(index) = finding.filter(|index| self.settled.contains(index)) {
            draft.findings[index].stage = Stage::Accepted;
        } else if let Some(index) = finding.filter(|index| self.findings.contains(index)) {
            // Concurrent calls often find one fault twice, and dropping one needs no model.
            let has_twin = criterion == REPEAT && draft.has_neighbour(index);
            draft.findings[index].reject(&criterion, reason);
            if has_twin {
                draft.findings[index].stage = Stage::Withdrawn;
            }
        } else if let Some(id) = target.trim().parse().ok().filter(|id| self.clauses.contains(id)) {
            draft.clauses.entry(id).and_modify(|part| part.reject(&criterion, reason));
        } else if target == "summary" {
            draft.summary.reject(&criterion, reason);
        } else {
            let reason = if target == "review" { reason } else { format!("{target}: {reason}") };
            draft.coverage[self.window].reject(&criterion, reason);
        }
    }
}

/// Returns whether grading again may help: a verdict was unusable, or left something to judge.
pub(super) fn apply(
    brief: &Brief,
    draft: &mut Draft,
    batches: &[Batch],
    verdicts: Vec<Result<Verdict, ModelError>>,
) -> bool {
    let criteria = criteria(brief);
    let (mut passed, mut unjudged) = (Vec::new(), BTreeSet::new());
    let mut grades_again = false;
    for (batch, verdict) in batches.iter().zip(verdicts) {
        let clearance = match verdict {
            Ok(verdict) => {
                let omitted = criteria.iter().find(|name| !verdict.criteria.contains_key(**name));
                if let Some(name) = omitted {
                    draft.grading_error = Some(format!("its verdict left out {name}"));
                    grades_again = true;
                }
                record_verdict(draft, batch, verdict, &criteria).filter(|_| omitted.is_none())
            }
            Err(error) => {
                grades_again |= is_worth_repeating(&error);
                draft.grading_error = Some(error.to_string());
                None
            }
        };
        match clearance {
            Some(clearance) => passed.push((batch, clearance)),
            None => unjudged.extend(&batch.findings),
        }
    }
    for (batch, _) in &passed {
        batch.accept(draft, &unjudged);
    }
    for (batch, clearance) in &passed {
        let coverage = &mut draft.coverage[batch.window];
        if *clearance == Clearance::Provisional && coverage.stands() {
            coverage.write(());
        }
    }
    // Withdrawing a repeat uncovers the clauses that it cited, which no grader has judged yet.
    grades_again || (passed.len() == batches.len() && !self::batches(brief, draft).is_empty())
}

/// How far a verdict clears whatever it did not object to.
#[derive(PartialEq)]
enum Clearance {
    Full,
    /// It failed a criterion, and named only findings that should go. Graders do that for a wrong
    /// finding, but only a verdict on the review without it shows that it was the cause.
    Provisional,
}

fn record_verdict(
    draft: &mut Draft,
    batch: &Batch,
    verdict: Verdict,
    criteria: &[&str],
) -> Option<Clearance> {
    let mut unmet: Vec<&str> = criteria.to_vec();
    unmet.retain(|name| verdict.criteria.get(*name) == Some(&false));
    let mut names_wrong_finding = false;
    for mut objection in verdict.objections {
        if [ANSWERED, REPEAT].contains(&objection.criterion.as_str()) {
            names_wrong_finding = true;
        } else if !criteria.contains(&objection.criterion.as_str()) {
            objection.criterion = COMPLETENESS.to_owned();
        }
        unmet.retain(|name| *name != objection.criterion);
        batch.record(draft, objection);
    }
    if unmet.is_empty() {
        return Some(Clearance::Full);
    }
    if names_wrong_finding {
        return Some(Clearance::Provisional);
    }
    for name in unmet {
        draft.coverage[batch.window].reject(name, "The grader failed it without saying where.");
    }
    None
}
