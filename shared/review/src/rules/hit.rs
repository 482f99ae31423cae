//! What a rule reports, and how the reports of all rules become findings.

use std::cmp::Reverse;

use foldhash::HashSet;
use reqreview_document::ClauseId;

use super::Rule;
use super::prose::{Force, Phrase, Statement};
use crate::{Finding, Severity};

/// Each finding quotes its clause, so one endless clause must not have endless findings.
pub const MOST_IN_A_CLAUSE: usize = 20;

pub struct Hit<'a> {
    span: Phrase<'a>,
    other: Option<ClauseId>,
    ceiling: Severity,
    reason: String,
    resolved_by: String,
    question: Option<String>,
}

impl<'a> Hit<'a> {
    pub fn new(span: Phrase<'a>, reason: String, resolved_by: impl Into<String>) -> Self {
        let resolved_by = resolved_by.into();
        Self { span, other: None, ceiling: Severity::High, reason, resolved_by, question: None }
    }

    /// Lowers the rule's severity for a case that is less sure or less costly.
    pub fn at_most(self, ceiling: Severity) -> Self {
        Self { ceiling, ..self }
    }

    pub fn citing(self, other: &Statement) -> Self {
        let other = Some(other.clause.id).filter(|&id| id != self.clause());
        Self { other, ..self }
    }

    pub fn asking(self, question: String) -> Self {
        Self { question: Some(question), ..self }
    }

    fn clause(&self) -> ClauseId {
        self.span.statement().clause.id
    }

    fn severity(&self, rule: &Rule) -> Severity {
        match (self.span.statement().force, rule.severity.min(self.ceiling)) {
            (Force::Stated, severity) => severity,
            (_, Severity::High) => Severity::Medium,
            _ => Severity::Low,
        }
    }

    fn into_finding(self, rule: &Rule) -> Finding {
        Finding {
            kind: rule.name.to_owned(),
            severity: self.severity(rule),
            clauses: [self.clause()].into_iter().chain(self.other).collect(),
            quote: Some(self.span.statement().clause.text.clone()),
            span: Some(self.span.text().to_owned()),
            reason: self.reason,
            resolved_by: self.resolved_by,
            question: self.question,
            ..Finding::default()
        }
    }
}

/// The findings in document order, and how many were left out of crowded clauses.
pub fn findings(mut hits: Vec<(&Rule, Hit)>) -> (Vec<Finding>, usize) {
    // Two clauses that contradict each other are nearly duplicates too. The earlier rule speaks.
    let mut pairs = HashSet::default();
    hits.retain(|(_, hit)| hit.other.is_none_or(|other| pairs.insert((hit.clause(), other))));
    hits.sort_by_key(|(_, hit)| {
        let span = hit.span.range();
        (hit.clause(), span.start, Reverse(span.end))
    });
    let (mut findings, mut left_out) = (Vec::new(), 0);
    let (mut clause, mut covered, mut said) = (None, 0, HashSet::default());
    for (rule, hit) in hits {
        if clause.replace(hit.clause()) != Some(hit.clause()) {
            (covered, said) = (0, HashSet::default());
        }
        // "as appropriate" is one fault, although two lists hold a part of it.
        if rule.takes_terms {
            if hit.span.range().start < covered {
                continue;
            }
            covered = hit.span.range().end;
        }
        if !said.insert((rule.name, hit.span.text())) {
            continue;
        }
        if said.len() > MOST_IN_A_CLAUSE {
            left_out += 1;
        } else {
            findings.push(hit.into_finding(rule));
        }
    }
    (findings, left_out)
}
