//! One fault in a document.

use std::cmp::Reverse;
use std::fmt;
use std::str::FromStr;

use reqreview_document::ClauseId;
use serde::{Deserialize, Serialize};

use crate::digest::digest;

/// The kinds that code outside the rules tells apart.
pub mod kind {
    pub const CONTRADICTION: &str = "contradiction";
    pub const DUPLICATE: &str = "duplicate";
    pub const NEAR_DUPLICATE: &str = "near_duplicate";
    pub const GAP: &str = "gap";
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Finding {
    /// Short, unique in its review, and stable across edits elsewhere.
    pub id: String,
    pub kind: String,
    pub severity: Severity,
    /// The faulted clause first. A gap may cite none.
    pub clauses: Vec<ClauseId>,
    /// The first cited clause, supplied by code.
    pub quote: Option<String>,
    /// The words at fault, exactly as they stand in `quote`.
    pub span: Option<String>,
    /// What a gap is about, in a few words.
    pub topic: Option<String>,
    pub reason: String,
    pub resolved_by: String,
    pub edge_case: Option<String>,
    pub question: Option<String>,
    /// What a developer would build if nobody answers the question.
    pub assumption: Option<String>,
    pub rewrite: Option<String>,
}

impl Finding {
    /// Whether it faults how one clause is worded, rather than how clauses fit together.
    pub fn is_about_wording(&self) -> bool {
        ![kind::GAP, kind::CONTRADICTION, kind::DUPLICATE, kind::NEAR_DUPLICATE]
            .contains(&self.kind.as_str())
    }

    /// For two findings on one clause. Models copy a little more or less of it each time.
    pub(crate) fn faults_same_words(&self, other: &Self) -> bool {
        match self.span.as_deref().zip(other.span.as_deref()) {
            Some((ours, theirs)) => ours.contains(theirs) || theirs.contains(ours),
            None => self.kind == other.kind,
        }
    }

    /// Equal for two findings of one review that say the same thing.
    pub(crate) fn key(&self) -> String {
        let mut clauses = self.clauses.clone();
        clauses.sort_unstable();
        let key = match &self.span {
            _ if self.kind == kind::GAP => self.topic_key(),
            Some(span) if self.is_about_wording() => format!("{:?} {span}", self.clauses.first()),
            _ => format!("{clauses:?} {}", self.kind),
        };
        digest([key], 16)
    }

    /// The topic without the differences of case and punctuation that models bring to it.
    pub(crate) fn topic_key(&self) -> String {
        let topic = self.topic.as_deref().unwrap_or_default();
        topic.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
    }

    /// Sorts the worst first, then in the document's order.
    pub(crate) fn rank(&self) -> impl Ord + use<> {
        let offset = || self.quote.as_ref()?.find(self.span.as_deref()?);
        let place = self.clauses.first().map_or(usize::MAX, |id| id.index());
        (Reverse(self.severity), place, offset(), self.id.clone())
    }
}

/// Ordered from least to most costly.
#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    #[default]
    Low,
    Medium,
    High,
}

impl fmt::Display for Severity {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Low => "low",
            Self::Medium => "medium",
            Self::High => "high",
        })
    }
}

impl FromStr for Severity {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        [Self::Low, Self::Medium, Self::High]
            .into_iter()
            .find(|severity| severity.to_string().eq_ignore_ascii_case(text))
            .ok_or("a severity is high, medium or low")
    }
}
