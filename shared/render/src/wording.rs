//! The sentences that comments, reports and the terminal share.

use std::collections::HashSet;

use reqreview_review::{Finding, Review, Severity, Status};

use crate::text::start_of;

pub const AGENT: &str = "Requirements Review Agent (automated)";

/// Such as `1 finding` or `2 findings`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Status, readiness and counts. It holds no document or model text.
pub fn verdict(review: &Review) -> String {
    let status = match review.status {
        Status::Verified if review.ready => "verified, ready",
        Status::Verified => "verified, not ready",
        Status::Unverified => "unverified, not ready",
        Status::RulesOnly => "rules only, readiness not judged",
        Status::NotReviewable => return "not reviewable.".to_owned(),
    };
    let findings = match review.findings.len() {
        0 if review.status == Status::RulesOnly => "No findings from the rules".to_owned(),
        0 => "No findings".to_owned(),
        count => format!("{}: {}", counted(count, "finding"), by_severity(&review.findings)),
    };
    let dismissed = review.dismissed.len();
    let progress = match &review.change {
        Some(change) => {
            let (fixed, open) = (change.fixed.len(), still_open(review).len());
            let new = review.findings.len() - open;
            format!(" {fixed} fixed, {open} still open, {new} new, {dismissed} dismissed.")
        }
        None if dismissed > 0 => format!(" {dismissed} dismissed."),
        None => String::new(),
    };
    format!("{status}.{progress} {findings}.")
}

/// Whether the review that was asked for could not be made.
pub fn has_failed(review: &Review) -> bool {
    review.status == Status::NotReviewable || review.fallback.is_some()
}

/// Such as `1 high, 2 low`.
pub fn by_severity<'a>(findings: impl IntoIterator<Item = &'a Finding> + Clone) -> String {
    let counts =
        [Severity::High, Severity::Medium, Severity::Low].into_iter().filter_map(|level| {
            let count =
                findings.clone().into_iter().filter(|finding| finding.severity == level).count();
            (count > 0).then(|| format!("{count} {level}"))
        });
    counts.collect::<Vec<_>>().join(", ")
}

/// The ids of the findings that the previous review had too.
pub fn still_open(review: &Review) -> HashSet<&str> {
    let Some(change) = &review.change else { return HashSet::new() };
    let new: HashSet<&str> = change.new.iter().map(String::as_str).collect();
    let ids = review.findings.iter().map(|finding| finding.id.as_str());
    ids.filter(|id| !new.contains(id)).collect()
}

/// What a reader must know before trusting the review, as whole sentences.
pub fn caveats(review: &Review) -> Vec<String> {
    const NAMED: usize = 10;
    let mut caveats: Vec<String> = review.missing.iter().cloned().collect();
    caveats.extend(fallback(review));
    if review.status == Status::RulesOnly && review.summary.is_empty() {
        caveats.push(
            "Only the wording rules ran. They cannot see what the document leaves out.".to_owned(),
        );
    }
    let unmet = review.unmet_criteria.iter();
    caveats.extend(unmet.map(|it| format!("Criterion not met ({}): {}", it.criterion, it.reason)));
    caveats.extend(review.notes.iter().cloned());
    if !review.unread.is_empty() {
        let mut items: Vec<_> =
            review.unread.iter().take(NAMED).map(|item| start_of(item, 200)).collect();
        if review.unread.len() > NAMED {
            items.push(format!("and {} more", review.unread.len() - NAMED));
        }
        caveats.push(format!("Not read: {}.", items.join("; ")));
    }
    caveats
}

pub fn fallback(review: &Review) -> Option<String> {
    let reason = review.fallback.as_ref()?.trim_end_matches('.');
    Some(format!("The model could not be used: {reason}."))
}

pub fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// `vague_term` as `Vague term`.
pub fn kind_name(kind: &str) -> String {
    capitalised(&kind.replace('_', " "))
}

/// Such as `Vague term: “promptly”` or `Gap: double charging`.
pub fn title(finding: &Finding) -> String {
    // A longer span would only repeat the quote.
    const SPAN_BYTES: usize = 48;
    const TOPIC_BYTES: usize = 160;
    let kind = kind_name(&finding.kind);
    match (filled(&finding.topic), filled(&finding.span)) {
        (Some(topic), _) => format!("{kind}: {}", start_of(topic, TOPIC_BYTES)),
        (None, Some(span)) if span.len() <= SPAN_BYTES => format!("{kind}: “{span}”"),
        _ => kind,
    }
}

pub fn filled(field: &Option<String>) -> Option<&str> {
    field.as_deref().map(str::trim).filter(|text| !text.is_empty())
}

/// The parts of a finding's advice.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Field {
    Reason,
    ResolvedBy,
    EdgeCase,
    Rewrite,
    Question,
    Assumption,
}

impl Field {
    /// The label and the text, unless the finding leaves this part empty.
    pub fn of(self, finding: &Finding) -> Option<(&'static str, &str)> {
        let (label, text) = match self {
            Self::Reason => ("Reason", finding.reason.trim()),
            Self::ResolvedBy => ("Resolved by", finding.resolved_by.trim()),
            Self::EdgeCase => ("Edge case", filled(&finding.edge_case)?),
            Self::Rewrite => ("Suggested rewrite", filled(&finding.rewrite)?),
            Self::Question => ("Question", filled(&finding.question)?),
            Self::Assumption => ("Default assumption", filled(&finding.assumption)?),
        };
        (!text.is_empty()).then_some((label, text))
    }
}

/// Each filled part of a finding's advice, with its label, in reading order.
pub fn advice(finding: &Finding) -> impl Iterator<Item = (&'static str, &str)> {
    use Field::*;
    let fields = [Reason, ResolvedBy, EdgeCase, Rewrite, Question, Assumption];
    fields.into_iter().filter_map(|field| field.of(finding))
}

/// Such as `with openai:gpt-5.5, graded by anthropic:claude`.
pub fn reviewer(review: &Review) -> String {
    match (&review.grader, review.model.as_str()) {
        (_, "rules") => "with the rules, no model".to_owned(),
        (Some(grader), model) if grader != model => format!("with {model}, graded by {grader}"),
        (_, model) => format!("with {model}"),
    }
}
