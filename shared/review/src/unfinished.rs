//! What an unverified review leaves for the next one to do.

use reqreview_document::ClauseId;
use serde::{Deserialize, Serialize};

use crate::Finding;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Unfinished {
    /// Whether the search for gaps and contradictions is owed for all of the text.
    pub(crate) is_whole: bool,
    /// Otherwise it is owed for these clauses.
    pub(crate) edited: Vec<ClauseId>,
    pub(crate) admits_any_gap: bool,
    /// The clauses that the reviewer must judge again.
    pub(crate) unjudged: Vec<ClauseId>,
    /// Facts and background that the grader has not passed.
    pub(crate) ungraded_clauses: Vec<ClauseId>,
    /// The [`Finding::key`] of each posted finding that the grader has not passed.
    pub(crate) ungraded_findings: Vec<String>,
    pub(crate) absent: Vec<Absent>,
}

/// An earlier finding that an unverified review lacks. It may yet come back, or count as fixed.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Absent {
    /// Only what identifies it, with that review's clause ids.
    pub finding: Finding,
    pub cause: Cause,
}

/// Why an earlier finding is not among today's.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Cause {
    Edited,
    /// An edit elsewhere, or a move, removed the fault.
    Settled,
    /// A model that reads afresh may overlook a fault, and a grader may reject it. That is no fix.
    Dropped,
}
