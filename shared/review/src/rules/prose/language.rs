//! Finds the clauses that are not English, which the rules would pass as clean.

use super::lexicon::*;
use super::tokens::Token;

/// Whether each clause is English. One that is too short to tell follows the majority.
pub fn are_english(clauses: &[Vec<Token>]) -> Vec<bool> {
    let verdicts: Vec<_> = clauses.iter().map(|tokens| is_english(tokens)).collect();
    let count = |verdict| verdicts.iter().filter(|&&other| other == Some(verdict)).count();
    let majority = count(true) >= count(false) && !lacks_english(clauses);
    verdicts.iter().map(|verdict| verdict.unwrap_or(majority)).collect()
}

fn words<'a>(tokens: &'a [Token]) -> impl Iterator<Item = &'a Token<'a>> {
    tokens.iter().filter(|token| !token.has(PUNCTUATION | NUMBER | MASKED | QUOTED))
}

/// Words such as "in", "a" and "was" belong to other languages too.
fn is_telling(token: &Token) -> bool {
    token.has(FUNCTION_WORD | VERB | VERB_S)
        && (token.word.len() > 2 || matches!(token.word, "of" | "be" | "by" | "it" | "if" | "or"))
}

fn is_foreign(token: &Token) -> bool {
    token.has(FOREIGN) && !token.has(ALL_CAPITALS)
}

fn is_english(tokens: &[Token]) -> Option<bool> {
    let (mut english, mut foreign, mut accented, mut latin, mut other_script) = (0, 0, 0, 0, 0);
    for token in words(tokens) {
        english += usize::from(is_telling(token));
        foreign += usize::from(is_foreign(token));
        if token.word.is_ascii() {
            latin += 1;
        } else {
            accented += 1;
            // Latin letters end here. Three of another script say about as much as a word.
            let letters = token.word.chars().filter(|&c| c > '\u{24f}' && c.is_alphabetic());
            other_script += letters.count();
        }
    }
    if other_script > 3 * english && other_script > latin {
        Some(false)
    } else if english > foreign {
        Some(true)
    } else if foreign > english + 1
        || (english == 0 && foreign + accented >= 2 && latin + accented > 3)
    {
        Some(false)
    } else {
        None
    }
}

/// Catches the languages whose function words we do not list.
fn lacks_english(clauses: &[Vec<Token>]) -> bool {
    let all = || clauses.iter().flat_map(|tokens| words(tokens));
    let is_strange = |token: &Token| is_foreign(token) || !token.word.is_ascii();
    let enough_words = if all().any(is_strange) { 3 } else { 10 };
    !all().any(is_telling) && all().nth(enough_words - 1).is_some()
}
