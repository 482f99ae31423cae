use super::prose::lexicon::{MODAL, NUMBER, PREPOSITION, PUNCTUATION, SUBORDINATOR};
use super::prose::{Phrase, Prose};
use super::{Hit, Rule};
use crate::Severity;

pub const RULE: Rule = Rule {
    name: "comparative",
    summary: "\"Faster\", \"better\" or \"improve\" with no baseline",
    reason: "Without a starting point and an amount, any change passes, and so does none. A \
        comparison with \"than\" or with a figure is left alone.",
    bad: "The new checkout must be faster.",
    rewrite: "The new checkout must load within 2 seconds.",
    severity: Severity::Medium,
    on_by_default: true,
    takes_terms: true,
    check,
};

const TERMS: &str = "faster,quicker,slower,better,easier,simpler,cheaper,safer,smoother,clearer,\
    worse,longer,shorter,larger,smaller,bigger,\
    more efficient,more efficiently,more reliable,more secure,more accurate,\
    more responsive,more intuitive,more scalable,more robust,more stable,more quickly,more easily,\
    more user-friendly,improve,improved,enhance,enhanced,optimise,optimize,optimised,optimized,\
    minimise,minimize,maximise,maximize,reduce,increase,speed up";

/// What is only worth changing by a stated amount.
const MEASURES: &str = "performance latency speed time times cost costs load usage throughput \
    efficiency accuracy reliability usability quality conversion churn errors risk downtime \
    experience accessibility security engagement retention consumption overhead footprint waste";

/// What a user interface minimises and maximises.
const VIEWS: &str = "window windows panel pane dialog player chat sidebar widget view app itself";

const CHOOSING: &str = "choose select pick upgrade switch suggest recommend";

fn check<'a>(prose: &'a Prose<'a>) -> Vec<Hit<'a>> {
    let report = |term: Phrase<'a>| {
        let reason = format!("“{}” does not say compared with what, or by how much.", term.text());
        let is_demanded = term.first.before().take(5).any(|word| word.has(MODAL));
        let is_size = term.first.is("longer shorter larger smaller bigger");
        // "Choose faster shipping" compares with what the user has.
        let is_option = term.first.before().take(3).any(|word| word.is(CHOOSING));
        Hit::new(term, reason, "State the present value and the target, or the target alone.")
            .at_most(if is_demanded && !is_size && !is_option {
                Severity::Medium
            } else {
                Severity::Low
            })
    };
    prose
        .listed_outside_names(&RULE, TERMS)
        .into_iter()
        .filter(|&term| lacks_baseline(term))
        .map(report)
        .collect()
}

fn lacks_baseline(term: Phrase) -> bool {
    let has_baseline = term.last.after().take(14).any(|word| {
        word.is("than compared relative versus vs") || (word.has(NUMBER) && word.word != "one")
    });
    // "The larger of", "whichever is smaller" and "4 GB or better" pick one of the things named.
    let selects = term.previous().is("the or no any")
        || term.first.before().take(3).any(|word| word.is("which whichever") || word.has(NUMBER));
    let is_change = term.first.is(
        "improve improved enhance enhanced optimise optimize optimised optimized minimise minimize \
         maximise maximize reduce increase",
    );
    let mut object = term.last.after().take(4).take_while(|word| !word.has(PUNCTUATION));
    let is_purpose = term.first.is_in_purpose() || (is_change && term.previous().word == "to");
    // An extreme has no end, whatever is pushed to it.
    let demands_extreme = term.first.is("minimise minimize maximise maximize")
        && term.first.governor().obliges()
        && !term.next().has(PREPOSITION | SUBORDINATOR | PUNCTUATION)
        && !object.clone().any(|word| word.is(VIEWS));
    let is_open = !is_change || demands_extreme || object.any(|word| word.is(MEASURES));
    !has_baseline && !selects && !is_purpose && is_open
}
