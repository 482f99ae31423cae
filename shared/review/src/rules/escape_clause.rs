use super::prose::lexicon::{MODAL, PERSON, PUNCTUATION};
use super::prose::{Phrase, Prose};
use super::{Hit, Rule};
use crate::Severity;

pub const RULE: Rule = Rule {
    name: "escape_clause",
    summary: "A way out of the requirement, such as \"where possible\" or \"if necessary\"",
    reason: "Whoever builds it decides whether the requirement applies, so leaving it out is never \
        a defect. A stated condition, such as \"if required by the card issuer\", is left alone.",
    bad: "Backups must be encrypted where possible.",
    rewrite: "Backups must be encrypted with AES-256.",
    severity: Severity::High,
    on_by_default: true,
    takes_terms: true,
    check,
};

const TERMS: &str = "if possible,where possible,when possible,wherever possible,whenever possible,\
    if at all possible,as far as possible,as much as possible,as little as possible,\
    as far as practicable,as far as practical,as far as feasible,as far as is practicable,\
    as far as reasonably practicable,as far as is reasonably practicable,so far as possible,\
    so far as practicable,so far as is reasonably practicable,insofar as possible,\
    insofar as practicable,to the extent practicable,to the extent feasible,wherever practicable,\
    wherever practical,wherever feasible,whenever practicable,whenever practical,whenever feasible,\
    when practicable,where reasonably practicable,where reasonably possible,\
    to the extent possible,to the extent practical,to the extent necessary,if feasible,\
    where feasible,when feasible,if practical,where practical,when practical,if practicable,\
    where practicable,if technically possible,if technically feasible,where technically feasible,\
    if time permits,time permitting,best effort,best-effort,best efforts,reasonable efforts,\
    if necessary,where necessary,when necessary,as necessary,if needed,where needed,when needed,\
    as needed,if required,where required,when required,as required,if appropriate,\
    where appropriate,when appropriate,as appropriate,if applicable,where applicable,\
    as applicable,where relevant,if it makes sense,where it makes sense,ideally,preferably,\
    try to,attempt to,aim to,strive to,endeavour to,endeavor to,perhaps,maybe,probably,\
    usually,normally,typically,generally,in most cases";

fn check<'a>(prose: &'a Prose<'a>) -> Vec<Hit<'a>> {
    let escapes = prose.listed(&RULE, TERMS).into_iter().filter(|&term| is_escape(term));
    escapes.map(report).collect()
}

fn is_escape(term: Phrase) -> bool {
    if term.last.word == "to" {
        // A user who tries to sign in is a condition. A system that should try is let off.
        let modal = term.first.governor();
        let is_forecast = modal.previous().has(PERSON) && !modal.obliges();
        return modal.has(MODAL) && !is_forecast && !term.last.after().any(|w| w.is_quantity());
    }
    let names_condition = term.last.is("required needed necessary applicable appropriate")
        && (term.next().is("by for under in to")
            || (term.first.word != "as" && term.first.index == 0 && !term.next().has(PUNCTUATION))
            || term.previous().is("marked mark marks flagged shown"));
    !names_condition && !term.first.is_in_purpose()
}

/// In "the agent can resend it if necessary", the agent decides, and not the builder.
fn is_left_to_a_person(term: Phrase) -> bool {
    let mut earlier = term.first.before();
    term.last.is("needed necessary required appropriate")
        && earlier.find(|word| word.has(MODAL)).is_some_and(|modal| {
            (modal.is("can may") || modal.next().starts("be able")) && modal.previous().has(PERSON)
        })
}

fn report(term: Phrase) -> Hit {
    let text = term.text();
    let severity = if term.last.is("possible feasible practical practicable permits permitting") {
        Severity::High
    } else if term.last.is("usually normally typically generally perhaps maybe probably")
        || is_left_to_a_person(term)
        // What can fail, such as a charge or a connection, can only be attempted.
        || (term.first.word == "attempt" && term.first.governor().is("shall must will"))
    {
        Severity::Low
    } else {
        Severity::Medium
    };
    Hit::new(
        term,
        format!("“{text}” lets whoever builds this decide whether it applies."),
        format!("Delete “{text}”, or state the condition and what happens when it does not hold."),
    )
    .at_most(severity)
    .asking(format!("Which cases does “{text}” exempt, and what happens in them?"))
}
