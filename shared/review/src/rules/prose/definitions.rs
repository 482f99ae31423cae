//! The terms that a document defines, wherever it does so.

use super::force::Topic;
use super::lexicon::{DETERMINER, MASKED, PUNCTUATION};
use super::tokens::Token;

const LONGEST_TERM: usize = 5;

/// The term of "A large file means…", or of "Large file: …" in a glossary.
pub fn defined_term(tokens: &[Token], topic: Option<Topic>) -> Option<String> {
    let in_glossary = topic == Some(Topic::Definitions);
    let start = tokens.iter().position(|token| !token.has(DETERMINER | PUNCTUATION | MASKED))?;
    let tokens = &tokens[start..];
    let end = (1..tokens.len().min(LONGEST_TERM + 3)).find(|&index| {
        let next = tokens.get(index + 1).map_or("", |token| token.word);
        match tokens[index].word {
            "means" => next != "of" && next != "to",
            "is" | "are" if next == "defined" => true,
            "refers" => next == "to",
            "stands" => next == "for",
            ":" | ";" | "-" | "–" | "—" | "=" | "(" | "is" | "are" => in_glossary,
            _ => false,
        }
    })?;
    let words = tokens[..end].iter().filter(|token| !token.has(PUNCTUATION));
    Some(words.map(|token| token.word).collect::<Vec<_>>().join(" "))
}
