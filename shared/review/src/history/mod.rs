//! What an earlier review means for this one: which findings carry over, and what has changed.

mod alignment;
mod matching;

use std::collections::{BTreeSet, HashMap, HashSet};

use reqreview_document::{ClauseId, Document};

pub(crate) use alignment::Alignment;

use crate::unfinished::{Absent, Cause};
use crate::{
    Change, Command, Finding, FixedFinding, Record, Request, Review, Status, finding_id, kind,
};

pub(crate) struct History<'a> {
    pub previous: &'a Review,
    pub alignment: Alignment,
    /// Whether the earlier findings stand without being drafted again.
    pub carries_over: bool,
    document: &'a Document,
    /// The ids that are dismissed, by today's commands too.
    dismissed: HashSet<&'a str>,
    /// By id.
    absent: HashMap<&'a str, Cause>,
    stopgap: Option<Box<Self>>,
}

impl<'a> History<'a> {
    pub fn new(request: &Request<'a>) -> Option<Self> {
        let history = Self::of(request.previous?, request);
        let stopgap = request.stopgap.map(|record| Box::new(Self::of(record, request)));
        Some(Self { stopgap, ..history })
    }

    fn of(record: &'a Record, request: &Request<'a>) -> Self {
        let previous = &record.review;
        Self {
            previous,
            alignment: Alignment::new(record, request),
            carries_over: !request.afresh
                && previous.can_be_built_on()
                && previous.settings == request.settings_hash(),
            document: request.document,
            dismissed: previous.dismissed_by(request.commands),
            absent: previous.absent().map(|it| (&*it.finding.id, it.cause)).collect(),
            stopgap: None,
        }
    }

    /// The earlier findings: open, dismissed, and absent from an unverified review.
    pub fn findings(&self) -> impl Iterator<Item = &'a Finding> + use<'a> {
        self.previous.shown().chain(self.previous.absent().map(|absent| &absent.finding))
    }

    pub fn is_dismissed(&self, earlier: &Finding) -> bool {
        self.dismissed.contains(&*earlier.id)
    }

    /// An earlier finding with today's clause ids, unless it must be made again.
    pub fn carried(&self, earlier: &Finding) -> Option<Finding> {
        let is_stale = self.was_edited(earlier) || self.was_moved(earlier);
        if (is_stale && earlier.kind != kind::GAP) || self.absent.contains_key(&*earlier.id) {
            return None;
        }
        let clauses = self.relocated(earlier);
        let quote = clauses.first().and_then(|&id| self.document.clause(id));
        let quote = quote.map(|clause| clause.text.clone());
        Some(Finding { clauses, quote, ..earlier.clone() })
    }

    /// Where an earlier finding's clauses most likely are now.
    pub fn relocated(&self, earlier: &Finding) -> Vec<ClauseId> {
        let heirs = earlier.clauses.iter().filter_map(|&id| self.alignment.heirs(id).first());
        let mut seen = HashSet::new();
        heirs.copied().filter(|&id| seen.insert(id)).collect()
    }

    fn was_edited(&self, earlier: &Finding) -> bool {
        self.absent.get(&*earlier.id) == Some(&Cause::Edited)
            || earlier.clauses.iter().any(|&id| self.alignment.unchanged(id).is_none())
    }

    /// A dismissal is of the words, so a dismissed finding goes wherever they do.
    fn was_moved(&self, earlier: &Finding) -> bool {
        !self.is_dismissed(earlier)
            && earlier.clauses.iter().any(|&id| self.alignment.was_moved(id))
    }

    /// Gives surviving faults their earlier ids and new ones their own, and records the difference.
    /// `settled` has the ids of the earlier findings that the grader agrees are answered.
    pub fn compare(&self, review: &mut Review, settled: &HashSet<String>, commands: &[Command]) {
        let gone = matching::pass_on_ids(self, &mut review.findings);
        if let Some(stopgap) = &self.stopgap {
            matching::pass_on_ids(stopgap, &mut review.findings);
        }
        let retired = self.oldest_first().flat_map(Self::findings).map(|finding| &*finding.id);
        finding_id::assign(&mut review.findings, self.document, retired);
        review.lapsed_commands = self.lapsed(commands);

        if !self.is_comparable_with(review) {
            return;
        }
        let has_same_rules =
            review.status == Status::RulesOnly && review.settings == self.previous.settings;
        let cause = |earlier: &Finding| match self.absent.get(&*earlier.id) {
            _ if self.was_edited(earlier) => Cause::Edited,
            _ if has_same_rules || settled.contains(&earlier.id) => Cause::Settled,
            _ if self.carries_over && self.was_moved(earlier) => Cause::Settled,
            cause => cause.copied().unwrap_or(Cause::Dropped),
        };
        let is_fixed = |earlier: &&&Finding| review.is_final() && cause(earlier) != Cause::Dropped;
        let fixed = gone.iter().filter(is_fixed).map(|finding| FixedFinding {
            id: finding.id.clone(),
            kind: finding.kind.clone(),
            about: finding.span.clone().or_else(|| finding.topic.clone()),
        });
        let earlier_ids: HashSet<&str> = self.findings().map(|finding| &*finding.id).collect();
        let ids = review.findings.iter().map(|finding| finding.id.clone());
        let new = ids.filter(|id| !earlier_ids.contains(id.as_str())).collect();
        review.change = Some(Change { fixed: fixed.collect(), new });
        if let Some(unfinished) = &mut review.unfinished {
            let absent = |earlier| Absent { finding: self.trace(earlier), cause: cause(earlier) };
            unfinished.absent = gone.into_iter().map(absent).collect();
        }
    }

    fn oldest_first(&self) -> impl Iterator<Item = &Self> {
        std::iter::once(self).chain(self.stopgap.as_deref())
    }

    /// The keys of the dismissals whose clause has changed since a review last had their finding.
    fn lapsed(&self, commands: &[Command]) -> Vec<String> {
        let (mut lapsed, mut reworded) = (BTreeSet::new(), HashSet::new());
        for history in self.oldest_first() {
            lapsed.extend(history.previous.lapsed_commands.iter().cloned());
            for finding in history.findings() {
                if finding.kind != kind::GAP && history.was_edited(finding) {
                    reworded.insert(&*finding.id);
                } else {
                    reworded.remove(&*finding.id);
                }
            }
        }
        lapsed.extend(commands.iter().flat_map(|command| command.keys_for(&reworded)));
        lapsed.into_iter().collect()
    }

    /// What it takes to know an earlier finding again.
    fn trace(&self, earlier: &Finding) -> Finding {
        let Finding { id, kind, span, topic, .. } = earlier.clone();
        Finding { id, kind, span, topic, clauses: self.relocated(earlier), ..Finding::default() }
    }

    /// Counts of fixed and new mean nothing between a model's review and the rules'.
    fn is_comparable_with(&self, review: &Review) -> bool {
        let statuses = [self.previous.status, review.status];
        statuses == [Status::RulesOnly; 2]
            || statuses.iter().all(|status| matches!(status, Status::Verified | Status::Unverified))
    }
}
