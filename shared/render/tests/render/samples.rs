//! Reviews and frames to render.

use reqreview_document::{ClauseId, ClauseKind};
use reqreview_render::{Frame, Link};
use reqreview_review::{Finding, ReadClause, Review, Severity, Status};

pub fn reference(part: usize, parts: usize) -> String {
    format!("Reference r1-0123456789abcdef, part {part} of {parts}")
}

pub fn frame() -> Frame<'static> {
    Frame {
        subject: Some(Link::new("this page", "https://acme.atlassian.net/wiki/x/QOIB")),
        version: Some("version 7".into()),
        how_to_dismiss: Some("To dismiss a finding, reply here with `dismiss ID: reason`.".into()),
        how_to_get_all: Some("Run reqreview review on this page to see them all.".into()),
        reference: Some(&reference),
        ..Frame::default()
    }
}

pub fn empty() -> Review {
    Review {
        version: Review::VERSION,
        source: "refunds.md".into(),
        status: Status::Verified,
        model: "openai:gpt-5.5".into(),
        ..Review::default()
    }
}

pub fn add_clause(review: &mut Review, text: &str) -> ClauseId {
    let id = ClauseId::at(review.clauses.len());
    let line = u32::try_from(review.clauses.len() + 1).ok();
    review.clauses.push(ReadClause {
        id,
        text: text.into(),
        line,
        kind: ClauseKind::Sentence,
        under: None,
    });
    id
}

/// Adds the finding, and a clause for each text that it cites.
pub fn add_finding(review: &mut Review, cited: &[&str], finding: Finding) {
    let clauses = cited.iter().map(|text| add_clause(review, text)).collect();
    let (id, quote) =
        (format!("f{:04x}", review.findings.len()), cited.first().map(|&it| it.into()));
    review.findings.push(Finding { id, clauses, quote, ..finding });
}

/// One finding of each section, and a confirmed fact.
pub fn refunds() -> Review {
    let mut review = empty();
    review.summary = "Refunds go back to the card. Timing and retries are unsettled.".into();
    let gap = Finding {
        kind: "gap".into(),
        severity: Severity::High,
        topic: Some("refunding twice".into()),
        reason: "Nothing covers a second request for one order.".into(),
        resolved_by: "Say whether a repeat is refused or merged.".into(),
        edge_case: Some("A double click pays the customer twice.".into()),
        question: Some("What happens to a repeated request?".into()),
        assumption: Some("It returns the first refund.".into()),
        ..Finding::default()
    };
    add_finding(&mut review, &[], gap);
    let contradiction = Finding {
        kind: "contradiction".into(),
        severity: Severity::High,
        span: Some("30 days".into()),
        reason: "The two windows differ.".into(),
        resolved_by: "Choose one window.".into(),
        assumption: Some("The longer window applies.".into()),
        ..Finding::default()
    };
    let windows = ["Refunds are open for 30 days.", "Requests after 14 days are refused."];
    add_finding(&mut review, &windows, contradiction);
    let rewrite = Some("Refunds are paid within [N] days.".into());
    add_finding(&mut review, &["Refunds are paid promptly."], Finding { rewrite, ..vague() });
    let fact = add_clause(&mut review, "A refund goes to the original card.");
    review.confirmed_facts.push(fact);
    review
}

pub fn vague() -> Finding {
    Finding {
        kind: "vague_term".into(),
        severity: Severity::Medium,
        span: Some("promptly".into()),
        reason: "No test can tell when it is late.".into(),
        resolved_by: "Give a deadline.".into(),
        ..Finding::default()
    }
}

/// Findings that all differ, with `text` in each of their seven fields.
pub fn filled_with(text: &str, findings: usize) -> Review {
    let mut review = empty();
    for number in 0..findings {
        let field = |name: &str| format!("{name}{number} {text}");
        let finding = Finding {
            reason: field("reason"),
            resolved_by: field("resolution"),
            edge_case: Some(field("edge")),
            question: Some(field("question")),
            assumption: Some(field("assumption")),
            rewrite: Some(field("rewrite")),
            ..vague()
        };
        add_finding(&mut review, &[&field("clause")], finding);
    }
    review
}
