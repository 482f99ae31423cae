use super::prose::{Phrase, Prose};
use super::{Hit, Rule};
use crate::Severity;

pub const RULE: Rule = Rule {
    name: "absolute",
    summary: "A promise that nothing can keep, such as \"100% uptime\" or \"never fails\"",
    reason: "No system meets it and no test can show it, so the real target goes unstated. A \
        prohibition, such as \"card numbers are never logged\", can be met and is left alone.",
    bad: "The service must be always available.",
    rewrite: "The service must be available 99.9% of each calendar month.",
    severity: Severity::Medium,
    on_by_default: true,
    takes_terms: true,
    check,
};

const TERMS: &str = "100% uptime,100% availability,100% available,100% reliable,100% reliability,\
    100% accurate,100% accuracy,100% secure,100% of the time,always available,always be available,\
    always be up,always be online,always work,always works,available at all times,never fail,\
    never fails,never crash,never crashes,never go down,never goes down,never be down,\
    never be unavailable,never lose data,never lose any data,\
    zero latency,zero errors,zero bugs,zero defects,no bugs,bug-free,\
    zero downtime,no downtime,zero outages,no outages,zero failures,zero crashes,\
    error-free,flawless,flawlessly,foolproof,completely secure,totally secure,\
    fully secure,all browsers,any browser,every browser,all platforms,any platform,\
    all operating systems,all major browsers,all modern browsers,\
    all possible,every possible,all circumstances,all conditions,any load,\
    unlimited,infinite,infinitely,limitless,any number of,any size";

fn check<'a>(prose: &'a Prose<'a>) -> Vec<Hit<'a>> {
    let report = |term: Phrase<'a>| {
        let reason = format!("“{}” cannot be achieved in full or shown by a test.", term.text());
        let is_offer = term.first.is("unlimited any") || term.last.word == "possible";
        Hit::new(term, reason, "State the level or the limit that is really needed.")
            .at_most(if is_offer { Severity::Low } else { Severity::Medium })
    };
    prose
        .listed_outside_names(&RULE, TERMS)
        .into_iter()
        .filter(|&term| is_unbounded(term))
        .map(report)
        .collect()
}

fn is_unbounded(term: Phrase) -> bool {
    let is_narrowed = term.next().is(
        "listed in that which are from up scroll scrolling loop loops silently offline between",
    );
    // One deployment with no downtime can be carried out and observed.
    let is_one_event = term.last.word == "downtime"
        && term.first.before().chain(term.last.after()).any(|word| {
            ["deploy", "migrat", "upgrad", "releas", "rotat", "roll", "during"]
                .iter()
                .any(|event| word.word.starts_with(event))
        });
    // "All conditions must be met" counts rules, and a button that is always available is on show.
    let has_other_sense = match term.last.word {
        "conditions" => !term.previous().is("under in"),
        "available" => {
            term.first.before().take(4).any(|word| word.is("button link menu option tab"))
        }
        _ => term.first.is_in_condition(),
    };
    !is_narrowed
        && !is_one_event
        && !has_other_sense
        && term.previous().word != "not"
        && !term.is_referred()
}
