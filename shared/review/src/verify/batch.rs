//! Divides what passed the gates among the grader's calls, and builds them.

use std::collections::BTreeSet;

use reqreview_document::ClauseId;

use super::draft::{Draft, Stage, Standing, label};
use super::grading::criteria;
use super::message::{self, Message};
use super::{Brief, schema};
use crate::{Call, Purpose, kind, prompts};

const FINDINGS_A_CALL: usize = 100;
/// So many findings are longer than a window, so reading it again for them keeps the input linear.
const QUESTIONS_A_CALL: usize = 1_000;
const OUTPUT_TOKENS: u32 = 8_000;

/// What one grader call judges.
#[derive(Default)]
pub(super) struct Batch {
    pub window: usize,
    /// Whether it sees only the text around its findings. Another batch has them as `questions`.
    is_excerpt: bool,
    pub findings: Vec<usize>,
    /// Findings that are only checked for an answer in the window.
    pub questions: Vec<usize>,
    pub settled: Vec<usize>,
    pub clauses: Vec<ClauseId>,
    pub has_summary: bool,
    pub has_coverage: bool,
}

pub(super) fn all(brief: &Brief, draft: &Draft) -> Vec<Batch> {
    let mut batches = Vec::new();
    for window in 0..brief.excerpts.windows.len() {
        let is_here = |id: &ClauseId| brief.excerpts.window_of(*id) == window;
        // Any window may answer a gap, so each one's grader sees them all.
        let drafted = draft.findings_at(Stage::Drafted).filter(|&index| {
            let finding = &draft.findings[index].value;
            finding.kind == kind::GAP || finding.clauses.first().is_none_or(is_here)
        });
        let (findings, overflow) = split(draft, drafted.collect());
        let mut questions = overflow.chunks(QUESTIONS_A_CALL).map(<[usize]>::to_vec);
        let clauses =
            draft.unfaulted().filter(|(id, part)| part.stage == Stage::Drafted && is_here(id));
        let settled = draft.findings_at(Stage::Settled);
        let first = Batch {
            window,
            is_excerpt: false,
            findings,
            questions: questions.next().unwrap_or_default(),
            settled: settled.filter(|index| draft.claims[index].window == window).collect(),
            clauses: clauses.map(|(id, _)| id).collect(),
            has_summary: window == 0 && draft.summary.stage == Stage::Drafted,
            has_coverage: draft.coverage[window].stage == Stage::Drafted,
        };
        let items = first.judged().count() + first.settled.len() + first.clauses.len();
        if items > 0 || first.has_summary || first.has_coverage {
            batches.push(first);
        }
        batches.extend(questions.map(|questions| Batch { window, questions, ..Batch::default() }));
        batches.extend(overflow.chunks(FINDINGS_A_CALL).map(|findings| Batch {
            window,
            is_excerpt: true,
            findings: findings.to_vec(),
            ..Batch::default()
        }));
    }
    batches
}

/// The findings that are graded in full beside the whole window, and the rest. When there are too
/// many, those on wording give way: the text around them shows whether they are well made.
fn split(draft: &Draft, drafted: Vec<usize>) -> (Vec<usize>, Vec<usize>) {
    let is_crowded = drafted.len() > FINDINGS_A_CALL;
    let (mut rest, mut whole): (Vec<usize>, Vec<usize>) = (drafted.into_iter())
        .partition(|&index| is_crowded && draft.findings[index].value.is_about_wording());
    rest.extend(whole.drain(whole.len().min(FINDINGS_A_CALL)..));
    (whole, rest)
}

impl Batch {
    /// The findings that do not pass without this batch's verdict.
    pub fn judged(&self) -> impl Iterator<Item = usize> {
        self.findings.iter().chain(&self.questions).copied()
    }

    pub fn call(&self, brief: &Brief, draft: &Draft) -> Call {
        let judged: BTreeSet<usize> = self.judged().collect();
        let cited = judged.iter().flat_map(|&index| &draft.findings[index].value.clauses).copied();
        let shown: BTreeSet<ClauseId> = if self.is_excerpt {
            brief.excerpts.around(cited)
        } else {
            brief.excerpts.window(self.window).chain(cited).collect()
        };
        let mut user = Message::new(brief, &shown);
        if let Some(recheck) = &draft.recheck {
            user.ids("Changed", recheck.changed.intersection(&shown).copied());
        }
        let is_news = |id| draft.recheck.as_ref().is_none_or(|it| it.changed.contains(id));
        let kept = draft.findings.iter().enumerate().filter(|(index, part)| {
            let finding = &part.value;
            let is_reported = !matches!(part.stage, Stage::Withdrawn | Stage::Settled);
            let is_shown = finding.clauses.iter().any(|id| shown.contains(id));
            let matters = if finding.is_about_wording() {
                // Whoever looks for what was missed must know the new text's faults of wording too.
                self.has_coverage
                    && (is_shown || finding.clauses.is_empty())
                    && (finding.id.is_empty() || finding.clauses.iter().any(is_news))
            } else {
                is_shown || finding.kind == kind::GAP
            };
            is_reported && matters && !judged.contains(index)
        });
        let kept = kept.map(|(index, _)| index);
        user.outlines("Kept", draft, kept);
        user.section(
            "Summary",
            self.has_summary.then(|| format!("summary {}", draft.summary.value)),
        );
        user.section("Findings", self.findings.iter().map(|&index| message::in_full(draft, index)));
        user.questions("Questions", draft, &self.questions);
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
        if !self.questions.is_empty() {
            system += &prompts::GRADER_QUESTIONS.fill([]);
        }
        if let Some(recheck) = &draft.recheck {
            system += &prompts::GRADER_RECHECK.fill([]);
            if recheck.admits_any_gap && self.has_coverage {
                system += &prompts::ANY_GAP.fill([]);
            }
        }
        Call {
            purpose: Purpose::Grade,
            system: system + &message::team_instructions(brief),
            user: user.0,
            schema: schema::verdict(&criteria(brief)),
            max_output_tokens: OUTPUT_TOKENS,
        }
    }
}
