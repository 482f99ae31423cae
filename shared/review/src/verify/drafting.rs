//! Builds the reviewer's call for a task.

use std::collections::BTreeSet;

use reqreview_document::ClauseId;

use super::draft::{Draft, label};
use super::message::{self, Message};
use super::plan::{CHECKLIST, Task};
use super::{Brief, recheck, schema};
use crate::{Call, Finding, Purpose, prompts};

/// Room for a reasoning model to think, and under the output limit of common models.
const BASE_OUTPUT_TOKENS: usize = 6_000;
const TOKENS_A_FINDING: usize = 250;
const MAX_OUTPUT_TOKENS: usize = 16_000;
const MAX_CANDIDATES: usize = 60;

pub(super) fn call(brief: &Brief, draft: &Draft, task: &Task) -> Call {
    let rejected = task.findings.iter().map(|&index| &draft.findings[index]);
    let shown: BTreeSet<ClauseId> = match &task.whole {
        Some(pass) => brief.excerpts.window(pass.window).collect(),
        None => {
            let cited = rejected.clone().flat_map(|part| part.value.clauses.iter().copied());
            // An objection such as "c12 answers this" is no use without c12.
            let reasons = rejected.clone().flat_map(|part| &part.objections);
            let words = reasons.flat_map(|o| o.reason.split(|c: char| !c.is_ascii_alphanumeric()));
            let named = words.filter_map(|word| word.parse().ok());
            brief.excerpts.around(task.clauses.iter().copied().chain(cited).chain(named))
        }
    };
    let is_for_task = |finding: &&Finding| {
        let Some(first) = finding.clauses.first() else { return false };
        if finding.is_about_wording() {
            return task.clauses.contains(first);
        }
        let is_news = |id| draft.recheck.as_ref().is_none_or(|recheck| recheck.may_conflict(id));
        task.leads() && shown.contains(first) && finding.clauses.iter().any(is_news)
    };
    let candidates: Vec<&Finding> =
        brief.candidates.iter().filter(is_for_task).take(MAX_CANDIDATES).collect();

    let mut user = Message::new(brief, &shown);
    user.ids("Judge", task.clauses.iter().copied());
    user.section("Candidates", candidates.iter().map(|finding| message::outline(finding)));
    let between_clauses = candidates.iter().filter(|finding| !finding.is_about_wording()).count();
    let mut named = candidates;
    if let Some(recheck) = &draft.recheck {
        user.ids("Changed", recheck.changed.intersection(&shown).copied());
        let reworded: Vec<&Finding> = recheck.reworded.iter().filter(is_for_task).collect();
        user.section("Reworded", reworded.iter().map(|finding| message::outline(finding)));
        named.extend(reworded);
        if task.whole.is_some() && !task.is_revision {
            let open = recheck::open_findings(draft, recheck, brief.request.document);
            user.questions("Open", draft, &open);
        }
    }
    if task.is_revision {
        add_rejections(&mut user, draft, task, &shown);
        named.extend(rejected.map(|part| &part.value));
    }

    let kinds: Vec<&str> = named.iter().map(|finding| finding.kind.as_str()).collect();
    let gaps = task.whole.as_ref().map_or(0, |pass| pass.gap_limit);
    let findings = task.clauses.len() + task.findings.len() + gaps + between_clauses;
    let output = BASE_OUTPUT_TOKENS + TOKENS_A_FINDING * findings;
    Call {
        purpose: if task.is_revision { Purpose::Revise } else { Purpose::Draft },
        system: instructions(
            brief,
            draft,
            task,
            shown.len() < brief.request.document.clauses.len(),
        ),
        user: user.0,
        schema: schema::draft(task, &kinds, asks_settled(draft, task)),
        max_output_tokens: output.min(MAX_OUTPUT_TOKENS) as u32,
    }
}

fn asks_settled(draft: &Draft, task: &Task) -> bool {
    draft.recheck.is_some() && task.leads()
}

fn instructions(brief: &Brief, draft: &Draft, task: &Task, is_excerpt: bool) -> String {
    let walk = task.whole.as_ref().filter(|pass| !pass.checklist.is_empty());
    let gaps = |limit: usize, checklist: &[&str]| {
        let others: Vec<&str> =
            CHECKLIST.into_iter().filter(|it| !checklist.contains(it)).collect();
        let share = (!others.is_empty()).then(|| prompts::GAPS_SHARE.fill([&others.join("; ")]));
        prompts::GAPS.fill([&limit.to_string(), &checklist.join("; ")]) + &share.unwrap_or_default()
    };
    let parts = [
        Some(prompts::REVIEWER.fill([])),
        task.judges_wording().then(|| prompts::CLAUSES.fill([])),
        (task.whole.is_none() && !task.is_revision).then(|| prompts::CLAUSES_ONLY.fill([])),
        task.leads().then(|| prompts::CONTRADICTIONS.fill([])),
        walk.map(|pass| gaps(pass.gap_limit, pass.checklist)),
        (!task.judges_wording()).then(|| prompts::WHOLE_ONLY.fill([])),
        task.summarises.then(|| prompts::SUMMARY.fill([])),
        is_excerpt.then(|| prompts::EXCERPT.fill([])),
        draft.recheck.as_ref().map(|_| prompts::RECHECK.fill([])),
        asks_settled(draft, task).then(|| prompts::SETTLED.fill([])),
        (draft.recheck.as_ref().filter(|recheck| task.leads() && !recheck.retitled.is_empty()))
            .map(|_| prompts::RETITLED.fill([])),
        (walk.and(draft.recheck.as_ref()).filter(|recheck| recheck.admits_any_gap))
            .map(|_| prompts::ANY_GAP.fill([])),
        task.is_revision.then(|| prompts::REVISE.fill([])),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join("\n") + &message::team_instructions(brief)
}

fn add_rejections(user: &mut Message, draft: &Draft, task: &Task, shown: &BTreeSet<ClauseId>) {
    let kept = (0..draft.findings.len()).filter(|&index| {
        let part = &draft.findings[index];
        part.stands() && part.value.clauses.first().is_none_or(|id| shown.contains(id))
    });
    user.outlines("Kept", draft, kept);
    let mut lines = Vec::new();
    for &index in &task.findings {
        lines.push(message::in_full(draft, index));
        lines.extend(message::objections(&label(index), &draft.findings[index].objections));
    }
    for id in &task.clauses {
        lines.extend(message::objections(&id.to_string(), &draft.clauses[id].objections));
    }
    if task.summarises {
        lines.push(format!("summary {}", draft.summary.value));
        lines.extend(message::objections("summary", &draft.summary.objections));
    }
    if let Some(pass) = &task.whole {
        lines.extend(message::objections("review", &draft.coverage[pass.window].objections));
    }
    user.section("Rejected", lines);
}
