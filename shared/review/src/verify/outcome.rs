//! Turns the last state of a draft into a review that claims no more than was checked.

use std::collections::{BTreeSet, HashSet};

use reqreview_document::ClauseId;

use super::Brief;
use super::draft::{COMPLETENESS, Draft, Part, Stage, Standing};
use crate::{Finding, Review, Status, Unfinished, UnmetCriterion};

/// Reasons given for one criterion; the rest are counted.
const MAX_REASONS: usize = 3;

pub(super) fn review(brief: &Brief, mut draft: Draft) -> Review {
    if draft.missing.is_some() {
        return Review {
            status: Status::NotReviewable,
            missing: draft.missing,
            ..Review::default()
        };
    }
    let unmet_criteria = unmet_criteria(brief, &draft);
    // Without the grader's word, an earlier finding stays open.
    for index in Vec::from_iter(draft.findings_at(Stage::Settled)) {
        draft.unsettle(index);
    }
    let accepted_as = |standing: Standing| -> Vec<ClauseId> {
        let sound = draft.unfaulted().filter(|(_, part)| part.stands() && part.value == standing);
        sound.map(|(id, _)| id).collect()
    };
    let standing = draft.findings.iter().filter(|part| part.stands());
    let mut review = Review {
        status: if unmet_criteria.is_empty() { Status::Verified } else { Status::Unverified },
        summary: if draft.summary.stands() { draft.summary.value.clone() } else { String::new() },
        findings: standing.map(|part| part.value.clone()).collect(),
        confirmed_facts: accepted_as(Standing::Confirmed),
        background: accepted_as(Standing::Background),
        unmet_criteria,
        ..Review::default()
    };
    if review.is_final() && review.findings.is_empty() && review.confirmed_facts.is_empty() {
        review.status = Status::NotReviewable;
        review.missing = Some("No sentence says what a system must do.".to_owned());
    }
    add_rules_for_unread_clauses(brief, &draft, &mut review);
    review.unfinished = (review.status == Status::Unverified).then(|| unfinished(&draft, &review));
    if let dropped @ 1.. = draft.findings_at(Stage::Rejected).count() {
        review
            .notes
            .push(format!("Findings left out because they failed verification: {dropped}."));
    }
    if let left_out @ 1.. = brief.context.replies_left_out {
        review.notes.push(format!("Replies that the model had no room to read: {left_out}."));
    }
    if let windows @ 2.. = brief.excerpts.windows.len() {
        review.notes.push(format!(
            "The document is too long for one reading, so the model looked for contradictions \
             within each of {windows} parts, not between them."
        ));
    }
    review
}

/// The clauses that no usable answer covers. A gap that cites one says nothing of its wording.
fn unread_clauses(draft: &Draft) -> HashSet<ClauseId> {
    let drafted: HashSet<ClauseId> = cited_by_rejected(draft).collect();
    let unwritten = draft.unfaulted().filter(|(_, part)| part.stage == Stage::Unwritten);
    let unwritten = unwritten.map(|(id, _)| id).filter(|id| !drafted.contains(id));
    unwritten.chain(draft.abandoned.iter().copied()).collect()
}

fn cited_by_rejected(draft: &Draft) -> impl Iterator<Item = ClauseId> {
    let rejected = draft.findings_at(Stage::Rejected);
    rejected.flat_map(|index| draft.findings[index].value.clauses.iter().copied())
}

fn unfinished(draft: &Draft, review: &Review) -> Unfinished {
    let clauses_where = |has_stage: fn(Stage) -> bool| {
        draft.unfaulted().filter(move |(_, part)| has_stage(part.stage)).map(|(id, _)| id)
    };
    let unjudged: BTreeSet<ClauseId> =
        (clauses_where(|stage| matches!(stage, Stage::Unwritten | Stage::Rejected)))
            .chain(cited_by_rejected(draft))
            .chain(draft.abandoned.iter().copied())
            .collect();
    let accepted = draft.findings_at(Stage::Accepted);
    let graded: HashSet<&Finding> = accepted.map(|index| &draft.findings[index].value).collect();
    let ungraded = review.findings.iter().filter(|finding| !graded.contains(finding));
    let recheck = draft.recheck.as_ref();
    Unfinished {
        is_whole: recheck.is_none_or(|it| it.is_whole),
        edited: recheck.iter().flat_map(|it| it.edited.union(&it.retitled)).copied().collect(),
        admits_any_gap: recheck.is_none_or(|it| it.admits_any_gap),
        unjudged: unjudged.into_iter().collect(),
        ungraded_clauses: clauses_where(|stage| stage == Stage::Drafted).collect(),
        ungraded_findings: ungraded.map(Finding::key).collect(),
        absent: Vec::new(),
    }
}

