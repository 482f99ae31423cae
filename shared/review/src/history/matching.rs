//! Decides which of today's findings are yesterday's faults.

use std::collections::{HashMap, HashSet};

use reqreview_document::ClauseId;

use super::History;
use crate::{Finding, kind};

/// What two findings on one clause must share to be the same fault, strictest first.
const LIKENESSES: [fn(&Finding) -> Option<String>; 3] = [
    |finding| Some(format!("{} {:?}", finding.kind, finding.span)),
    |finding| finding.span.as_deref().map(str::to_lowercase),
    |finding| Some(finding.kind.clone()),
];

/// Copies each earlier id to the finding that continues it. Returns the earlier ones left over.
pub(super) fn pass_on_ids<'a>(history: &History<'a>, findings: &mut [Finding]) -> Vec<&'a Finding> {
    let carried: HashSet<&str> = findings.iter().map(|finding| &*finding.id).collect();
    let mut unmatched: Vec<&Finding> =
        history.findings().filter(|earlier| !carried.contains(&*earlier.id)).collect();
    for likeness in LIKENESSES {
        let mut waiting: HashMap<(Option<ClauseId>, String), Vec<usize>> = HashMap::new();
        for (index, finding) in findings.iter().enumerate().filter(|(_, f)| f.id.is_empty()) {
            for key in keys(finding, &finding.clauses, likeness) {
                waiting.entry(key).or_default().push(index);
            }
        }
        unmatched.retain(|earlier| {
            let heirs = earlier.clauses.iter().flat_map(|&id| history.alignment.heirs(id));
            let heirs: Vec<ClauseId> = heirs.copied().collect();
            let heir = keys(earlier, &heirs, likeness).into_iter().find_map(|key| {
                let mut candidates = waiting.get(&key)?.iter().copied();
                // In a clause that has not changed, other words are another fault.
                let may_move = !earlier.is_about_wording()
                    || history.was_edited(earlier)
                    || history.was_moved(earlier);
                candidates.find(|&index| {
                    findings[index].id.is_empty()
                        && spans_the_same(earlier, &heirs, &findings[index])
                        && (may_move || earlier.faults_same_words(&findings[index]))
                })
            });
            heir.map(|index| findings[index].id.clone_from(&earlier.id)).is_none()
        });
    }
    unmatched
}

/// A gap is known by its topic alone, and any other finding by each of its clauses.
fn keys(
    finding: &Finding,
    clauses: &[ClauseId],
    likeness: fn(&Finding) -> Option<String>,
) -> Vec<(Option<ClauseId>, String)> {
    if finding.kind == kind::GAP {
        return vec![(None, finding.topic_key())];
    }
    let Some(shared) = likeness(finding) else { return Vec::new() };
    clauses.iter().map(|&id| (Some(id), shared.clone())).collect()
}

/// A contradiction between A and B is not the one between A and C.
fn spans_the_same(earlier: &Finding, heirs: &[ClauseId], finding: &Finding) -> bool {
    let needed = earlier.clauses.len().min(finding.clauses.len()).min(2);
    let shared = finding.clauses.iter().filter(|id| heirs.contains(id));
    earlier.kind == kind::GAP || shared.take(needed).count() == needed
}
