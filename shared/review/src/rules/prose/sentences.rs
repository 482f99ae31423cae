//! Divides a clause's tokens into sentences, each with the label or column name that it stands under.

use reqreview_document::{Clause, ClauseKind};

use super::lexicon::{CAPITALISED, MASKED, NUMBER, PUNCTUATION};
use super::tokens::Token;

pub struct Sentence<'t, 'a> {
    /// The column's name in a table row.
    pub column: Option<&'a str>,
    /// Such as "Note" in "Note: …".
    pub label: &'t [Token<'a>],
    pub tokens: &'t [Token<'a>],
}

pub fn sentences<'t, 'a>(clause: &Clause, tokens: &'t [Token<'a>]) -> Vec<Sentence<'t, 'a>> {
    if clause.kind != ClauseKind::TableRow {
        return Vec::from_iter(labelled(None, tokens));
    }
    let mut sentences = Vec::new();
    let (mut column, mut start) = (None, 0);
    for (index, token) in tokens.iter().enumerate() {
        let next = tokens.get(index + 1);
        if names_column(tokens, index) {
            let cell = &tokens[start.min(index)..index];
            let without_separator = cell.split_last().map_or(cell, |(_, cell)| cell);
            sentences.extend(labelled(column, without_separator));
            column = Some(token.word);
            start = index + 1;
        } else if token.word == "."
            && next.is_some_and(|next| next.has(CAPITALISED | NUMBER))
            && !tokens[index.saturating_sub(1)].is("e.g i.e vs approx")
        {
            sentences.extend(labelled(column, &tokens[start..=index]));
            start = index + 1;
        }
    }
    sentences.extend(labelled(column, &tokens[start..]));
    sentences
}

fn names_column(tokens: &[Token], index: usize) -> bool {
    let token = tokens[index];
    token.has(MASKED)
        && (index == 0 || tokens[index - 1].word == ";")
        && (token.word.trim_end().ends_with(':')
            || tokens.get(index + 1).is_some_and(|next| next.word == ":"))
}

fn labelled<'t, 'a>(column: Option<&'a str>, tokens: &'t [Token<'a>]) -> Option<Sentence<'t, 'a>> {
    let tokens = without_numbering(tokens);
    let colon = tokens.iter().take(4).position(|token| token.word == ":");
    let (label, rest) = colon.map_or((&[][..], tokens), |at| (&tokens[..at], &tokens[at + 1..]));
    // A label such as "Timeout" is the subject of what follows, so only a story sheds it.
    let is_story = rest.first().is_some_and(|first| first.word == "as");
    let tokens = if is_story { rest } else { tokens };
    // "Actual result: … Expected result: …" on one line is more than its first label says.
    let turns = !label.is_empty()
        && rest.iter().any(|token| token.has(CAPITALISED) && token.word == "expected");
    let label = if turns { &[] } else { label };
    (!tokens.is_empty()).then_some(Sentence { column, label, tokens })
}

/// Drops "1.", "FR-12:", "[R3]" and stray bullets.
fn without_numbering<'t, 'a>(mut tokens: &'t [Token<'a>]) -> &'t [Token<'a>] {
    while let [first, rest @ ..] = tokens {
        let is_closed = rest.first().is_some_and(|next| next.is(": . ) ] - – —"));
        let is_id = !first.has(MASKED)
            && first.word.contains(|character: char| character.is_ascii_digit())
            && (is_closed || (!first.has(NUMBER) && rest.first().is_some_and(is_opening_word)));
        let is_mark = first.has(PUNCTUATION) && first.is(": . ) [ ] - – — * • #");
        if !is_id && !is_mark {
            break;
        }
        tokens = rest;
    }
    tokens
}

fn is_opening_word(token: &Token) -> bool {
    token.has(CAPITALISED)
}
