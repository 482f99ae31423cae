//! Splits a block into sentences, in one pass.

use std::ops::Range;

use super::inline::Inline;
use super::words::{
    abbreviates, abbreviates_mid_sentence, first_word, is_closer, last_word, opens_sentence,
    takes_letter,
};

const STOPS: [char; 3] = ['.', '!', '?'];
/// Chinese, Japanese, Devanagari and Arabic stops, which need no space after them.
const UNSPACED_STOPS: [char; 5] = ['。', '！', '？', '।', '؟'];

/// The sentences of `part`, which neither starts nor ends with a space.
pub fn split(inline: &Inline, part: Range<usize>) -> Vec<Range<usize>> {
    let text = &inline.text[..part.end];
    let is_stop = |character| STOPS.contains(&character) || UNSPACED_STOPS.contains(&character);
    let mut sentences = Vec::new();
    let (mut start, mut cursor) = (part.start, part.start);
    while let Some(distance) = text[cursor..].find(is_stop) {
        let stop = cursor + distance;
        let rest =
            text[stop..].trim_start_matches(|character| is_stop(character) || is_closer(character));
        let rest = after_note_mark(rest).unwrap_or(rest);
        cursor = text.len() - rest.len();
        let following = rest.trim_start();
        let next = text.len() - following.len();
        if following.is_empty() || inline.is_masked(stop) {
            continue;
        }
        let is_boundary = text[stop..].starts_with(UNSPACED_STOPS)
            || (next > cursor
                && ends_here(
                    &text[start..stop],
                    text[stop..cursor].split(['[', '^']).next().unwrap_or_default(),
                    following,
                    inline.is_masked(next),
                ));
        if is_boundary {
            sentences.push(start..cursor);
            start = next;
        }
    }
    sentences.push(start..text.len());
    sentences
}

/// What follows a footnote's `[2]` or `^2`.
fn after_note_mark(text: &str) -> Option<&str> {
    let number = text.strip_prefix(['[', '^'])?;
    let rest = number.trim_start_matches(|character: char| character.is_ascii_digit());
    (rest.len() < number.len()).then(|| rest.strip_prefix(']').unwrap_or(rest))
}

fn ends_here(sentence: &str, stop: &str, following: &str, code_follows: bool) -> bool {
    let next_word = first_word(following);
    let goes_on = !code_follows
        && next_word.starts_with(char::is_lowercase)
        && !next_word.contains(char::is_uppercase);
    if stop != "." {
        return !goes_on;
    }
    let token = last_word(sentence);
    let word = token.trim_start_matches(|character: char| !character.is_alphanumeric());
    let is_letter = word.len() == 1 && word.starts_with(char::is_alphabetic);
    let is_label = token.len() == sentence.len()
        && (is_letter || word.ends_with(|c: char| c.is_ascii_digit()));
    if is_label || abbreviates_mid_sentence(word) {
        return false;
    }
    if abbreviates(word) {
        return next_word.starts_with(char::is_uppercase);
    }
    if is_letter {
        let before = last_word(sentence[..sentence.len() - token.len()].trim_end());
        let is_unit = before.ends_with(|character: char| character.is_ascii_digit());
        return opens_sentence(next_word) || (!goes_on && (is_unit || takes_letter(before)));
    }
    if word.contains('.')
        && word.split('.').all(|part| part.len() == 1 && part.starts_with(char::is_alphabetic))
    {
        return opens_sentence(next_word) || is_subject(following);
    }
    // Some people never type a capital, but a short word before a small letter is an abbreviation.
    !goes_on || (word.len() > 3 && word.chars().all(char::is_alphabetic))
}

/// Tells "5 p.m. Refunds must…" from "5 p.m. Monday".
fn is_subject(text: &str) -> bool {
    let verb = text.split(' ').nth(1).unwrap_or_default();
    text.starts_with(char::is_uppercase)
        && ["are", "can", "is", "may", "must", "shall", "should", "will"].contains(&verb)
}
