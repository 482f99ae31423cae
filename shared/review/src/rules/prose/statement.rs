//! One sentence as the rules see it, and cursors for looking around a word in it.

use std::ops::{Deref, Range};

use reqreview_document::Clause;

use super::force::Force;
use super::lexicon::*;
use super::tokens::Token;

/// How far a rule looks from a word, in tokens. It keeps the work linear in an endless sentence.
const REACH: usize = 48;

/// What a cursor finds past either end of its statement.
static EDGE: Token = Token { word: "", start: 0, id: u32::MAX, stem: u32::MAX, class: PUNCTUATION };

/// A clause, or one sentence of a table cell, without a leading label such as "FR-1:".
pub struct Statement<'a> {
    pub clause: &'a Clause,
    /// Never empty.
    pub tokens: Vec<Token<'a>>,
    pub force: Force,
}

impl<'a> Statement<'a> {
    pub fn is_requirement(&self) -> bool {
        self.force >= Force::Implied
    }

    pub fn first(&'a self) -> Word<'a> {
        Word { statement: self, index: 0 }
    }

    pub fn words(&'a self) -> impl DoubleEndedIterator<Item = Word<'a>> + Clone {
        (0..self.tokens.len()).map(|index| Word { statement: self, index })
    }

    pub fn has(&self, class: Class) -> bool {
        self.tokens.iter().any(|token| token.has(class))
    }

    pub fn whole(&'a self) -> Phrase<'a> {
        self.first().through(self.first().step(self.tokens.len() as isize - 1))
    }
}

/// A position in a statement. Past either end it reads as an empty punctuation mark.
#[derive(Clone, Copy)]
pub struct Word<'a> {
    pub statement: &'a Statement<'a>,
    pub index: usize,
}

impl<'a> Deref for Word<'a> {
    type Target = Token<'a>;

    fn deref(&self) -> &Token<'a> {
        self.statement.tokens.get(self.index).unwrap_or(&EDGE)
    }
}

impl<'a> Word<'a> {
    pub fn step(self, by: isize) -> Self {
        Self { index: self.index.wrapping_add_signed(by), ..self }
    }

    pub fn next(self) -> Self {
        self.step(1)
    }

    pub fn previous(self) -> Self {
        self.step(-1)
    }

    pub fn is_edge(self) -> bool {
        self.word.is_empty()
    }

    /// The words that follow, within reach.
    pub fn after(self) -> impl Iterator<Item = Self> + Clone {
        self.walk(1)
    }

    /// The words that precede, nearest first, within reach.
    pub fn before(self) -> impl Iterator<Item = Self> + Clone {
        self.walk(-1)
    }

    fn walk(self, direction: isize) -> impl Iterator<Item = Self> + Clone {
        (1..=REACH as isize)
            .map(move |distance| self.step(distance * direction))
            .take_while(|word| !word.is_edge())
    }

    /// The nearest earlier word that is no adverb or negation: "must" in "must not also send".
    pub fn governor(self) -> Self {
        let mut earlier = self.before();
        earlier
            .find(|word| !word.has(ADVERB | NEGATION) || word.has(MODAL | BE | AUXILIARY))
            .unwrap_or(self.statement.first().previous())
    }

    /// As the author wrote it.
    pub fn text(self) -> &'a str {
        &self.statement.clause.text[self.range()]
    }

    pub fn through(self, last: Self) -> Phrase<'a> {
        Phrase { first: self, last }
    }

    pub fn alone(self) -> Phrase<'a> {
        self.through(self)
    }

    /// Whether the space-separated `words` start here.
    pub fn starts(self, words: &str) -> bool {
        words.split(' ').zip(0..).all(|(word, offset)| self.step(offset).word == word)
    }

    /// A noun, verb or adjective.
    pub fn is_content(self) -> bool {
        !self.has(FUNCTION_WORD | ADVERB | PUNCTUATION | NUMBER)
    }

    /// A figure that measures something, unlike the 3 of "chapter 3" or the "one" of "one of".
    pub fn is_quantity(self) -> bool {
        let previous = self.previous();
        self.has(NUMBER)
            && (self.next().has(UNIT)
                || self.next().is("business working calendar")
                || previous.is("< > = ≤ ≥ $ € £ than least most within under over above below")
                || (self.word != "one" && self.next().has(PLURAL) && !self.next().has(VERB_S)))
    }
}

/// Consecutive words of one statement.
#[derive(Clone, Copy)]
pub struct Phrase<'a> {
    pub first: Word<'a>,
    pub last: Word<'a>,
}

impl<'a> Phrase<'a> {
    pub fn statement(self) -> &'a Statement<'a> {
        self.first.statement
    }

    pub fn range(self) -> Range<usize> {
        self.first.range().start..self.last.range().end
    }

    pub fn text(self) -> &'a str {
        &self.statement().clause.text[self.range()]
    }

    pub fn words(self) -> impl DoubleEndedIterator<Item = Word<'a>> + Clone {
        (self.first.index..=self.last.index).map(move |index| Word { index, ..self.first })
    }

    pub fn previous(self) -> Word<'a> {
        self.first.previous()
    }

    pub fn next(self) -> Word<'a> {
        self.last.next()
    }

    /// Whether a figure close by says what the phrase means, as in "fast (under 200 ms)".
    pub fn is_measured(self) -> bool {
        let same_point = |word: &Word| !word.has(CONJUNCTION) && !word.is("; if when unless while");
        let mut after = self.last.after().take(10).take_while(same_point);
        let restated = |word: Word| {
            let mut between = word.before().take_while(|earlier| earlier.index > self.last.index);
            (word.index <= self.last.index + 2 && word.next().has(UNIT))
                || between.any(|earlier| {
                    earlier.is("( : — – - < > ≤ ≥ i.e within under over than least most every of")
                        || earlier.is("below above up meaning means in after exceeding")
                        || (earlier.starts(", with") && word.next().has(UNIT))
                })
        };
        after.any(|word| word.is_quantity() && restated(word))
            || self.first.before().take(3).take_while(same_point).any(Word::is_quantity)
    }

    /// A capital in mid-sentence marks a name or a value: "Fast Checkout", "priority High".
    pub fn is_name(self) -> bool {
        let opens = self.first.index == 0 || self.previous().is(": - – — |");
        let is_shouted = self.first.has(ALL_CAPITALS) && self.previous().has(ALL_CAPITALS);
        self.first.has(CAPITALISED)
            && !is_shouted
            && (!opens || (self.next().has(CAPITALISED) && !self.next().has(ALL_CAPITALS)))
    }

    /// Whether the sentence goes on to say where the phrase is settled.
    pub fn is_referred(self) -> bool {
        self.last.after().take(20).any(|word| {
            word.is("see according accordance per")
                && (word.word != "per" || word.previous().word == "as")
                || word.is("defined specified listed described stated given")
                    && word.next().is("in by below above")
        })
    }
}
