//! SARIF 2.1.0, which code hosts turn into notes on a pull request.

use std::collections::BTreeSet;

use reqreview_review::{Finding, Review, Severity, rules};
use serde_json::{Value, json};

use crate::text::{percent_encoded, printable};
use crate::wording;

const SCHEMA: &str = "https://json.schemastore.org/sarif-2.1.0.json";
const RELATED_LOCATIONS: usize = 100;

/// One log with one run, however many documents were reviewed.
pub fn sarif(reviews: &[Review]) -> Value {
    let findings = reviews.iter().flat_map(|review| &review.findings);
    let kinds: BTreeSet<&str> = findings.map(|finding| finding.kind.as_str()).collect();
    let rules: Vec<Value> = kinds.into_iter().map(rule).collect();
    let driver = json!({"name": "reqreview", "version": env!("CARGO_PKG_VERSION"), "rules": rules});
    let invocation = json!({
        "executionSuccessful": !reviews.iter().any(wording::has_failed),
        "toolExecutionNotifications": Value::from_iter(reviews.iter().map(notification)),
    });
    let mut run = json!({"tool": {"driver": driver}, "invocations": [invocation]});
    run["results"] = reviews.iter().flat_map(results).collect();
    let mut log = json!({"$schema": SCHEMA, "version": "2.1.0"});
    log["runs"] = Value::from_iter([run]);
    log
}

fn rule(kind: &str) -> Value {
    let mut described = json!({"id": kind, "shortDescription": {"text": wording::kind_name(kind)}});
    if let Some(rule) = rules::ALL.iter().find(|rule| rule.name == kind) {
        described["fullDescription"] = json!({"text": rule.summary});
        described["help"] = json!({"text": rule.reason});
    }
    described
}

fn notification(review: &Review) -> Value {
    let verdict = wording::capitalised(&wording::verdict(review));
    json!({
        "level": if wording::has_failed(review) { "error" } else { "note" },
        "message": message(std::iter::once(verdict).chain(wording::caveats(review))),
        "locations": [location(review, None)],
    })
}

fn results(review: &Review) -> impl Iterator<Item = Value> {
    let still_open = wording::still_open(review);
    review.findings.iter().map(move |finding| {
        let mut result = result(review, finding);
        if review.change.is_some() {
            let is_old = still_open.contains(finding.id.as_str());
            result["baselineState"] = json!(if is_old { "unchanged" } else { "new" });
        }
        result
    })
}

fn result(review: &Review, finding: &Finding) -> Value {
    let title = format!("{} ({})", wording::title(finding), finding.id);
    let advice = wording::advice(finding).map(|(label, text)| format!("{label}: {text}"));
    let mut lines = finding.clauses.iter().map(|&id| review.clause(id)?.line);
    let mut place = location(review, lines.next().flatten());
    if let Some(quote) = &finding.quote {
        place["physicalLocation"]["region"]["snippet"] = json!({"text": quote});
    }
    let related: BTreeSet<u32> = lines.flatten().take(RELATED_LOCATIONS).collect();
    json!({
        "ruleId": finding.kind,
        "level": match finding.severity {
            Severity::High => "error",
            Severity::Medium => "warning",
            Severity::Low => "note",
        },
        "message": message(std::iter::once(title).chain(advice)),
        "locations": [place],
        "relatedLocations": Value::from_iter(related.into_iter().map(|line| location(review, Some(line)))),
        "partialFingerprints": {"reqreviewId/v1": finding.id},
    })
}

/// GitHub drops a result with no line, so one about the whole document stands at the first.
fn location(review: &Review, line: Option<u32>) -> Value {
    json!({"physicalLocation": {
        "artifactLocation": {"uri": uri(&review.source)},
        "region": {"startLine": line.unwrap_or(1)},
    }})
}

fn uri(source: &str) -> String {
    if source.starts_with("https://") || source.starts_with("http://") {
        return percent_encoded(source, b":/?#&=%+");
    }
    let path = source.replace(std::path::MAIN_SEPARATOR, "/");
    let path = percent_encoded(path.trim_start_matches("./"), b"/");
    if path.starts_with('/') { format!("file://{path}") } else { path }
}

/// In a SARIF message, square brackets make a link and braces a placeholder.
fn message(lines: impl Iterator<Item = String>) -> Value {
    let mut text = String::new();
    for character in lines.map(|line| printable(&line)).collect::<Vec<_>>().join("\n").chars() {
        match character {
            '\\' | '[' | ']' => text.push('\\'),
            '{' | '}' => text.push(character),
            _ => {}
        }
        text.push(character);
    }
    json!({"text": text})
}
