//! Splits a statement into what it is about and what it says of that: yes or no, how many, how much.

use super::prose::lexicon::*;
use super::prose::{Phrase, Statement, Word};

/// Each pair is one topic word, and the second denies it.
const OPPOSITES: &[(&str, &str)] = &[
    ("enable enables enabled", "disable disables disabled"),
    (
        "allow allows allowed permit permits permitted",
        "deny denies denied forbid forbids forbidden prohibited",
    ),
    ("accept accepts accepted", "reject rejects rejected"),
    ("include includes included", "exclude excludes excluded"),
    ("show shows shown visible", "hide hides hidden"),
    ("required mandatory", "optional"),
];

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

const NUMBER_WORDS: &str = "zero one two three four five six seven eight nine ten eleven twelve";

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

#[derive(PartialEq, Eq, Hash)]
pub enum Part {
    Stem(u32),
    /// An index into [`OPPOSITES`].
    Opposite(usize),
    Quantity(&'static str),
}

#[derive(Default)]
pub struct Claim<'a> {
    pub quantities: Vec<Quantity<'a>>,
    /// The word that makes the statement a denial.
    pub denial: Option<Word<'a>>,
    /// "All", "every" or "always".
    pub universal: Option<Word<'a>>,
    /// "Some" or "most".
    pub partial: Option<Word<'a>>,
}

/// Two statements can contradict each other when their topics are equal.
pub fn analyse<'a>(statement: &'a Statement<'a>) -> (Vec<Part>, Claim<'a>) {
    let (mut topic, mut claim) = (Vec::with_capacity(statement.tokens.len()), Claim::default());
    let (mut in_condition, mut resume) = (false, 0);
    let has_number = statement.has(NUMBER);
    for word in statement.words() {
        if word.index < resume {
            continue;
        }
        if has_number && let Some((quantity, dimension)) = quantity(word) {
            resume = quantity.span.last.index + 1;
            topic.push(Part::Quantity(dimension));
            claim.quantities.push(quantity);
            continue;
        }
        if word.has(SUBORDINATOR) {
            in_condition = !word.is("after before");
        } else if matches!(word.word, "," | "then" | "shall" | "must" | "should") {
            in_condition = false;
        }
        // A denial in a condition picks out another case, so it belongs to the topic.
        if in_condition && word.has(NEGATION) {
            topic.push(Part::Stem(word.stem));
        } else if word.has(NEGATION) || word.word == "none" {
            claim.deny(word);
        } else if word.has(QUANTIFIER | ADVERB) && word.is("all every each any always") {
            claim.universal = Some(word);
        } else if word.has(QUANTIFIER | ADVERB) && word.is("some most several sometimes") {
            claim.partial = Some(word);
        } else if let Some((pair, denies)) = opposite(word).filter(|_| !in_condition) {
            topic.push(Part::Opposite(pair));
            if denies {
                claim.deny(word);
            }
        } else if !is_filler(word) {
            topic.push(Part::Stem(word.stem));
        }
    }
    claim.fold_denial_into_bound();
    (topic, claim)
}

impl<'a> Claim<'a> {
    fn deny(&mut self, word: Word<'a>) {
        self.denial = self.denial.xor(Some(word));
    }

    /// "Must not take more than 2 s" is "at most 2 s".
    fn fold_denial_into_bound(&mut self) {
        if let [quantity] = &mut self.quantities[..]
            && quantity.bound != Bound::Exactly
            && self.denial.is_some_and(|denial| denial.index < quantity.span.first.index)
            && quantity.span.first.is("more less fewer longer larger greater exceed exceeds")
        {
            self.denial = None;
            quantity.bound =
                if quantity.bound == Bound::AtLeast { Bound::AtMost } else { Bound::AtLeast };
        }
    }
}

fn is_filler(word: Word) -> bool {
    word.has(MODAL | BE | AUXILIARY)
        || matches!(word.word, "a" | "an" | "the" | "able" | "." | "," | ";" | ":" | "!" | "then")
        || (word.word == "to" && word.previous().is("able allowed permitted"))
        || grants(word)
        || (word.word == "long" && word.previous().has(UNIT))
}

/// "Is allowed to" is "can".
fn grants(word: Word) -> bool {
    word.next().word == "to" && word.is("allowed permitted")
}

fn opposite(word: Word) -> Option<(usize, bool)> {
    // Before a noun it picks out a kind, as in "hidden files".
    let is_predicate = word.has(VERB | VERB_S | PARTICIPLE | ADJECTIVE)
        && (word.governor().has(BE | MODAL) || word.has(VERB_S));
    if !is_predicate || grants(word) {
        return None;
    }
    let mut pairs = OPPOSITES.iter().enumerate();
    pairs.find_map(|(pair, (yes, no))| (word.is(yes) || word.is(no)).then(|| (pair, word.is(no))))
}

/// The quantity that starts at `first`, with its bound, and its dimension.
fn quantity(first: Word) -> Option<(Quantity, &'static str)> {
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
    let value = match NUMBER_WORDS.split(' ').position(|word| word == number.word) {
        Some(value) => value as f64,
        None => number.word.replace(',', "").parse().ok()?,
    };
    let unit = number.next();
    let scale = SCALES.iter().find(|(units, ..)| unit.has(UNIT | PLURAL) && unit.is(units));
    // The 2 of "tier 2" names a thing.
    let previous = number.previous();
    let is_name = previous.word == "#" || previous.is_content() && !previous.is_verb();
    if bound == Bound::Exactly && is_name && !unit.has(UNIT) {
        return None;
    }
    let (last, dimension, size) =
        scale.map_or((number, "", 1.0), |&(_, name, size)| (unit, name, size));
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
        | ["a", "maximum", "of"] => Some(Bound::AtMost),
        ["over" | "above" | ">" | "≥" | "exceed" | "exceeds"]
        | ["at", "least"]
        | ["more" | "longer" | "larger" | "greater", "than"]
        | ["for", "at", "least"]
        | ["a", "minimum", "of"] => Some(Bound::AtLeast),
        ["in" | "for" | "exactly"] => Some(Bound::Exactly),
        _ => None,
    }
}