fn add_rules_for_unread_clauses(brief: &Brief, draft: &Draft, review: &mut Review) {
    let unread = unread_clauses(draft);
    let said: HashSet<String> = review.findings.iter().map(Finding::key).collect();
    let is_needed = |finding: &&Finding| {
        finding.clauses.iter().all(|id| unread.contains(id))
            && !said.contains(&finding.key())
            && !draft.was_carried_over(finding)
    };
    let before = review.findings.len();
    review.findings.extend(brief.candidates.iter().filter(is_needed).cloned());
    if review.findings.len() > before {
        let note = "Where the model reviewed nothing, the findings are the pattern rules'.";
        review.notes.push(note.to_owned());
    }
}

/// Empty only when every part that will be posted passed the gates and the grader.
fn unmet_criteria(brief: &Brief, draft: &Draft) -> Vec<UnmetCriterion> {
    fn state<T>(part: &Part<T>) -> (Stage, Option<&UnmetCriterion>) {
        (part.stage, part.objections.last())
    }
    let parts: Vec<(Stage, Option<&UnmetCriterion>)> = (draft.findings.iter().map(state))
        .chain(draft.unfaulted().map(|(_, part)| state(part)))
        .chain(draft.coverage.iter().map(state))
        .chain([state(&draft.summary)])
        .collect();
    let rejected = parts.iter().filter(|(stage, _)| *stage == Stage::Rejected);
    let mut unmet: Vec<UnmetCriterion> = rejected.filter_map(|(_, why)| why.cloned()).collect();
    for UnmetCriterion { reason, .. } in &mut unmet {
        *reason =
            brief.citations.spell_out_objection(reason, |word| draft.labelled(word).is_some());
    }

    let mut add = |criterion: &str, reason: String| {
        unmet.insert(0, UnmetCriterion { criterion: criterion.to_owned(), reason });
    };
    let because =
        |cause: Option<String>| cause.map(|cause| format!(": {cause}")).unwrap_or_default();
    let cause = because(draft.drafting_error.as_ref().map(ToString::to_string));
    if let count @ 1.. = unread_clauses(draft).len() {
        let all = draft.clauses.len();
        add(COMPLETENESS, format!("The model did not review {count} of {all} clauses{cause}."));
    }
    if draft.owed_passes > 0 {
        add(COMPLETENESS, format!("The search for gaps and contradictions did not finish{cause}."));
    }
    if parts.iter().any(|(stage, _)| matches!(stage, Stage::Drafted | Stage::Settled)) {
        let cause = because(draft.grading_error.clone());
        add("grading", format!("The grader did not approve this review{cause}."));
    }
    by_criterion(unmet)
}

fn by_criterion(failures: Vec<UnmetCriterion>) -> Vec<UnmetCriterion> {
    let mut groups: Vec<(String, Vec<String>)> = Vec::new();
    for UnmetCriterion { criterion, reason } in failures {
        match groups.iter_mut().find(|(name, _)| *name == criterion) {
            Some((_, reasons)) if reasons.contains(&reason) => {}
            Some((_, reasons)) => reasons.push(reason),
            None => groups.push((criterion, vec![reason])),
        }
    }
    let join = |(criterion, mut reasons): (String, Vec<String>)| {
        if let more @ 1.. = reasons.len().saturating_sub(MAX_REASONS) {
            reasons.splice(MAX_REASONS.., [format!("And {more} more.")]);
        }
        UnmetCriterion { criterion, reason: reasons.join(" ") }
    };
    groups.into_iter().map(join).collect()
}
