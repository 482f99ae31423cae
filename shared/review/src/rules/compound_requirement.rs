use super::prose::lexicon::SUBORDINATOR;
use super::prose::{Prose, Statement, Word};
use super::{Hit, Rule};
use crate::Severity;

pub const RULE: Rule = Rule {
    name: "compound_requirement",
    summary: "Several obligations in one sentence",
    reason: "Half of such a requirement can be built and the whole marked as done. The rule looks \
        for a second \"shall\" or \"must\", or a third action, joined by \"and\". Two objects of one \
        verb are left alone.",
    bad: "The service must validate the order and must email a receipt.",
    rewrite: "The service must validate the order. The mailer must email a receipt.",
    severity: Severity::Low,
    on_by_default: true,
    takes_terms: false,
    check,
};

fn check<'a>(prose: &'a Prose<'a>) -> Vec<Hit<'a>> {
    let report = |joint: Word<'a>| {
        let span = joint.through(joint.next());
        let reason =
            format!("“{}” adds an obligation that can pass or fail by itself.", span.text());
        Hit::new(span, reason, "Give each obligation a sentence of its own.")
    };
    prose.requirements().filter_map(joint).map(report).collect()
}

/// The "and" before a further obligation.
fn joint<'a>(statement: &'a Statement<'a>) -> Option<Word<'a>> {
    let first = statement.words().find(|word| word.obliges())?;
    let mut actions = 1;
    for word in first.after().take_while(|word| !word.has(SUBORDINATOR)) {
        if word.is(", and") && word.next().is_verb() {
            actions += 1;
        }
        if word.word == "and" && (actions > 2 || word.after().take(4).any(Word::obliges)) {
            return Some(word);
        }
    }
    None
}
