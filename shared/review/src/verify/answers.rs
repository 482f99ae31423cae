//! What the models send back. Absent fields read as empty, and the gates judge what that leaves.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{Finding, Severity};

#[derive(Debug, Deserialize)]
pub(super) struct DraftAnswer {
    pub findings: Vec<DraftFinding>,
    #[serde(default)]
    pub confirmed: Vec<String>,
    #[serde(default)]
    pub background: Vec<String>,
    #[serde(default)]
    pub settled: Vec<String>,
    pub summary: Option<String>,
    pub missing: Option<String>,
}

/// A finding in the model's terms: ids that may not exist, and no quote.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct DraftFinding {
    #[serde(skip_serializing)]
    pub replaces: Option<String>,
    pub kind: String,
    pub severity: Severity,
    pub clauses: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub span: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub topic: Option<String>,
    pub reason: Option<String>,
    pub resolved_by: Option<String>,
    pub edge_case: Option<String>,
    pub question: Option<String>,
    pub assumption: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rewrite: Option<String>,
}

impl From<&Finding> for DraftFinding {
    fn from(finding: &Finding) -> Self {
        Self {
            replaces: None,
            kind: finding.kind.clone(),
            severity: finding.severity,
            clauses: finding.clauses.iter().map(ToString::to_string).collect(),
            span: finding.span.clone(),
            topic: finding.topic.clone(),
            reason: Some(finding.reason.clone()),
            resolved_by: Some(finding.resolved_by.clone()),
            edge_case: finding.edge_case.clone(),
            question: finding.question.clone(),
            assumption: finding.assumption.clone(),
            rewrite: finding.rewrite.clone(),
        }
    }
}

#[derive(Debug, Deserialize)]
pub(super) struct Verdict {
    pub objections: Vec<GraderObjection>,
    pub criteria: BTreeMap<String, bool>,
}

#[derive(Debug, Deserialize)]
pub(super) struct GraderObjection {
    pub target: String,
    pub criterion: String,
    pub reason: String,
}

/// Text with something in it. Models also spell out that they have nothing to say.
pub(super) fn filled(text: Option<String>) -> Option<String> {
    let text = text?;
    let words = text.trim_matches(|c: char| !c.is_alphanumeric());
    let is_blank = ["", "null", "none", "n/a"].iter().any(|it| it.eq_ignore_ascii_case(words));
    (!is_blank).then(|| text.trim().to_owned())
}
