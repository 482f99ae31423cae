//! The parts of a user story: "As a ROLE, I want MEANS, so that ENDS".

use super::prose::lexicon::*;
use super::prose::{Phrase, Prose, Statement, Word};

const WISHING: &str = "want need like";

#[derive(Clone, Copy)]
pub struct Story<'a> {
    pub statement: &'a Statement<'a>,
    pub role: Option<Phrase<'a>>,
    /// "I want", "I need", "I can" and the like.
    pub wish: Option<Phrase<'a>>,
    pub means: Option<Phrase<'a>>,
}

pub fn stories<'a>(prose: &'a Prose<'a>) -> impl Iterator<Item = Story<'a>> {
    prose.requirements().filter_map(Story::of)
}

impl<'a> Story<'a> {
    pub fn of(statement: &'a Statement<'a>) -> Option<Self> {
        let first = statement.first();
        let start = match first.word {
            "as" => Some(first),
            "i" | "i'd" | "i’d" => None,
            "in" if first.starts("in order to") => first.after().find(|w| w.word == "as"),
            _ => return None,
        };
        if start.is_some_and(|start| !opens_role(start)) {
            return None;
        }
        let words = statement.words().take_while(|&word| !opens_ends(word) || word.index == 0);
        // In "when I pay, I want a receipt" the first "I" belongs to a condition.
        let mut wishes = words.filter_map(wish);
        let wish = wishes.clone().find(|wish| wish.last.is(WISHING)).or_else(|| wishes.next());
        let role = start.and_then(|start| {
            let is_role = |word: &Word| match wish {
                Some(wish) => word.index < wish.first.index,
                None => word.word != "," && !opens_ends(*word),
            };
            let role = start.after().take_while(is_role);
            span(role.filter(|word| !word.has(PUNCTUATION | DETERMINER)))
        });
        let means = wish.and_then(|wish| {
            let rest = statement.words().skip(wish.last.index + 1);
            let means = rest.take_while(|&word| !opens_ends(word));
            span(means.skip_while(|word| word.is("to be able"))).and_then(without_closing_marks)
        });
        let is_story = match (start, wish) {
            (Some(_), Some(_)) => true,
            (None, Some(wish)) => wish.first.index == 0 && wish.last.is(WISHING),
            (Some(_), None) => role.is_some_and(|role| {
                let next = if role.next().word == "," { role.next().next() } else { role.next() };
                role.last.has(PERSON) || (next.starts("so that") && next.step(2).is("i we my our"))
            }),
            (None, None) => false,
        };
        is_story.then_some(Self { statement, role, wish, means })
    }
}

fn span<'a>(mut words: impl Iterator<Item = Word<'a>>) -> Option<Phrase<'a>> {
    let first = words.next()?;
    Some(first.through(words.last().unwrap_or(first)))
}

fn without_closing_marks(phrase: Phrase) -> Option<Phrase> {
    Some(phrase.first.through(phrase.words().rfind(|word| !word.is(". , ; ! …"))?))
}

/// Not "as soon as" or "as a result".
fn opens_role(start: Word) -> bool {
    let noun = if start.next().has(DETERMINER) { start.step(2) } else { start.next() };
    !noun.has(PARTICIPLE) && !noun.is(
        "soon long far of part well per we you it result rule consequence fallback minimum first \
         next example alternative workaround reminder",
    ) || noun.next().is_content()
}

fn wish(subject: Word) -> Option<Phrase> {
    if !subject.has(PRONOUN) || !subject.is("i we i'd i’d i'm i’m") {
        return None;
    }
    let verb =
        subject.after().find(|word| !word.has(ADVERB) && !word.is("would do don't don’t not"))?;
    Some(subject.through(verb))
}

#[inline]
fn opens_ends(word: Word) -> bool {
    match word.word {
        "so" => !word.next().is("on far") && word.previous().word != "do",
        "because" => true,
        "in" => word.starts("in order to"),
        _ => false,
    }
}
