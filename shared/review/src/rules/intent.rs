//! Whether a text states a requirement at all.

use reqreview_document::{Clause, ClauseKind, Document};

use super::prose::lexicon::*;
use super::prose::{self, Prose, Token, Vocabulary};
use crate::Standards;

/// Words that open a greeting, a request to the reviewer or a remark on the conversation.
const OPENS_CHAT: &str = "review re-review check look take have analyse analyze read see help \
    thanks thank thx cheers sorry can could would will do does did what what's how why who any \
    here here's this that that's it it's these looks sounds good great nice lgtm ptal fyi cc let \
    let's try run go give tell you i i'm i've i'll i'd mind same";
const COURTESIES: &str = "hi hey hello ok okay please pls plz kindly yes no also and so now just";
const REFERS_TO_CHAT: &str = "above attached thread doc prd spec thoughts please pls thanks you \
    bitte danke merci plaît favor gracias";

/// Whether a clause is unmistakably a requirement: it says "shall" or "must", and does not ask.
pub fn is_binding(clause: &Clause) -> bool {
    let lower = clause.text.to_ascii_lowercase();
    clause.kind.is_prose()
        && (lower.contains("shall") || lower.contains("must"))
        && !lower.ends_with('?')
        && prose::binds(&Vocabulary::default().tokenise(&clause.text, &lower, &clause.masked))
}

/// Whether a message is itself a requirement, however short, and not only a request or a remark.
pub fn states_requirement(document: &Document) -> bool {
    let (lower, standards) = (prose::lower_case(document), Standards::default());
    let prose = Prose::new(document, &lower, &standards);
    let in_english = prose.statements.iter().any(|statement| {
        statement.clause.kind == ClauseKind::TableRow
            || statement.tokens.split(|token| token.word == ":").any(is_claim)
    });
    in_english || prose.foreign.iter().any(|clause| is_foreign_claim(clause))
}

fn is_claim(tokens: &[Token]) -> bool {
    let is_question = tokens.last().is_some_and(|last| last.word == "?");
    let words: Vec<_> = (tokens.iter().filter(|token| !token.has(PUNCTUATION)))
        .skip_while(|token| token.is(COURTESIES) || token.word.starts_with(['@', '<']))
        .collect();
    let [first, second, rest @ ..] = &words[..] else { return false };
    let is_about_reviewing = words.iter().any(|token| token.is("review reviewed look feedback"));
    // "Above 500 EUR" and "attached files" point at nothing in the conversation.
    let refers_to_chat = words.iter().enumerate().any(|(index, token)| {
        let qualifies = words
            .get(index + 1)
            .is_some_and(|next| next.has(NUMBER | PLURAL) && next.word != "needs");
        token.is(REFERS_TO_CHAT) && !(token.is("above attached") && qualifies)
    });
    let obliges = words[1..].iter().any(|token| token.is("shall must should"));
    let wishes = words.windows(2).any(|pair| pair[0].is("i we") && pair[1].is("want need"));
    if is_question || (is_about_reviewing && (refers_to_chat || first.is("i we you this it"))) {
        return prose::binds(tokens) && !first.is(OPENS_CHAT);
    }
    if (obliges && !first.is("you i")) || (wishes && !refers_to_chat) {
        return true;
    }
    let has_verb = words.iter().any(|token| token.has(MODAL | BE | VERB | VERB_S | PARTICIPLE));
    let has_figure = words.iter().any(|token| token.has(NUMBER)) && rest.len() > 1;
    let is_sentence = !rest.is_empty() || second.has(VERB | VERB_S);
    is_sentence && (has_verb || has_figure) && !first.is(OPENS_CHAT) && !refers_to_chat
}

/// With no grammar to go by, a statement of some length that asks for nothing.
fn is_foreign_claim(clause: &Clause) -> bool {
    let lower = clause.text.to_lowercase();
    let mut words = lower.split(|character: char| !character.is_alphanumeric());
    lower.len() >= 24
        && !lower.ends_with(['?', '？'])
        && !words.any(|word| REFERS_TO_CHAT.split(' ').any(|cue| cue == word))
}
