//! Starts a draft from the previous review, so that only what changed is reviewed.

use std::collections::{BTreeSet, HashSet};

use reqreview_document::{ClauseId, Document};

use super::Brief;
use super::draft::{Draft, Part, Stage, Standing};
use crate::history::History;
use crate::similarity::Trigrams;
use crate::{Finding, Unfinished, kind};

/// How many earlier faults of wording are checked against an edit, beyond two for each clause.
const RELATED_FINDINGS: usize = 10;

pub(super) struct Recheck {
    /// The clauses that are new, edited or moved, or were left unjudged.
    pub edited: BTreeSet<ClauseId>,
    /// Whether a review of all of the text is still to be finished.
    pub is_whole: bool,
    /// The clauses that a new finding may involve: all of them, or else the edited ones.
    pub changed: BTreeSet<ClauseId>,
    /// The clauses under a reworded heading. They keep their findings, but may conflict anew.
    pub retitled: BTreeSet<ClauseId>,
    /// A deletion or a rewrite can open a gap that no changed clause points to.
    pub admits_any_gap: bool,
    /// Earlier faults whose clause was edited or moved, citing today's clauses.
    pub reworded: Vec<Finding>,
}

impl Recheck {
    pub fn is_needed(&self) -> bool {
        self.admits_any_gap || !self.changed.is_empty()
    }

    /// Whether a new contradiction or duplicate may involve this clause.
    pub fn may_conflict(&self, id: &ClauseId) -> bool {
        self.changed.contains(id) || self.retitled.contains(id)
    }
}

pub(super) fn carry_over(brief: &Brief, draft: &mut Draft, history: &History) {
    let (previous, alignment) = (history.previous, &history.alignment);
    let nothing = Unfinished::default();
    let owed = previous.unfinished.as_ref().unwrap_or(&nothing);
    let mut reworded = carry_findings(draft, history, |_| true);
    reworded.retain(|finding| finding.kind != kind::GAP && !finding.clauses.is_empty());

    // A faulted clause becomes a fact once its findings are settled, if the grader agrees.
    let faulted: Vec<ClauseId> = previous.shown().flat_map(|f| f.clauses.clone()).collect();
    for (earlier, standing, stage) in [
        (&faulted, Some(Standing::Confirmed), Stage::Drafted),
        (&previous.confirmed_facts, Some(Standing::Confirmed), Stage::Accepted),
        (&previous.background, Some(Standing::Background), Stage::Accepted),
        (&owed.ungraded_clauses, None, Stage::Drafted),
        (&owed.unjudged, None, Stage::Unwritten),
    ] {
        let kept = earlier.iter().filter_map(|&id| alignment.unchanged(id));
        for id in kept.filter(|id| !alignment.moved.contains(id)) {
            let carry =
                |part: &mut Part<_>| *part = Part::new(standing.unwrap_or(part.value), stage);
            draft.clauses.entry(id).and_modify(carry);
        }
    }
    if alignment.has_deletion {
        doubt_facts_that_a_rule_faults(brief, draft);
    }

    // Text that moved out of a skipped section is as new as text that was just written.
    let unjudged = draft.clauses.iter().filter(|(_, part)| part.stage == Stage::Unwritten);
    let edited: BTreeSet<ClauseId> = (unjudged.map(|(&id, _)| id))
        .chain(alignment.changed.iter().chain(&alignment.moved).copied())
        .chain(owed.edited.iter().filter_map(|&id| alignment.unchanged(id)))
        .collect();
    let mut changed = edited.clone();
    changed.extend(draft.clauses.keys().filter(|_| owed.is_whole));
    let admits_any_gap =
        owed.admits_any_gap || alignment.has_deletion || changed.len() * 2 > draft.clauses.len();
    let (is_whole, retitled) = (owed.is_whole, alignment.retitled.iter().copied().collect());
    let recheck = Recheck { edited, is_whole, changed, retitled, admits_any_gap, reworded };
    if !recheck.is_needed() {
        draft.summary = Part::new(previous.summary.clone(), Stage::Accepted);
        draft.coverage.iter_mut().for_each(|part| part.stage = Stage::Accepted);
    }
    draft.recheck = Some(recheck);
}

