//! Splits text into words, numbers and marks, and looks each distinct word up once.

use std::ops::Range;

use foldhash::HashMap;

use super::lexicon::{self, ALL_CAPITALS, CAPITALISED, Class, MASKED, QUOTED};

/// The longest quotation, in tokens, that is taken for a label or a message.
const LONGEST_LITERAL: usize = 16;

#[derive(Debug, Clone, Copy)]
pub struct Token<'a> {
    /// In lower case.
    pub word: &'a str,
    /// The byte offset in the clause.
    pub start: u32,
    /// Equal for equal words, and below [`Vocabulary::len`].
    pub id: u32,
    /// Equal for the inflections of one word, and below [`Vocabulary::len`].
    pub stem: u32,
    pub class: Class,
}

impl Token<'_> {
    pub fn has(&self, class: Class) -> bool {
        self.class & class != 0
    }

    /// Whether this is one of the space-separated `words`.
    pub fn is(&self, words: &str) -> bool {
        let own = self.word.as_bytes();
        // Comparing first letters spares most words a call to compare the rest.
        words
            .as_bytes()
            .split(|&byte| byte == b' ')
            .any(|word| word.first() == own.first() && word == own)
    }

    pub fn range(&self) -> Range<usize> {
        self.start as usize..self.start as usize + self.word.len()
    }
}

#[derive(Default)]
pub struct Vocabulary<'a> {
    words: HashMap<&'a str, Token<'a>>,
    stems: HashMap<&'a str, u32>,
}

impl<'a> Vocabulary<'a> {
    pub fn len(&self) -> usize {
        self.words.len()
    }

    pub fn id(&self, word: &str) -> Option<u32> {
        self.words.get(word).map(|token| token.id)
    }

    /// `lower` is `text` in ASCII lower case, so the two share their offsets.
    pub fn tokenise(
        &mut self,
        text: &str,
        lower: &'a str,
        masked: &[Range<usize>],
    ) -> Vec<Token<'a>> {
        let mut tokens = Vec::with_capacity(text.len() / 5 + 1);
        let mut position = 0;
        for mask in masked.iter().map(Some).chain([None]) {
            let end = mask.map_or(text.len(), |mask| mask.start);
            for range in split(lower.get(position..end).unwrap_or_default()) {
                let range = position + range.start..position + range.end;
                let mut token = self.token(&lower[range.clone()], range.start);
                token.class |= letter_case(&text[range]);
                tokens.push(token);
            }
            if let Some(mask) = mask.filter(|mask| mask.start >= position)
                && let Some(word) = lower.get(mask.clone())
            {
                tokens.push(Token { class: MASKED, ..self.token(word, mask.start) });
                position = mask.end;
            } else {
                position = position.max(end);
            }
        }
        mark_quotations(&mut tokens);
        tokens
    }

    fn token(&mut self, word: &'a str, start: usize) -> Token<'a> {
        let id = self.words.len() as u32;
        let known = self.words.entry(word).or_insert_with(|| {
            let next_stem = self.stems.len() as u32;
            let stem = *self.stems.entry(lexicon::stem(word)).or_insert(next_stem);
            Token { word, start: 0, id, stem, class: lexicon::classify(word) }
        });
        Token { start: start as u32, ..*known }
    }
}

fn letter_case(word: &str) -> Class {
    match word.as_bytes() {
        [first, ..] if !first.is_ascii_uppercase() => 0,
        [_, rest @ ..] if !rest.is_empty() && !rest.iter().any(u8::is_ascii_lowercase) => {
            CAPITALISED | ALL_CAPITALS
        }
        _ => CAPITALISED,
    }
}

/// The tokens of a text in lower case. "fast-forward", "e.g" and "1,000" are one each; "200ms" and
/// "30-day" are two.
pub fn split(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut position = 0;
    std::iter::from_fn(move || {
        let rest = text[position..].trim_start();
        let start = text.len() - rest.len();
        let first = rest.chars().next()?;
        let mut length = if first.is_alphanumeric() { word_length(rest) } else { first.len_utf8() };
        position = start + length;
        if first.is_ascii_digit()
            && let Some(letters) = rest[..length].find(char::is_alphabetic)
            && lexicon::is_unit(&rest[letters..length])
        {
            position = start + letters;
            length = rest[..letters].trim_end_matches('-').len();
        }
        Some(start..start + length)
    })
}

fn word_length(text: &str) -> usize {
    let mut characters = text.char_indices().peekable();
    let mut previous = ' ';
    while let Some((offset, character)) = characters.next() {
        if !character.is_alphanumeric() {
            let next = characters.peek().map_or(' ', |&(_, next)| next);
            let joins = match character {
                '-' | '\'' | '’' | '_' | '.' => next.is_alphanumeric(),
                ',' => previous.is_ascii_digit() && next.is_ascii_digit(),
                _ => false,
            };
            if !joins {
                return offset;
            }
        }
        previous = character;
    }
    text.len()
}

fn mark_quotations(tokens: &mut [Token]) {
    let mut opening = None;
    for index in 0..tokens.len() {
        if !matches!(tokens[index].word, "\"" | "“" | "”" | "‘" | "’" | "'") {
            continue;
        }
        let touches_previous =
            index > 0 && tokens[index - 1].range().end == tokens[index].range().start;
        let after_bracket = index > 0 && tokens[index - 1].is("( [");
        match opening.take() {
            Some(first) => {
                let is_whole_clause = first == 0 && index + 2 >= tokens.len();
                if index - first <= LONGEST_LITERAL && !is_whole_clause {
                    tokens[first..=index].iter_mut().for_each(|token| token.class |= QUOTED);
                }
            }
            None if !touches_previous || after_bracket => opening = Some(index),
            None => {}
        }
    }
}
