//! Tells a line that was wrapped to fit from a line that ends a statement.

use std::ops::Range;

use super::inline::Inline;
use super::titles::{is_plainly_a_title, is_title_shaped};
use super::words::{
    after_bullet, ends_sentence, first_word, is_lettered, needs_more, opens_sentence,
};

/// The runs of lines that belong together.
pub fn statements(inline: &Inline, in_list: bool) -> Vec<Range<usize>> {
    let starts = || std::iter::once(0).chain(inline.wraps.iter().copied());
    let ends = inline.wraps.iter().copied().chain([inline.text.len()]);
    let lines: Vec<&str> =
        starts().zip(ends).map(|(start, end)| inline.text[start..end].trim_end()).collect();
    let widest = lines.iter().map(|line| line.len()).max().unwrap_or_default();
    // List items often go without a full stop, wrapped or not.
    let one_per_line = !in_list && is_unpunctuated_list(&lines);

    let mut statements: Vec<Range<usize>> = Vec::new();
    let mut after_title = false;
    for (index, start) in starts().enumerate() {
        let end = start + lines[index].len();
        let is_title = !in_list
            && (index == 0 || after_title || ends_sentence(lines[index - 1]))
            && lines.len() > 1
            && is_title(&lines[index..], inline.is_bold(&(start..end)), widest);
        // A dash at the start of a wrapped line is as likely to be punctuation.
        let is_bulleted = after_bullet(lines[index]).is_some()
            && !lines[index].starts_with(['-', '*', '+', '–', '·']);
        let is_apart = std::mem::replace(&mut after_title, is_title) || is_title || is_bulleted;
        match statements.last_mut() {
            Some(open)
                if !is_apart && continues(lines[index - 1], lines[index], widest, one_per_line) =>
            {
                open.end = end
            }
            _ => statements.push(start..end),
        }
    }
    statements
}

/// Whether the first of `lines` is a title, and not the start of a sentence that wraps.
fn is_title(lines: &[&str], is_bold: bool, widest: usize) -> bool {
    let (line, next) = (lines[0], lines.get(1).copied().unwrap_or_default());
    let ends_early = || {
        line.split(' ').count() <= 2
            && next.starts_with(char::is_uppercase)
            && line.len() + first_word(next).len() < widest
    };
    is_title_shaped(line)
        && !next.starts_with(char::is_lowercase)
        && (is_bold || (!line.ends_with(':') && (is_plainly_a_title(line) || ends_early())))
}

fn is_unpunctuated_list(lines: &[&str]) -> bool {
    let starts_small = |line: &&str| line.starts_with(char::is_lowercase);
    lines.last().is_some_and(|last| !ends_sentence(last) && !last.ends_with([':', '：']))
        && (lines.iter().all(starts_small) || !lines.iter().any(starts_small))
}

fn continues(line: &str, next: &str, widest: usize, one_per_line: bool) -> bool {
    let word = first_word(next);
    let is_unit = is_lettered(word) && line.ends_with(|last: char| last.is_ascii_digit());
    let is_labelled = starts_with_label(next) && !is_unit;
    if is_labelled && starts_with_label(line) {
        return false;
    }
    let continues_story = ["I want", "I need", "I can", "So that", "so that"]
        .iter()
        .any(|start| next.starts_with(start));
    if !ends_sentence(line) && (continues_story || (needs_more(line) && !opens_sentence(word))) {
        return true;
    }
    if one_per_line || is_labelled {
        return false;
    }
    if ends_sentence(line) || line.ends_with(':') || !next.starts_with(char::is_uppercase) {
        return true;
    }
    let had_room = (line.len() + word.len()) * 2 < widest;
    !(had_room || opens_sentence(word) || word == first_word(line))
}

/// `REQ-12 The…`, `3.1 Users…`, `(a) …` or `Owner: …`.
pub fn starts_with_label(line: &str) -> bool {
    let mut words = line.split(' ');
    let (first, second) = (words.next().unwrap_or_default(), words.next().unwrap_or_default());
    let name = first.trim_matches(['(', ')', '[', ']', ':', '.']);
    let is_numbered = name.ends_with(|character: char| character.is_ascii_digit());
    let is_id =
        is_numbered && name.starts_with(char::is_uppercase) && !name.contains(char::is_lowercase);
    let is_outline =
        is_numbered && name.contains('.') && second.chars().nth(1).is_some_and(char::is_lowercase);
    let is_bracketed = first.ends_with(')') && name.len() == 1;
    let is_field =
        first.starts_with(char::is_uppercase) && (first.ends_with(':') || second.ends_with(':'));
    is_bracketed
        || is_lettered(first)
        || is_field
        || (is_id && !second.starts_with(char::is_lowercase))
        || (is_outline && second.starts_with(char::is_uppercase))
}
