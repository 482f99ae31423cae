//! What is kept of a review beside its comment, and sent on in a delivery job.

use std::collections::HashSet;

use reqreview_document::ClauseId;
use serde::{Deserialize, Serialize};

use crate::Review;
use crate::digest::digest;

/// A review without the text that it does not show. Enough to render it and to review what changed.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Record {
    pub review: Review,
    /// One for each clause of the document, in order.
    pub fingerprints: Vec<String>,
}

impl Record {
    /// A comment quotes this many confirmed facts and counts the rest.
    pub const QUOTED_FACTS: usize = 20;
}

impl From<Review> for Record {
    fn from(mut review: Review) -> Self {
        let fingerprints = review.clauses.iter().map(|clause| fingerprint(&clause.text)).collect();
        let dismissed = review.dismissed.iter().map(|dismissal| &dismissal.finding);
        let cited: HashSet<ClauseId> = (review.findings.iter().chain(dismissed))
            .flat_map(|finding| &finding.clauses)
            .chain(review.confirmed_facts.iter().take(Self::QUOTED_FACTS))
            .copied()
            .collect();
        review.clauses.retain(|clause| cited.contains(&clause.id));
        Self { review, fingerprints }
    }
}

pub(crate) fn fingerprint(text: &str) -> String {
    digest([text], 12)
}
