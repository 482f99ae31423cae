//! Splits a statement into what it is about and what it says of that: yes or no, how many, how much.

use std::sync::LazyLock;

use foldhash::HashMap;

use super::prose::lexicon::*;
use super::prose::{Statement, Word};
use super::quantity::{Bound, Quantity, amount, schedule};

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

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Part {
    Stem(u32),
    /// An index into [`OPPOSITES`].
    Opposite(usize),
    Quantity(&'static str),
}

#[derive(Default)]
pub struct Claim<'a> {
    pub quantities: Vec<Quantity<'a>>,
    /// Whether a figure picks out cases, as in "if it is above 8" and "files over 10 MB".
    pub selects: bool,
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
        let figure = schedule(word).or_else(|| has_number.then(|| amount(word))?);
        if let Some((quantity, dimension)) = figure {
            resume = quantity.span.last.index + 1;
            topic.push(Part::Quantity(dimension));
            claim.selects |= in_condition || qualifies_noun(&quantity);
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
        } else if matches!(word.word, "all" | "every" | "each" | "any" | "always") {
            claim.universal = Some(word);
        } else if word.has(QUANTIFIER | ADVERB)
            && matches!(word.word, "some" | "most" | "several" | "sometimes")
        {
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
    /// What a statement says does happen, less when: "tokens expire" of "tokens expire after 1 h".
    pub fn event<'t>(&self, topic: &'t [Part]) -> Option<&'t [Part]> {
        let ([quantity], None) = (&self.quantities[..], self.denial.or(self.partial)) else {
            return None;
        };
        let [event @ .., Part::Quantity("time" | "frequency" | "clock")] = topic else {
            return None;
        };
        event.get(..event.len().checked_sub(usize::from(quantity.span.previous().word == "after"))?)
    }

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

fn qualifies_noun(quantity: &Quantity) -> bool {
    let previous = quantity.span.previous();
    quantity.span.first.is("over under above below more less fewer longer larger greater")
        && (previous.is_head_noun() || (previous.index == 0 && previous.has(PLURAL)))
        && !previous.step(-2).is("keep keeps")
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
    static WORDS: LazyLock<HashMap<&str, (usize, bool)>> = LazyLock::new(|| {
        let sides = OPPOSITES.iter().enumerate();
        let sides = sides.flat_map(|(pair, (yes, no))| [(yes, (pair, false)), (no, (pair, true))]);
        sides.flat_map(|(words, side)| words.split(' ').map(move |word| (word, side))).collect()
    });
    WORDS.get(word.word).copied()
}
