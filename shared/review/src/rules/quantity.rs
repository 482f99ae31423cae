//! Reads an amount, a frequency or a time of day as a value that can be compared.

use super::prose::lexicon::*;
use super::prose::{Phrase, Word};

/// Units that convert into each other: a dimension, and the unit's size in it.
const SCALES: &[(&str, &str, f64)] = &[
    ("ms msec millisecond milliseconds", "time", 0.001),
    ("s sec secs second seconds", "time", 1.0),
    ("min mins minute minutes", "time", 60.0),
    ("h hr hrs hour hours", "time", 3_600.0),
    ("day days", "time", 86_400.0),
    ("week weeks", "time", 604_800.0),
    ("month months", "time", 2_592_000.0),
    ("year years", "time", 31_536_000.0),
    ("kb", "size", 1e3),
    ("mb", "size", 1e6),
    ("gb", "size", 1e9),
    ("tb", "size", 1e12),
    ("% percent", "share", 1.0),
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Bound {
    AtLeast,
    Exactly,
    AtMost,
}

pub struct Quantity<'a> {
    pub span: Phrase<'a>,
    pub value: f64,
    pub bound: Bound,
}

fn scale(unit: &str) -> Option<(&'static str, f64)> {
    let mut scales = SCALES.iter();
    let &(_, dimension, size) = scales.find(|(units, ..)| units.split(' ').any(|it| it == unit))?;
    Some((dimension, size))
}

fn seconds(unit: &str) -> Option<f64> {
    scale(unit).filter(|(dimension, _)| *dimension == "time").map(|(_, size)| size)
}

pub fn is_time_unit(word: Word) -> bool {
    seconds(word.word).is_some()
}

fn value(number: Word) -> Option<f64> {
    let figure = number.word.replace(',', "").parse().ok().filter(|_| number.has(NUMBER));
    figure.or_else(|| Some(spelled_number(number.word)? as f64))
}

/// What can be had, or is offered, does not rule out something else that can.
fn is_offered(word: Word) -> bool {
    word.before().any(|word| word.is("can may offer offers support supports"))
        && !word.before().any(|word| word.word == "only" || word.has(NEGATION))
}

/// The frequency or the time of day that starts at `first`, and its dimension.
#[inline]
pub fn schedule(first: Word) -> Option<(Quantity, &'static str)> {
    if !first.has(ADVERB | QUANTIFIER | PREPOSITION) {
        return None;
    }
    let ((last, value), dimension) = match first.word {
        "at" => (time_of_day(first.next())?, "clock"),
        _ => (period(first)?, "frequency"),
    };
    let quantity = Quantity { span: first.through(last), value, bound: Bound::Exactly };
    (!is_offered(first)).then_some((quantity, dimension))
}

/// The last word of "weekly" or "every 6 hours", and the seconds from one time to the next.
fn period(first: Word) -> Option<(Word, f64)> {
    let (count, unit) = match first.word {
        "hourly" => (1.0, "hour"),
        "daily" | "nightly" => (1.0, "day"),
        "weekly" => (1.0, "week"),
        "fortnightly" => (2.0, "week"),
        "monthly" => (1.0, "month"),
        "quarterly" => (3.0, "month"),
        "yearly" | "annually" => (1.0, "year"),
        "every" => {
            let count = first.next().has(NUMBER).then(|| value(first.next())).flatten();
            let unit = first.step(1 + isize::from(count.is_some()));
            return Some((unit, count.unwrap_or(1.0) * seconds(unit.word)?));
        }
        _ => return None,
    };
    // "The daily report" is another thing than the weekly one.
    let names_a_kind = first.next().is_content();
    (!names_a_kind).then_some((first, count * seconds(unit)?))
}

/// The last word of "9am", "5:30 pm", "17:00" or "noon", and the minutes since midnight.
fn time_of_day(first: Word) -> Option<(Word, f64)> {
    match first.word {
        "midnight" => return Some((first, 0.0)),
        "noon" | "midday" => return Some((first, 720.0)),
        word if !word.starts_with(|first: char| first.is_ascii_digit()) => return None,
        _ => {}
    }
    let has_minutes = first.next().word == ":";
    let digits = if has_minutes { first.step(2) } else { first };
    let last = if digits.next().is("am pm a.m p.m") { digits.next() } else { digits };
    let text = first.through(last).text().to_ascii_lowercase();
    let figure = text.trim_end_matches(['a', 'p', 'm', '.', ' ']);
    let (hour, minute) = figure.split_once([':', '.']).unwrap_or((figure, "0"));
    let (hour, minute): (f64, f64) = (hour.parse().ok()?, minute.parse().ok()?);
    let hour = match text[figure.len()..].trim_start().chars().next() {
        Some('p') => hour % 12.0 + 12.0,
        Some(_) => hour % 12.0,
        None if has_minutes => hour,
        None => return None,
    };
    Some((last, hour * 60.0 + minute))
}

/// The amount that starts at `first`, with its bound, and its dimension.
pub fn amount(first: Word) -> Option<(Quantity, &'static str)> {
    let number = (0..4).map(|offset| first.step(offset)).find(|word| word.has(NUMBER))?;
    let bound = if number.index == first.index {
        Bound::Exactly
    } else {
        let last = number.previous();
        bound(first.through(if last.is("$ € £") && last.index > first.index {
            last.previous()
        } else {
            last
        }))?
    };
    let value = value(number)?;
    let unit = number.next();
    let scale = unit.has(UNIT | PLURAL).then(|| scale(unit.word)).flatten();
    // The 2 of "tier 2" and the 503 of "retry on 503" name a thing.
    let previous = number.previous();
    let is_status = previous.word == "on" && number.word.len() == 3 && !unit.has(PLURAL);
    let is_name = is_status || previous.word == "#" || previous.is_content() && !previous.is_verb();
    // "Can choose a 12-month plan" names one option of several.
    let is_option = || {
        let is_chosen = number.before().take(4).any(|word| word.is("choose select pick"));
        let is_kind = number.statement.clause.text[number.range().end..].starts_with('-');
        (previous.is("a an") || is_chosen || is_kind) && is_offered(number)
    };
    if bound == Bound::Exactly && ((is_name && !unit.has(UNIT)) || is_option()) {
        return None;
    }
    let (last, dimension, size) =
        scale.map_or((number, "", 1.0), |(name, size)| (unit, name, size));
    Some((Quantity { span: first.through(last), value: value * size, bound }, dimension))
}

fn bound(words: Phrase) -> Option<Bound> {
    let words: Vec<_> = words.words().map(|word| word.word).collect();
    match words[..] {
        ["within" | "under" | "below" | "<" | "≤"]
        | ["at", "most"]
        | ["up" | "limited", "to"]
        | ["less" | "fewer", "than"]
        | ["in", "under"]
        | ["in", "less", "than"]
        | ["max" | "maximum"]
        | ["max" | "maximum", "." | ":" | "of"]
        | ["a", "max" | "maximum", "of"] => Some(Bound::AtMost),
        ["over" | "above" | ">" | "≥" | "exceed" | "exceeds"]
        | ["at", "least"]
        | ["more" | "longer" | "larger" | "greater", "than"]
        | ["for", "at", "least"]
        | ["min" | "minimum"]
        | ["min" | "minimum", "." | ":" | "of"]
        | ["a", "min" | "minimum", "of"] => Some(Bound::AtLeast),
        ["in" | "for" | "exactly"] => Some(Bound::Exactly),
        _ => None,
    }
}
