//! Models write our ids into their prose. An author never sees those, and an edit renumbers them.

use std::collections::HashSet;

use reqreview_document::{ClauseId, Document};

const QUOTED_WORDS: usize = 6;
/// For scripts that put no space between words.
const QUOTED_CHARS: usize = 60;

pub(super) struct Citations<'a> {
    document: &'a Document,
    /// Words that only look like ours, such as an instance type `c5`, in lower case.
    own_words: HashSet<String>,
}

impl<'a> Citations<'a> {
    pub fn new(document: &'a Document) -> Self {
        let words = document.clauses.iter().flat_map(|clause| clause.text.split(ends_word));
        let own_words = words.filter(|word| looks_like_id(word)).map(str::to_ascii_lowercase);
        Self { document, own_words: own_words.collect() }
    }

    /// The text with each clause id replaced by the start of its clause.
    pub fn spell_out(&self, text: &str) -> String {
        self.replace(text, |word| self.quote(word.to_ascii_lowercase().parse().ok()?))
    }

    /// The same for a grader's objection, which also names findings by their labels.
    pub fn spell_out_objection(&self, text: &str, is_label: impl Fn(&str) -> bool) -> String {
        self.spell_out(&self.replace(text, |word| is_label(word).then(|| "a finding".to_owned())))
    }

    fn replace(&self, text: &str, meaning: impl Fn(&str) -> Option<String>) -> String {
        let mut replaced = String::with_capacity(text.len());
        let mut rest = text;
        for piece in text.split_inclusive(ends_word) {
            let word = piece.trim_end_matches(ends_word);
            // As in `c5.large`.
            let goes_on = (rest[word.len()..].strip_prefix('.'))
                .is_some_and(|after| after.starts_with(|c: char| c.is_ascii_alphanumeric()));
            let is_ours = looks_like_id(word)
                && !goes_on
                && !self.own_words.contains(&word.to_ascii_lowercase());
            let meant = is_ours.then(|| meaning(word)).flatten();
            replaced.extend([meant.as_deref().unwrap_or(word), &piece[word.len()..]]);
            rest = &rest[piece.len()..];
        }
        replaced
    }

    fn quote(&self, id: ClauseId) -> Option<String> {
        let text = self.document.clause(id)?.text.trim_end_matches('.');
        let start = text.char_indices().nth(QUOTED_CHARS).map_or(text, |(end, _)| &text[..end]);
        let mut spaces = start.match_indices(' ');
        let start = spaces.nth(QUOTED_WORDS - 1).map_or(start, |(end, _)| &start[..end]);
        Some(format!("“{start}{}”", if start.len() < text.len() { "…" } else { "" }))
    }
}

fn ends_word(character: char) -> bool {
    !character.is_ascii_alphanumeric() && character != '_'
}

fn looks_like_id(word: &str) -> bool {
    let number = word.strip_prefix(['c', 'C', 'f']);
    number.is_some_and(|it| !it.is_empty() && it.bytes().all(|byte| byte.is_ascii_digit()))
}
