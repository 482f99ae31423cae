use super::prose::lexicon::{BE, MODAL, PARTICIPLE, QUOTED, SUBORDINATOR};
use super::prose::{Prose, Word};
use super::{Hit, Rule};
use crate::Severity;

pub const RULE: Rule = Rule {
    name: "missing_actor",
    summary: "A duty in the passive voice that nobody is given",
    reason: "When a step could fall to a person, a team or the system, each assumes that another \
        does it. Most passives are harmless (\"the total is displayed\"), so the rule reports only \
        verbs of deciding and checking.",
    bad: "Refunds over 500 EUR must be approved.",
    rewrite: "A finance manager must approve refunds over 500 EUR.",
    severity: Severity::Low,
    on_by_default: true,
    takes_terms: false,
    check,
};

const DUTIES: &str = "approved reviewed authorised authorized escalated investigated audited \
    moderated inspected verified assessed decided agreed signed-off triaged reconciled monitored \
    resolved handled contacted informed";

fn check<'a>(prose: &'a Prose<'a>) -> Vec<Hit<'a>> {
    let report = |verb: Word<'a>| {
        let span = verb.governor().through(verb);
        let reason = format!("“{}” does not say by whom.", span.text());
        Hit::new(span, reason, "Make the role or the system that does it the subject.")
    };
    let words = prose.requirements().flat_map(|statement| statement.words());
    words.filter(|&word| lacks_actor(word)).map(report).collect()
}

fn lacks_actor(verb: Word) -> bool {
    if !(verb.has(PARTICIPLE) || verb.word == "agreed") || verb.has(QUOTED) {
        return false;
    }
    let be = verb.governor();
    if !be.has(BE) || !verb.is(DUTIES) {
        return false;
    }
    // "Once it is approved" describes a state, and gives nobody a duty.
    let mut clause = be.before().take_while(|word| word.word != ",");
    let is_duty = be.governor().has(MODAL) || !clause.any(|word| word.has(SUBORDINATOR));
    let has_actor = verb.after().any(|word| word.is("by automatically"))
        || verb.previous().word == "automatically"
        || verb.next().is("to with");
    is_duty && !has_actor
}
