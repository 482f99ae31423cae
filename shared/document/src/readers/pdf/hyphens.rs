//! Tells "pay-ment" from "third-party" at the end of a line, by the document's own words.

use std::collections::HashSet;

use super::lines::Line;

const ENDINGS: &[&str] =
    &["able", "ed", "er", "ers", "ing", "ly", "ment", "ments", "sion", "tion", "tions"];

pub struct Hyphens<'a> {
    /// Every word that is not broken over two lines.
    words: HashSet<&'a str>,
    /// Whether a program broke words to fit. Few typed hyphens fall at the end of a line.
    is_automatic: bool,
}

impl<'a> Hyphens<'a> {
    pub fn new(pages: &'a [Vec<Line>]) -> Self {
        let mut words = HashSet::new();
        let (mut breaks, mut compounds, mut after_break) = (0, 0, false);
        for line in pages.iter().flatten() {
            let stem = stem(&line.text);
            let mut whole =
                stem.map_or(&*line.text, |stem| stem.trim_end_matches(char::is_alphabetic));
            if std::mem::replace(&mut after_break, stem.is_some()) {
                breaks += usize::from(line.text.starts_with(char::is_lowercase));
                whole = whole.trim_start_matches(char::is_alphabetic);
            }
            for word in whole.split(|character| character != '-' && is_not_letter(character)) {
                compounds += usize::from(word.trim_matches('-').contains('-'));
                words.extend(word.split('-').chain([word]));
            }
        }
        Self { words, is_automatic: breaks >= 3 && breaks * 2 > compounds }
    }

    pub fn is_one_word(&self, line: &str, next: &str, is_soft_hyphen: bool) -> bool {
        let start = line.rsplit(is_not_letter).next().unwrap_or_default();
        let end = next.split(is_not_letter).next().unwrap_or_default();
        let is_known = |joint| self.words.contains(&*format!("{start}{joint}{end}"));
        // A program seldom leaves two halves that are words, or that are both so long.
        let is_compound = [start, end].iter().all(|half| self.words.contains(half))
            || start.chars().count().min(end.chars().count()) >= 7
            || !end.starts_with(char::is_lowercase);
        !start.is_empty()
            && !end.is_empty()
            && !is_known("-")
            && (is_soft_hyphen
                || ENDINGS.contains(&end)
                || is_known("")
                || (self.is_automatic && !is_compound))
    }
}

/// A line without the hyphen that ends it, if one does.
pub fn stem(line: &str) -> Option<&str> {
    line.strip_suffix(['-', '\u{2010}', '\u{ad}'])
        .filter(|stem| stem.ends_with(char::is_alphanumeric))
}

fn is_not_letter(character: char) -> bool {
    !character.is_alphabetic()
}
