//! What an earlier review means for this one: which findings carry over, and what has changed.

mod alignment;
mod matching;

use std::collections::{BTreeSet, HashSet};

use reqreview_document::{ClauseId, Document};

pub(crate) use alignment::Alignment;

use crate::{Change, Command, Finding, FixedFinding, Request, Review, Status, finding_id, kind};

pub(crate) struct History<'a> {
    pub previous: &'a Review,
    pub alignment: Alignment,
    /// Whether the earlier findings stand without being drafted again.
    pub carries_over: bool,
    document: &'a Document,
}

impl<'a> History<'a> {
    pub fn new(request: &Request<'a>) -> Option<Self> {
        let record = request.previous?;
        let previous = &record.review;
        Some(Self {
            previous,
            alignment: Alignment::new(record, request.document),
            carries_over: !request.afresh
                && previous.status == Status::Verified
                && previous.settings == request.settings_hash(),
            document: request.document,
        })
    }

    /// The earlier findings, dismissed ones too.
    pub fn findings(&self) -> impl Iterator<Item = &'a Finding> + use<'a> {
        let dismissed = self.previous.dismissed.iter().map(|dismissal| &dismissal.finding);
        self.previous.findings.iter().chain(dismissed)
    }

    /// An earlier finding with today's clause ids, unless the text that it faults has changed.
    pub fn carried(&self, earlier: &Finding) -> Option<Finding> {
        if earlier.kind != kind::GAP && self.was_edited(earlier) {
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
        earlier.clauses.iter().any(|&id| self.alignment.unchanged(id).is_none())
    }

    /// Gives surviving faults their earlier ids and new ones their own, and records the difference.
    pub fn compare(&self, review: &mut Review, commands: &[Command]) {
        let gone = matching::pass_on_ids(self, &mut review.findings);
        let earlier_ids: HashSet<&str> = self.findings().map(|finding| &*finding.id).collect();
        finding_id::assign(&mut review.findings, self.document, earlier_ids.iter().copied());

        let reworded = self.findings().filter(|f| f.kind != kind::GAP && self.was_edited(f));
        let reworded: HashSet<&str> = reworded.map(|finding| &*finding.id).collect();
        let mut lapsed: BTreeSet<String> = self.previous.lapsed_commands.iter().cloned().collect();
        lapsed.extend(commands.iter().flat_map(|command| command.keys_for(&reworded)));
        review.lapsed_commands = lapsed.into_iter().collect();

        if !self.is_comparable_with(review) {
            return;
        }
        // A model that reads afresh may simply overlook a fault. That is no fix.
        let was_checked = self.carries_over
            || (review.status == Status::RulesOnly && review.settings == self.previous.settings);
        let fixed = gone
            .into_iter()
            .filter(|finding| review.is_final() && (was_checked || self.was_edited(finding)))
            .map(|finding| FixedFinding {
                id: finding.id.clone(),
                kind: finding.kind.clone(),
                about: finding.span.clone().or_else(|| finding.topic.clone()),
            });
        let ids = review.findings.iter().map(|finding| finding.id.clone());
        let new = ids.filter(|id| !earlier_ids.contains(id.as_str())).collect();
        review.change = Some(Change { fixed: fixed.collect(), new });
    }

    /// Counts of fixed and new mean nothing between a model's review and the rules'.
    fn is_comparable_with(&self, review: &Review) -> bool {
        let statuses = [self.previous.status, review.status];
        statuses == [Status::RulesOnly; 2]
            || statuses.iter().all(|status| matches!(status, Status::Verified | Status::Unverified))
    }
}
