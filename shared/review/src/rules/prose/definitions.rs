//! The terms that a document defines, wherever it does so.

use super::lexicon::{ALL_CAPITALS, CAPITALISED, DETERMINER, MASKED, PUNCTUATION};
use super::tokens::Token;
use super::topic::Topic;

const LONGEST_TERM: usize = 5;

/// The term of "A large file means…" and "By large we mean…", or of "Large file: …" in a glossary.
pub fn defined_term(tokens: &[Token], topic: Option<Topic>) -> Option<String> {
    let in_glossary = topic == Some(Topic::Definitions);
    let start = tokens.iter().position(|token| !token.has(DETERMINER | PUNCTUATION | MASKED))?;
    let opens_with_by = tokens[start].word == "by";
    let tokens = &tokens[start + usize::from(opens_with_by)..];
    let end = (1..tokens.len().min(LONGEST_TERM + 3)).find(|&index| {
        let next = tokens.get(index + 1).map_or("", |token| token.word);
        match tokens[index].word {
            "we" | "i" => opens_with_by && next == "mean",
            "here" => next == "means",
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

/// The acronyms of "fraud review team (FRT)" and "FRT (fraud review team)".
pub fn spelled_out(tokens: &[Token]) -> impl Iterator<Item = String> {
    let brackets = (1..tokens.len()).filter(|&index| tokens[index].word == "(");
    brackets.filter_map(|bracket| {
        let (before, after) = (&tokens[bracket.saturating_sub(8)..bracket], &tokens[bracket + 1..]);
        let closes = after.get(1).is_some_and(|token| token.is(") , ;"));
        let (short, long) = if closes {
            (after.first()?, before)
        } else {
            (before.last()?, &after[..after.len().min(2)])
        };
        let initial = short.word.chars().next()?;
        // A translated name, such as "Federal Ministry of Health (BMG)", has other initials.
        let is_spelled = long.iter().any(|token| token.word.starts_with(initial))
            || (closes && before.last()?.has(CAPITALISED));
        let letters = short.word.strip_suffix('s').filter(|_| !short.has(ALL_CAPITALS));
        let is_acronym = short.has(ALL_CAPITALS) || (short.has(CAPITALISED) && letters.is_some());
        (is_acronym && is_spelled).then(|| letters.unwrap_or(short.word).to_owned())
    })
}
