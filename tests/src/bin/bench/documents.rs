//! The texts under review, as lists of paragraphs.

use std::sync::LazyLock;

use crate::installed;

pub const MB: usize = 1 << 20;

/// The shape of the reference's document: 409 bytes, with three vague requirements.
const SIX_SENTENCES: [&str; 6] = [
    "The service must retry a failed card payment a reasonable number of times.",
    "Each retry must start 30 minutes after the previous attempt ended.",
    "The customer must be notified promptly when the final attempt fails.",
    "An order must stay reserved for 24 hours after the first failure.",
    "Support agents must be able to stop the retries when appropriate.",
    "The service must keep a record of every attempt for 7 years.",
];

static PROSE: LazyLock<String> =
    LazyLock::new(|| std::fs::read_to_string(installed("prose.txt")).expect("run tests/bench"));

/// The six sentences, then real ones of about their length, none twice.
pub fn requirements(count: usize) -> Vec<&'static str> {
    let sentences = PROSE.lines().flat_map(|paragraph| paragraph.split_inclusive(". "));
    let binding = sentences.map(str::trim_end).filter(|sentence| {
        let binds = [" must ", " can't ", " cannot "].iter().any(|verb| sentence.contains(verb));
        binds && (45..=90).contains(&sentence.len()) && sentence.starts_with(char::is_uppercase)
    });
    let found: Vec<&str> = SIX_SENTENCES.into_iter().chain(binding).take(count).collect();
    assert_eq!(found.len(), count, "the prose has too few requirements");
    found
}

/// Real prose of just under this size, with no sentence twice.
pub fn prose(bytes: usize) -> Vec<&'static str> {
    PROSE[..PROSE[..bytes].rfind('\n').expect("many paragraphs")].lines().collect()
}
