//! The result of a review. Its JSON is a stored format: see [`Review::VERSION`].

use reqreview_document::{Clause, ClauseId, ClauseKind, Document};
use serde::{Deserialize, Serialize};

use crate::unfinished::Absent;
use crate::{Finding, Severity, Unfinished, Usage};

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Review {
    pub version: u32,
    pub source: String,
    pub status: Status,
    /// Verified, with no high finding open.
    pub ready: bool,
    pub summary: String,
    /// In document order. A [`crate::Record`] keeps only the cited ones.
    pub clauses: Vec<ReadClause>,
    /// The open findings, worst first.
    pub findings: Vec<Finding>,
    /// Requirement clauses with nothing wrong in them.
    pub confirmed_facts: Vec<ClauseId>,
    /// Prose clauses that the model judged to state no requirement.
    pub background: Vec<ClauseId>,
    /// Why the status is `unverified`.
    pub unmet_criteria: Vec<UnmetCriterion>,
    /// Why the status is `not_reviewable`: what the text lacks.
    pub missing: Option<String>,
    /// Why the status is `rules_only` although a model was asked for.
    pub fallback: Option<String>,
    /// Images, includes and embeds that were not read.
    pub unread: Vec<String>,
    /// Limits of this review that the author should know, as whole sentences.
    pub notes: Vec<String>,
    /// How the findings differ from the previous review's, when there was one.
    pub change: Option<Change>,
    pub dismissed: Vec<Dismissal>,
    pub unfollowed_commands: Vec<UnfollowedCommand>,
    /// Keys of dismissals that ended when their clause changed.
    pub lapsed_commands: Vec<String>,
    /// Only in an unverified review.
    pub unfinished: Option<Unfinished>,
    /// `rules`, or a model such as `openai:gpt-5.5`.
    pub model: String,
    pub grader: Option<String>,
    /// A hash of the models and standards. Findings carry over only while it is the same.
    pub settings: String,
    pub revisions: u32,
    pub calls: u32,
    pub usage: Usage,
}

impl Review {
    pub const VERSION: u32 = 1;

    /// Opens a saved review.
    pub fn from_json(json: &str) -> Result<Self, SavedReviewError> {
        #[derive(Deserialize)]
        struct Versioned {
            version: u32,
        }
        match serde_json::from_str::<Versioned>(json)?.version {
            Self::VERSION => Ok(serde_json::from_str(json)?),
            version => Err(SavedReviewError::UnknownVersion(version)),
        }
    }

    pub fn clause(&self, id: ClauseId) -> Option<&ReadClause> {
        let position = self.clauses.binary_search_by_key(&id, |clause| clause.id).ok()?;
        Some(&self.clauses[position])
    }

    /// How many open findings have this severity.
    pub fn count(&self, severity: Severity) -> usize {
        self.findings.iter().filter(|finding| finding.severity == severity).count()
    }

    /// Whether reviewing the same text again would be wasted.
    pub fn is_final(&self) -> bool {
        self.status == Status::Verified
            || (self.status == Status::RulesOnly && self.fallback.is_none())
    }

    /// Whether it only stands in for the review that was asked for, and so never displaces an
    /// earlier one as the start of the next.
    pub fn is_stopgap(&self) -> bool {
        !self.is_final() && self.status != Status::Unverified
    }

    /// Whether it is a model's, and says how far each of its parts was verified.
    pub(crate) fn can_be_built_on(&self) -> bool {
        self.status == Status::Verified || self.unfinished.is_some()
    }

    /// The open findings and the dismissed ones.
    pub(crate) fn shown(&self) -> impl Iterator<Item = &Finding> {
        self.findings.iter().chain(self.dismissed.iter().map(|dismissal| &dismissal.finding))
    }

    pub(crate) fn absent(&self) -> impl Iterator<Item = &Absent> {
        self.unfinished.iter().flat_map(|unfinished| &unfinished.absent)
    }
}

#[derive(Debug, thiserror::Error)]
pub enum SavedReviewError {
    #[error("it is not the output of `reqreview review --format json`: {0}")]
    Malformed(serde_json::Error),
    #[error("it has format version {0}, which this release does not know; upgrade reqreview")]
    UnknownVersion(u32),
}

impl From<serde_json::Error> for SavedReviewError {
    fn from(error: serde_json::Error) -> Self {
        Self::Malformed(error)
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Verified,
    #[default]
    Unverified,
    RulesOnly,
    NotReviewable,
}

impl Status {
    pub fn name(self) -> &'static str {
        match self {
            Self::Verified => "verified",
            Self::Unverified => "unverified",
            Self::RulesOnly => "rules_only",
            Self::NotReviewable => "not_reviewable",
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ReadClause {
    pub id: ClauseId,
    pub text: String,
    pub line: Option<u32>,
    pub kind: ClauseKind,
    /// The lead-in of its list, or else the heading above it.
    pub under: Option<ClauseId>,
}

impl ReadClause {
    pub fn all_of(document: &Document) -> Vec<Self> {
        let read = |clause: &Clause| {
            let &Clause { id, line, kind, .. } = clause;
            Self { id, text: clause.text.clone(), line, kind, under: parent(document, clause) }
        };
        document.clauses.iter().map(read).collect()
    }
}

pub(crate) fn parent(document: &Document, clause: &Clause) -> Option<ClauseId> {
    let mut headings = document.headings(clause).map(|heading| heading.id);
    clause.lead_in.or_else(|| headings.find(|&id| id != clause.id))
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct UnmetCriterion {
    pub criterion: String,
    pub reason: String,
}

/// An open finding that is not in `new` is still open from before.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Change {
    pub fixed: Vec<FixedFinding>,
    /// Finding ids.
    pub new: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct FixedFinding {
    pub id: String,
    pub kind: String,
    /// The span or topic that it had.
    pub about: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Dismissal {
    /// Kept whole, so that reopening needs no model.
    pub finding: Finding,
    pub by: String,
    pub reason: String,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct UnfollowedCommand {
    /// As typed, such as `dismiss 7f3a9`.
    pub command: String,
    pub by: String,
    pub why: String,
}
