//! Matches findings to labels.

use std::collections::{BTreeMap, BTreeSet};

use super::set::{Case, Item};
use super::{Confusion, Set, Task};
use crate::{Finding, kind, rules};

pub struct Scores {
    pub overall: Confusion,
    /// Each label, against the findings of its own kind or, if it has none, against any.
    pub by_label: BTreeMap<String, Confusion>,
    /// Each kind of finding, against any label.
    pub by_kind: BTreeMap<String, Confusion>,
    pub mistakes: Vec<Mistake>,
}

/// An item or a pair that was flagged though clean, or missed.
pub struct Mistake {
    pub id: String,
    pub text: String,
    /// The kinds that flagged it. Empty for a miss.
    pub flagged_as: Vec<String>,
}

/// An item's position in the set twice, or the two positions of a pair.
pub(super) type Subject = (usize, usize);

#[derive(Default)]
pub(super) struct Verdict<'a> {
    labels: BTreeSet<&'a str>,
    pub kinds: BTreeSet<&'a str>,
}

impl Set {
    /// `findings` holds those of each case, in order.
    pub fn score(&self, findings: &[Vec<Finding>]) -> Scores {
        let verdicts = self.verdicts(findings);
        let count = self.items.len() as u64;
        let total = if self.task == Task::Pairs { count * (count - 1) / 2 } else { count };
        let tally = |answer: &dyn Fn(&Verdict) -> (bool, bool)| {
            Confusion::of(verdicts.values().map(answer), total)
        };
        let labels: BTreeSet<_> = verdicts.values().flat_map(|it| &it.labels).copied().collect();
        let kinds: BTreeSet<_> = verdicts.values().flat_map(|it| &it.kinds).copied().collect();
        let by_label = labels.iter().map(|&label| {
            let mut known = rules::ALL.iter().map(|rule| rule.name).chain([kind::GAP]);
            let has_own_kind = known.any(|kind| answers(kind, label));
            let flags = |kind: &&str| !has_own_kind || answers(kind, label);
            (label.to_owned(), tally(&|it| (it.kinds.iter().any(flags), it.labels.contains(label))))
        });
        let by_kind = kinds.iter().map(|&kind| {
            (kind.to_owned(), tally(&|it| (it.kinds.contains(kind), !it.labels.is_empty())))
        });
        let wrong = verdicts.iter().filter(|(_, it)| it.kinds.is_empty() != it.labels.is_empty());
        Scores {
            overall: tally(&|it| (!it.kinds.is_empty(), !it.labels.is_empty())),
            by_label: by_label.collect(),
            by_kind: by_kind.collect(),
            mistakes: wrong.map(|(&subject, verdict)| self.mistake(subject, verdict)).collect(),
        }
    }

    pub(super) fn verdicts<'a>(
        &'a self,
        findings: &'a [Vec<Finding>],
    ) -> BTreeMap<Subject, Verdict<'a>> {
        let mut verdicts: BTreeMap<Subject, Verdict> = BTreeMap::new();
        for (position, item) in self.items.iter().enumerate() {
            verdicts.entry((position, position)).or_default().labels.extend(item.labels());
        }
        for &pair in &self.conflicts {
            verdicts.entry(pair).or_default().labels.insert("conflict");
        }
        for (case, findings) in self.cases.iter().zip(findings) {
            for finding in findings.iter().filter(|it| self.counts(it, &self.items[case.items[0]]))
            {
                let cited = cited_items(case, finding);
                for (index, &first) in cited.iter().enumerate() {
                    let is_pair = self.task == Task::Pairs;
                    let seconds = if is_pair { &cited[index + 1..] } else { &cited[index..=index] };
                    for &second in seconds {
                        verdicts.entry((first, second)).or_default().kinds.insert(&finding.kind);
                    }
                }
            }
        }
        verdicts
    }

    fn counts(&self, finding: &Finding, item: &Item) -> bool {
        let span_and_focus = finding.span.as_deref().zip(item.focus.as_deref());
        match self.task {
            Task::Words => span_and_focus.is_some_and(|(span, focus)| span.contains(focus)),
            Task::Pronouns => {
                finding.kind == "ambiguous_pronoun"
                    && span_and_focus.is_some_and(|(span, focus)| span == focus)
            }
            Task::Stories => finding.kind.starts_with("story_") || finding.kind == kind::DUPLICATE,
            Task::Pairs => [kind::CONTRADICTION, kind::NEAR_DUPLICATE].contains(&&*finding.kind),
            Task::Texts => true,
        }
    }

    fn mistake(&self, (first, second): Subject, verdict: &Verdict) -> Mistake {
        let (mut id, mut text) = (self.items[first].id.clone(), self.items[first].text.clone());
        if second != first {
            id = format!("{id} + {}", self.items[second].id);
            text = format!("{text} / {}", self.items[second].text);
        }
        Mistake {
            id,
            text,
            flagged_as: verdict.kinds.iter().map(|&kind| kind.to_owned()).collect(),
        }
    }
}

/// Whether a kind of finding is the one for a label: `story_not_atomic` for `not_atomic`.
fn answers(kind: &str, label: &str) -> bool {
    kind == label
        || kind.strip_prefix("story_") == Some(label)
        || (kind, label) == (kind::DUPLICATE, "not_unique")
}

/// The positions of the items that a finding cites, in order.
fn cited_items(case: &Case, finding: &Finding) -> Vec<usize> {
    if let [only] = case.items[..] {
        return vec![only];
    }
    let items = finding.clauses.iter().filter_map(|&id| case.item_of(case.document.clause(id)?));
    items.collect::<BTreeSet<_>>().into_iter().collect()
}
