use super::prose::lexicon::*;
use super::prose::{Prose, Word};
use super::{Hit, Rule};
use crate::Severity;

pub const RULE: Rule = Rule {
    name: "missing_unit",
    summary: "A duration, size or amount with no unit",
    reason: "A timeout of 30 is seconds to one developer and milliseconds to another. Counts, \
        versions and identifiers need no unit and are left alone.",
    bad: "The session timeout is 30.",
    rewrite: "The session timeout is 30 minutes.",
    severity: Severity::Medium,
    on_by_default: true,
    takes_terms: false,
    check,
};

const DIMENSIONS: &str = "timeout latency delay duration interval period ttl lifetime time \
    retention size weight distance temperature speed width height bandwidth memory fee price cost";
const TAKES_TIME: &str = "expire expires respond responds load loads wait waits last lasts kept \
    retained stored times complete completes";

fn check<'a>(prose: &'a Prose<'a>) -> Vec<Hit<'a>> {
    let report = |number: Word<'a>| {
        let figure = number.text();
        let reason = format!("“{figure}” has no unit, so each reader will assume one.");
        Hit::new(number.alone(), reason, format!("Write the unit after “{figure}”."))
            .asking(format!("What is the unit of “{figure}”?"))
    };
    let words = prose.requirements().flat_map(|statement| statement.words());
    words.filter(|&word| is_bare(word) && measures(word)).map(report).collect()
}

fn is_bare(number: Word) -> bool {
    if !number.has(NUMBER) || number.has(QUOTED) {
        return false;
    }
    let next = number.next();
    let is_figure = number.word.starts_with(|first: char| first.is_ascii_digit());
    let is_date = number.word.contains('-')
        || number.word.parse().is_ok_and(|year: u32| (1990..2100).contains(&year) && year != 2000);
    let ends_phrase = next.is_edge()
        || next.is(". , ; ) of")
        || next.has(SUBORDINATOR | PREPOSITION | CONJUNCTION);
    // In "5 to 10 seconds" the unit serves both figures.
    let shares_unit = next.next().has(NUMBER);
    is_figure && number.word != "0" && !is_date && ends_phrase && !shares_unit
}

fn measures(number: Word) -> bool {
    let is_link = |word: &Word| {
        word.has(BE | MODAL | NEGATION)
            || word
                .is("of to at least most than less more under below above over exceed exceeds set \
                 limited limit up : = < > ≤ ≥ after for in within every default defaults")
    };
    let mut links = number.before().take_while(is_link);
    let subject = number.before().find(|word| !is_link(word));
    links.any(|word| word.is("within every"))
        || subject.is_some_and(|subject| {
            let counts_items = subject.previous().is("page batch pool sample team group queue");
            let is_clock_time = number.previous().word == "at";
            subject.index + 1 < number.index
                && ((subject.is(DIMENSIONS) && !counts_items && !is_clock_time)
                    || (subject.is(TAKES_TIME) && subject.next().is("after for in"))
                    || (subject.word == "out" && subject.next().word == "after"))
        })
}
