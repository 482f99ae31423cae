//! Mends a sentence that its author broke over hard lines or paragraphs.

use super::words::{ends_sentence, first_word, is_among, last_word, needs_more};
use super::wraps::starts_with_label;
use crate::{Clause, ClauseKind};

/// In bytes, before its last part.
const LONGEST_STORY: usize = 1_000;

/// Whether `next`, which opens a block, is the rest of the clause before it.
pub fn continues(open: &Clause, next: &Clause, may_be_title: bool) -> bool {
    let is_unfinished = !ends_sentence(&open.text) && !open.text.ends_with([':', '：', ';']);
    let stand_together =
        (open.kind, open.quoted, open.lead_in) == (next.kind, next.quoted, next.lead_in);
    let is_code = next.masked.first().is_some_and(|range| range.start == 0);
    is_unfinished
        && stand_together
        && !is_code
        && (continues_story(&open.text, &next.text)
            || (open.kind == ClauseKind::Sentence
                && !may_be_title
                && continues_sentence(&open.text, &next.text)))
}

/// Templates give "As a", "I want" and "So that" a line or a bullet each.
fn continues_story(open: &str, next: &str) -> bool {
    let opens = |text: &str, starts: &[&str]| {
        let is_start =
            |start: &&str| text.get(..start.len()).is_some_and(|it| it.eq_ignore_ascii_case(start));
        starts.iter().any(is_start)
    };
    if open.len() > LONGEST_STORY || !opens(open, &["as a ", "as an ", "as the "]) {
        return false;
    }
    let story = open.to_lowercase();
    let is_only_role = !story.contains(" i ") && !story.contains(", ");
    let wishes = opens(next, &["i want", "i need", "i can ", "i would", "i'd ", "i’d "]);
    ((wishes && is_only_role) || opens(next, &["so that"])) && !story.contains("so that")
}

/// People leave out full stops and capitals, so it takes a line that cannot end where it does.
fn continues_sentence(open: &str, next: &str) -> bool {
    const MODALS: &[&str] = &["can", "cannot", "may", "must", "shall", "should", "will"];
    let word = first_word(next).trim_end_matches([',', '.']);
    let is_small = word.chars().all(char::is_lowercase);
    let is_figure = first_word(next).chars().all(char::is_numeric);
    let has_own_verb = next.split(' ').enumerate().any(|(position, word)| {
        is_among(word, MODALS) || (position < 4 && is_among(word, &["is", "are"]))
    });
    let awaits_unit = open.ends_with(char::is_numeric) && is_small && ends_sentence(next);
    last_word(open).len() < open.len()
        && !(has_own_verb || starts_with_label(next))
        && (awaits_unit || (needs_more(open) && (is_small || is_figure)))
}

pub fn join(open: &mut Clause, next: &Clause) {
    open.breaks.push(open.text.len());
    open.text.push(' ');
    let offset = open.text.len();
    open.text.push_str(&next.text);
    open.masked.extend(next.masked.iter().map(|range| range.start + offset..range.end + offset));
}
