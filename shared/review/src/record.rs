//! What is kept of a review beside its comment, and sent on in a delivery job.

use std::collections::HashSet;

use reqreview_document::ClauseId;
use serde::{Deserialize, Serialize};

use crate::digest::digest;
use crate::{Outline, Review};

/// A review without the text that it does not show. Enough to render it and to review what changed.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Record {
    pub review: Review,
    /// One for each clause of the document, in order.
    pub fingerprints: Vec<String>,
    #[serde(default)]
    pub outline: Outline,
}

impl Record {
    /// A comment quotes this many confirmed facts and counts the rest.
    pub const QUOTED_FACTS: usize = 20;
}

impl From<Review> for Record {
    fn from(mut review: Review) -> Self {
        let fingerprints = review.clauses.iter().map(|clause| fingerprint(&clause.text)).collect();
        let outline = Outline::of(&review.clauses);
        let absent = review.absent().map(|absent| &absent.finding);
        let cited: HashSet<ClauseId> = (review.shown().chain(absent))
            .flat_map(|finding| &finding.clauses)
            .chain(review.confirmed_facts.iter().take(Self::QUOTED_FACTS))
            .copied()
            .collect();
        review.clauses.retain(|clause| cited.contains(&clause.id));
        Self { review, fingerprints, outline }
    }
}

pub(crate) fn fingerprint(text: &str) -> String {
    digest([text], 12)
}
