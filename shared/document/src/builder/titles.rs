//! Headings that are typed and not styled: a bold line, a line in capitals, a section's usual name.

use super::words::{ends_sentence, is_among, last_word, needs_more};
use crate::{Clause, ClauseKind};

/// Below every level that markup can give, so a typed heading never closes a styled one.
pub const TYPED_LEVEL: u8 = 10;

const MOST_WORDS: usize = 6;
const MOST_BYTES: usize = 80;

/// Whether a line names something, and states nothing.
pub fn is_title_shaped(line: &str) -> bool {
    const STATING: &[&str] = &[
        "are", "can", "cannot", "given", "i", "is", "may", "must", "shall", "should", "tbc", "tbd",
        "then", "todo", "when", "will",
    ];
    // These label the next paragraph only.
    const CALLOUTS: &[&str] = &["example", "important", "note", "tip", "warning"];
    if line.len() > MOST_BYTES || ends_sentence(line) {
        return false;
    }
    let title = without_number(line).trim_end_matches(':');
    let is_field = title.split_once(':').is_some_and(|(name, _)| !name.ends_with(char::is_numeric));
    let has_adverb = title.contains(' ') && last_word(title).ends_with("ly");
    title.starts_with(char::is_uppercase)
        && title.split(' ').count() <= MOST_WORDS
        && !(is_field || has_adverb || needs_more(title) || is_among(title, CALLOUTS))
        && !title.split(' ').any(|word| is_among(word, STATING))
}

/// Whether a title is one that needs no bold type to be taken for a heading.
pub fn is_plainly_a_title(title: &str) -> bool {
    let is_word = |word: &str| word.chars().filter(|letter| letter.is_uppercase()).count() > 5;
    names_section(title) || (!title.contains(char::is_lowercase) && title.split(' ').any(is_word))
}

fn names_section(title: &str) -> bool {
    const NAMES: &[&str] = &[
        "assumptions",
        "background",
        "constraints",
        "context",
        "definitions",
        "glossary",
        "goals",
        "introduction",
        "motivation",
        "non-goals",
        "open questions",
        "out of scope",
        "overview",
        "problem",
        "problem statement",
        "purpose",
        "references",
        "scope",
        "steps to reproduce",
        "summary",
        "user stories",
    ];
    is_among(without_number(title), NAMES) || names_requirements(title)
}

fn names_requirements(title: &str) -> bool {
    let title = without_number(title);
    title.split(' ').count() <= 2
        && is_among(last_word(title), &["requirements", "criteria", "behaviour", "behavior"])
}

fn without_number(line: &str) -> &str {
    let is_number = |word: &str| word.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.');
    line.split_once(' ').filter(|(first, _)| is_number(first)).map_or(line, |(_, title)| title)
}

/// Whether the first of `clauses`, which has the shape of a title, heads the others.
pub fn heads(clauses: &[Clause], is_bold: bool, in_plain_section: bool) -> bool {
    let [line, next, ..] = clauses else { return false };
    if let Some(title) = line.text.strip_suffix(':') {
        // Before a list it is that list's lead-in, and before code its caption.
        let introduces = next.lead_in.is_some() || next.kind == ClauseKind::Code;
        return !introduces && (is_bold || names_requirements(title));
    }
    let has_body =
        next.kind != ClauseKind::Sentence || ends_sentence(&next.text) || next.text.ends_with(':');
    is_bold
        || names_section(&line.text)
        || (has_body && (in_plain_section || is_plainly_a_title(&line.text)))
}

/// 1 for "3.2 Refunds".
pub fn outline_depth(line: &str) -> u8 {
    let number = &line[..line.len() - without_number(line).len()];
    number.trim_end_matches(['.', ' ']).matches('.').count() as u8
}
