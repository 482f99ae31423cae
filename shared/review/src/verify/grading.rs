//! Records the grader's verdicts.

use std::collections::BTreeSet;

use super::answers::{GraderObjection, Verdict};
use super::batch::{self, Batch};
use super::draft::{COMPLETENESS, Draft, Stage};
use super::{Brief, is_worth_repeating};
use crate::ModelError;

const RUBRIC: [&str; 3] = [COMPLETENESS, "clarity", "depth"];
/// Objections to a finding that should not be there at all.
pub(super) const ANSWERED: &str = "answered";
pub(super) const REPEAT: &str = "repeat";

pub(crate) fn is_built_in_criterion(name: &str) -> bool {
    RUBRIC.contains(&name) || [ANSWERED, REPEAT].contains(&name)
}

pub(super) fn criteria<'a>(brief: &Brief<'a>) -> Vec<&'a str> {
    RUBRIC.into_iter().chain(brief.request.standards.criteria.keys().map(String::as_str)).collect()
}

impl Batch {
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
            draft.unsettle(index);
        } else if let Some(index) = finding.filter(|&index| self.judged().any(|it| it == index)) {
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
            None => unjudged.extend(batch.judged()),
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
    grades_again || (passed.len() == batches.len() && !batch::all(brief, draft).is_empty())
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