/// For a review of the whole text. A model that reads afresh may overlook a dismissed fault or name
/// it otherwise, and neither may end the dismissal.
pub(super) fn keep_dismissed(draft: &mut Draft, history: &History) {
    carry_findings(draft, history, |finding| history.is_dismissed(finding));
}

/// Each finding enters the draft at the stage that it had reached. Returns those that cannot.
fn carry_findings(
    draft: &mut Draft,
    history: &History,
    is_wanted: impl Fn(&Finding) -> bool,
) -> Vec<Finding> {
    let owed = history.previous.unfinished.iter();
    let ungraded: HashSet<&String> = owed.clone().flat_map(|it| &it.ungraded_findings).collect();
    let unjudged: HashSet<&ClauseId> = owed.flat_map(|it| &it.unjudged).collect();
    let mut left = Vec::new();
    for earlier in history.findings().filter(|finding| is_wanted(finding)) {
        let is_graded = !ungraded.contains(&earlier.key());
        // On a clause that was not judged, the finding may be a rule's, which passed no gate.
        let has_passed_gates = is_graded
            || earlier.kind == kind::GAP
            || earlier.clauses.iter().any(|id| !unjudged.contains(id));
        let stage = if is_graded { Stage::Accepted } else { Stage::Drafted };
        match history.carried(earlier).filter(|_| has_passed_gates) {
            Some(finding) => draft.findings.push(Part::new(finding, stage)),
            None => left.push(Finding { clauses: history.relocated(earlier), ..earlier.clone() }),
        }
    }
    draft.carried = draft.findings.len();
    left
}

/// The deleted text may be what defined their words, so the grader judges them again.
fn doubt_facts_that_a_rule_faults(brief: &Brief, draft: &mut Draft) {
    let on_wording = brief.candidates.iter().filter(|finding| finding.is_about_wording());
    for id in on_wording.filter_map(|finding| finding.clauses.first()) {
        if let Some(part) = draft.clauses.get_mut(id)
            && (part.stage, part.value) == (Stage::Accepted, Standing::Confirmed)
        {
            part.stage = Stage::Drafted;
        }
    }
}

/// The earlier findings that an edit may have settled: every gap and contradiction, and the
/// faults of wording that are closest to the new text.
pub(super) fn open_findings(draft: &Draft, recheck: &Recheck, document: &Document) -> Vec<usize> {
    let edited = recheck.edited.iter().filter_map(|&id| document.clause(id));
    let new_text = Trigrams::of(&edited.map(|clause| &*clause.text).collect::<Vec<_>>().join(" "));
    let finding = |index: usize| &draft.findings[index].value;
    let earlier = (0..draft.carried).filter(|&index| draft.findings[index].is_carried());
    let (mut open, wording): (Vec<usize>, Vec<usize>) = earlier
        .partition(|&index| [kind::GAP, kind::CONTRADICTION].contains(&&*finding(index).kind));
    let closeness = |index: usize| -> f32 {
        let texts = [&finding(index).span, &finding(index).quote].into_iter().flatten();
        let is_retitled = finding(index).clauses.iter().any(|id| recheck.retitled.contains(id));
        texts.map(|text| Trigrams::of(text).share_in(&new_text)).sum::<f32>()
            + f32::from(is_retitled)
    };
    let mut scored: Vec<(f32, usize)> = wording.into_iter().map(|i| (closeness(i), i)).collect();
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));
    let limit = RELATED_FINDINGS + 2 * recheck.edited.len();
    open.extend(scored.into_iter().take(limit).map(|(_, index)| index));
    open
}
