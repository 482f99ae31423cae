//! Divides the reviewer's work into calls that run together.

use std::collections::{BTreeSet, HashSet};

use reqreview_document::ClauseId;

use super::Brief;
use super::draft::{Draft, Stage};

/// What a document tends to leave out.
pub(super) const CHECKLIST: [&str; 8] = [
    "failure paths",
    "repeats and concurrency (can it happen twice?)",
    "permissions",
    "limits",
    "data lifecycle",
    "time zones",
    "migration",
    "acceptance criteria",
];
/// Writing is most of the wait, so the clauses are spread over this many calls where there are enough.
const CLAUSE_CALLS: usize = 6;
const MIN_CLAUSES_A_CALL: usize = 8;
const MAX_CLAUSES_A_CALL: usize = 40;
/// Past this many clauses, two calls share the checklist.
const CLAUSES_FOR_ONE_WALK: usize = 24;
const MAX_GAPS_A_CALL: usize = 12;
const REVISIONS_A_CALL: usize = 3;

/// One call's share of the work.
#[derive(Debug, Clone, Default)]
pub(super) struct Task {
    /// The clauses to account for.
    pub clauses: Vec<ClauseId>,
    pub whole: Option<WholePass>,
    pub summarises: bool,
    /// Rejected findings to write again or withdraw.
    pub findings: Vec<usize>,
    pub is_revision: bool,
}

/// A reading of one window for what no single clause shows.
#[derive(Debug, Clone)]
pub(super) struct WholePass {
    pub window: usize,
    /// Empty in a revision, where the objections say what to look for.
    pub checklist: &'static [&'static str],
    pub gap_limit: usize,
    /// One pass of each window also looks for contradictions and rechecks earlier findings.
    pub leads: bool,
}

impl Task {
    pub fn judges_wording(&self) -> bool {
        !self.clauses.is_empty() || self.is_revision
    }

    pub fn leads(&self) -> bool {
        self.whole.as_ref().is_some_and(|pass| pass.leads)
    }

    /// The same work in smaller answers, after one was cut off.
    pub fn halved(mut self) -> Vec<Self> {
        if let Some(pass) = &mut self.whole {
            pass.gap_limit = pass.gap_limit.div_ceil(2);
        }
        if self.is_revision || self.clauses.len() < 2 {
            return vec![self];
        }
        let clauses = self.clauses.split_off(self.clauses.len() / 2);
        vec![self, Self { clauses, ..Self::default() }]
    }
}

pub(super) fn first_round(brief: &Brief, draft: &Draft) -> Vec<Task> {
    if draft.recheck.as_ref().is_some_and(|recheck| !recheck.is_needed()) {
        return Vec::new();
    }
    let unjudged = draft.clauses.iter().filter(|(_, part)| part.stage == Stage::Unwritten);
    let clauses: Vec<ClauseId> = unjudged.map(|(&id, _)| id).collect();
    let news = draft.recheck.as_ref().map_or(clauses.len(), |recheck| recheck.changed.len());
    let walks = if news > CLAUSES_FOR_ONE_WALK { 2 } else { 1 };
    let gap_limit = MAX_GAPS_A_CALL.min(3 + news / 6);
    // The passes over the whole write the most, so they start first.
    let mut tasks = Vec::new();
    for window in 0..brief.excerpts.windows.len() {
        for (walk, checklist) in CHECKLIST.chunks(CHECKLIST.len() / walks).enumerate() {
            let whole = Some(WholePass { window, checklist, gap_limit, leads: walk == 0 });
            tasks.push(Task { whole, summarises: tasks.is_empty(), ..Task::default() });
        }
    }
    match tasks.as_mut_slice() {
        // A small edit is judged by the call that reads the document anyway.
        [only] if draft.recheck.is_some() && clauses.len() <= MIN_CLAUSES_A_CALL => {
            only.clauses = clauses;
        }
        _ => tasks.extend(shares(&clauses).map(|clauses| Task { clauses, ..Task::default() })),
    }
    tasks
}

fn shares(clauses: &[ClauseId]) -> impl Iterator<Item = Vec<ClauseId>> {
    let most = clauses.len().div_ceil(CLAUSE_CALLS).clamp(MIN_CLAUSES_A_CALL, MAX_CLAUSES_A_CALL);
    let even = clauses.len().div_ceil(clauses.len().div_ceil(most).max(1));
    clauses.chunks(even.max(1)).map(<[ClauseId]>::to_vec)
}

/// A task for everything that was rejected or left out and is not among the `retries` already.
pub(super) fn revisions(brief: &Brief, draft: &Draft, retries: &[Task]) -> Vec<Task> {
    let revision = Task { is_revision: true, ..Task::default() };
    let retried: HashSet<&ClauseId> = retries.iter().flat_map(|task| &task.clauses).collect();
    let mut open: BTreeSet<ClauseId> = (draft.unfaulted())
        .filter(|(id, part)| {
            !part.stands() && !retried.contains(id) && !draft.abandoned.contains(id)
        })
        .map(|(id, _)| id)
        .collect();

    let rejected: Vec<usize> = draft.findings_at(Stage::Rejected).collect();
    let mut tasks: Vec<Task> = rejected
        .chunks(REVISIONS_A_CALL.max(rejected.len().div_ceil(4 * CLAUSE_CALLS)))
        .map(|findings| {
            // A reviser that withdraws a finding must say what its clause is instead.
            let cited = findings.iter().flat_map(|&index| &draft.findings[index].value.clauses);
            let clauses = cited.copied().filter(|id| open.remove(id)).collect();
            Task { clauses, findings: findings.to_vec(), ..revision.clone() }
        })
        .collect();
    let open: Vec<ClauseId> = open.into_iter().collect();
    tasks.extend(shares(&open).map(|clauses| Task { clauses, ..revision.clone() }));

    for window in 0..brief.excerpts.windows.len() {
        let summarises = window == 0 && draft.summary.stage == Stage::Rejected;
        if summarises || draft.coverage[window].stage == Stage::Rejected {
            let whole = Some(WholePass { window, checklist: &[], gap_limit: 0, leads: false });
            tasks.push(Task { whole, summarises, ..revision.clone() });
        }
    }
    tasks
}
