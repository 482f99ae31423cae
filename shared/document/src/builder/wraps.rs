//! Tells a line that was wrapped to fit from a line that ends a statement.

use std::ops::Range;

use super::inline::Inline;
use super::words::{ends_sentence, first_word, needs_more, opens_sentence};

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
    for (index, start) in starts().enumerate() {
        let end = start + lines[index].len();
        match statements.last_mut() {
            Some(open) if continues(lines[index - 1], lines[index], widest, one_per_line) => {
                open.end = end
            }
            _ => statements.push(start..end),
        }
    }
    statements
}

fn is_unpunctuated_list(lines: &[&str]) -> bool {
    let starts_small = |line: &&str| line.starts_with(char::is_lowercase);
    lines.last().is_some_and(|last| !ends_sentence(last) && !last.ends_with([':', '：']))
        && (lines.iter().all(starts_small) || !lines.iter().any(starts_small))
}

fn continues(line: &str, next: &str, widest: usize, one_per_line: bool) -> bool {
    let word = first_word(next);
    let is_labelled = starts_with_label(next);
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
fn starts_with_label(line: &str) -> bool {
    let mut words = line.split(' ');
    let (first, second) = (words.next().unwrap_or_default(), words.next().unwrap_or_default());
    let name = first.trim_matches(['(', ')', '[', ']', ':', '.']);
    let is_numbered = name.ends_with(|character: char| character.is_ascii_digit());
    let is_id =
        is_numbered && name.starts_with(char::is_uppercase) && !name.contains(char::is_lowercase);
    let is_outline =
        is_numbered && name.contains('.') && second.chars().nth(1).is_some_and(char::is_lowercase);
    let is_lettered = first.ends_with(')') && name.len() == 1;
    let is_field =
        first.starts_with(char::is_uppercase) && (first.ends_with(':') || second.ends_with(':'));
    is_lettered
        || is_field
        || (is_id && !second.starts_with(char::is_lowercase))
        || (is_outline && second.starts_with(char::is_uppercase))
}
