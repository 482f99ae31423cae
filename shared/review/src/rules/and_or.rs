use super::prose::{Phrase, Prose};
use super::{Hit, Rule};
use crate::Severity;

pub const RULE: Rule = Rule {
    name: "and_or",
    summary: "\"And/or\"",
    reason: "It allows three readings: one, the other, or both. The developer builds the cheapest \
        and the tester expects them all.",
    bad: "Alerts are sent by email and/or text message.",
    rewrite: "Alerts are sent by email, and also by text message if the customer opted in.",
    severity: Severity::Medium,
    on_by_default: true,
    takes_terms: false,
    check,
};

fn check<'a>(prose: &'a Prose<'a>) -> Vec<Hit<'a>> {
    let report = |term: Phrase<'a>| {
        let (left, right) = (term.previous(), term.next());
        let mut reason = format!("“{}” does not say whether one is enough", term.text());
        if left.is_content() && right.is_content() {
            reason += &format!(" (“{}”, “{}”)", left.text(), right.text());
        }
        reason += " or both are needed.";
        Hit::new(term, reason, "Write “both”, “exactly one of” or “at least one of”.")
            .at_most(if term.first.is_in_purpose() { Severity::Low } else { Severity::Medium })
    };
    let terms = ["and/or", "or/and", "and-or"];
    prose.find(terms.into_iter(), prose.requirements()).into_iter().map(report).collect()
}
