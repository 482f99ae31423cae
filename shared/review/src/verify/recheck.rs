//! Starts a draft from the previous review, so that only what changed is reviewed.

use std::collections::BTreeSet;

use reqreview_document::{ClauseId, Document};

use super::draft::{Draft, Part, Stage, Standing};
use crate::history::History;
use crate::similarity::Trigrams;
use crate::{Finding, kind};

/// How many earlier faults of wording are checked against an edit, beyond two for each clause.
const RELATED_FINDINGS: usize = 10;

pub(super) struct Recheck {
    pub changed: BTreeSet<ClauseId>,
    /// A deletion or a rewrite can open a gap that no changed clause points to.
    pub admits_any_gap: bool,
    /// Earlier faults whose clause was edited, citing today's clauses.
    pub reworded: Vec<Finding>,
}

impl Recheck {
    pub fn is_needed(&self) -> bool {
        self.admits_any_gap || !self.changed.is_empty()
    }
}

pub(super) fn carry_over(draft: &mut Draft, history: &History) {
    let (previous, alignment) = (history.previous, &history.alignment);
    let mut reworded = Vec::new();
    for earlier in history.findings() {
        match history.carried(earlier) {
            Some(finding) => draft.findings.push(Part::new(finding, Stage::Accepted)),
            None => {
                reworded.push(Finding { clauses: history.relocated(earlier), ..earlier.clone() })
            }
        }
    }
    reworded.retain(|finding| !finding.clauses.is_empty());

    // A faulted clause becomes a fact once its findings are settled, if the grader agrees.
    let faulted: Vec<ClauseId> = history.findings().flat_map(|f| f.clauses.clone()).collect();
    for (earlier, standing, stage) in [
        (&faulted, Standing::Confirmed, Stage::Drafted),
        (&previous.confirmed_facts, Standing::Confirmed, Stage::Accepted),
        (&previous.background, Standing::Background, Stage::Accepted),
    ] {
        for id in earlier.iter().filter_map(|&id| alignment.unchanged(id)) {
            draft.clauses.entry(id).and_modify(|part| *part = Part::new(standing, stage));
        }
    }

    // Text that moved out of a skipped section is as new as text that was just written.
    let unjudged = draft.clauses.iter().filter(|(_, part)| part.stage == Stage::Unwritten);
    let changed: BTreeSet<ClauseId> =
        unjudged.map(|(&id, _)| id).chain(alignment.changed.iter().copied()).collect();
    let admits_any_gap = alignment.lost > changed.len() || changed.len() * 2 > draft.clauses.len();
    let recheck = Recheck { changed, admits_any_gap, reworded };
    if !recheck.is_needed() {
        draft.summary = Part::new(previous.summary.clone(), Stage::Accepted);
        draft.coverage.iter_mut().for_each(|part| part.stage = Stage::Accepted);
    }
    draft.recheck = Some(recheck);
}

/// For a review of the whole text. A model that reads afresh may overlook a dismissed fault or name
/// it otherwise, and neither may end the dismissal.
pub(super) fn keep_dismissed(draft: &mut Draft, history: &History) {
    let dismissed = history.previous.dismissed.iter();
    let carried = dismissed.filter_map(|dismissal| history.carried(&dismissal.finding));
    draft.findings.extend(carried.map(|finding| Part::new(finding, Stage::Accepted)));
}

/// The earlier findings that an edit may have settled: every gap and contradiction, and the
/// faults of wording that are closest to the new text.
pub(super) fn open_findings(draft: &Draft, recheck: &Recheck, document: &Document) -> Vec<usize> {
    let changed = recheck.changed.iter().filter_map(|&id| document.clause(id));
    let new_text = Trigrams::of(&changed.map(|clause| &*clause.text).collect::<Vec<_>>().join(" "));
    let finding = |index: usize| &draft.findings[index].value;
    let earlier = draft.findings_at(Stage::Accepted).filter(|&index| !finding(index).id.is_empty());
    let (mut open, wording): (Vec<usize>, Vec<usize>) = earlier
        .partition(|&index| [kind::GAP, kind::CONTRADICTION].contains(&&*finding(index).kind));
    let closeness = |index: usize| -> f32 {
        let texts = [&finding(index).span, &finding(index).quote].into_iter().flatten();
        texts.map(|text| Trigrams::of(text).share_in(&new_text)).sum()
    };
    let mut scored: Vec<(f32, usize)> = wording.into_iter().map(|i| (closeness(i), i)).collect();
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));
    let limit = RELATED_FINDINGS + 2 * recheck.changed.len();
    open.extend(scored.into_iter().take(limit).map(|(_, index)| index));
    open
}
