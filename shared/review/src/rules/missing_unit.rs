use reqreview_document::ClauseKind;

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
/// In a table a "weight" or a "size" is often a score or a count. These never are.
const DURATIONS: &str = "timeout latency delay duration interval ttl lifetime retention expiry";
/// In bytes. A longer row is no setting and its value.
const LONGEST_SETTING: usize = 300;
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
    words
        .filter(|&word| {
            is_bare(word) && (measures(word) || fills_cell(word)) && !has_late_unit(word)
        })
        .map(report)
        .collect()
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

/// "5 per cent", or "30, in seconds".
fn has_late_unit(number: Word) -> bool {
    let mut after = number.after().take(6);
    after.any(|word| word.starts("per cent") || (word.word == "in" && word.next().has(UNIT)))
}

/// A figure alone in its cell, when its column or its row names a duration and gives no unit.
fn fills_cell(number: Word) -> bool {
    let clause = number.statement.clause;
    if clause.kind != ClauseKind::TableRow || clause.text.len() > LONGEST_SETTING {
        return false;
    }
    let row = clause.text.to_ascii_lowercase();
    let (before, after) = (&row[..number.range().start], &row[number.range().end..]);
    let mut labels = before.rsplit([';', ':']).map(str::trim);
    let is_alone = labels.next() == Some("") && (after.is_empty() || after.starts_with(';'));
    let mut heads = labels.map(|label| label.trim_end_matches(" period").rsplit(' ').next());
    let is_generic = |head: &&str| matches!(*head, "value" | "default" | "limit" | "target");
    let head = heads.by_ref().flatten().find(|head| !is_generic(head));
    let names_unit = || row.split(|character: char| !character.is_alphabetic()).any(is_unit);
    is_alone && head.is_some_and(|head| DURATIONS.split(' ').any(|it| it == head)) && !names_unit()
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
        || subject.filter(|subject| subject.index + 1 < number.index).is_some_and(|subject| {
            let counts_items =
                subject.previous().is("page batch pool sample list team group queue");
            let is_clock_time = number.previous().word == "at";
            (subject.is(DIMENSIONS) && !counts_items && !is_clock_time)
                || (subject.is(TAKES_TIME) && subject.next().is("after for in"))
                || (subject.word == "out" && subject.next().word == "after")
                || has_far_measure(subject)
        })
}

/// Whether it takes a short phrase, ending in `last`, to name the measure: "the size of an upload",
/// "the refund amount", "retain logs for".
fn has_far_measure(last: Word) -> bool {
    const SIZED: &str = "file attachment upload image payload";
    const SUMS: &str = "refund transfer payment invoice withdrawal transaction deposit";
    let mut phrase = last.before().take(4).take_while(|word| !word.has(PUNCTUATION | BE | MODAL));
    if last.next().word == "for" {
        let ends_there = last.step(3).is_edge() || last.step(3).word == ".";
        return last.has(PLURAL) && ends_there && last.previous().is("retain retains keep keeps");
    }
    let is_measure = |word: Word| word.is(DURATIONS) || (word.word == "size" && last.is(SIZED));
    (last.word == "amount" && last.previous().is(SUMS))
        || (last.next().has(BE | MODAL)
            && phrase.any(|word| word.is("of for") && is_measure(word.previous())))
}
