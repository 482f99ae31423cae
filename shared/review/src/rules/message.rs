//! Whether a chat message states a requirement at all.

mod foreign;
mod talk;

use reqreview_document::{ClauseKind, Document};

use super::prose::lexicon::*;
use super::prose::{self, Prose, Token};
use crate::Standards;

/// Words that open a greeting, a request to the reviewer or a remark on the conversation.
const OPENS_CHAT: &str = "take have read see help \
    thanks thank thx cheers sorry can could would will do does did what what's how why who any \
    here here's this that that's it it's these looks sounds good great nice lgtm ptal fyi cc let \
    let's try run go give tell you i i'm i've i'll i'd mind same";
const REVIEWING: &str = "review re-review reviewed check checked look analyse analyze feedback";
const COURTESIES: &str = "hi hey hello ok okay please pls plz kindly yes no also and so now just";
const REFERS_TO_CHAT: &str = "above attached thread doc prd spec thoughts please pls thanks you";
const OBLIGES: &str = "shall must should shouldn't shouldn’t mustn't mustn’t";

/// Whether a message is itself a requirement, however short, and not only a request or a remark.
pub fn states_requirement(document: &Document) -> bool {
    let (lower, standards) = (prose::lower_case(document), Standards::default());
    let prose = Prose::new(document, &lower, &standards);
    // Beside a link, a quotation is more likely its title.
    let has_link = prose.statements.iter().flat_map(|it| &it.tokens).any(talk::is_link);
    let in_english = prose.statements.iter().any(|statement| {
        statement.clause.kind == ClauseKind::TableRow
            || (!has_link && quotes_claim(&statement.tokens))
            || statement.tokens.split_inclusive(|token| token.is(": ? !")).any(holds_claim)
    });
    in_english || prose.foreign.iter().any(|clause| foreign::is_claim(clause))
}

/// A requirement that is quoted or reported, as in: is "the app should be fast" testable?
fn quotes_claim(tokens: &[Token]) -> bool {
    let mut quotations = tokens.split(|token| !token.has(QUOTED));
    let reports = tokens.iter().position(|token| token.is("think wrote says said"));
    let reported = reports.map(|verb| words(&tokens[verb + 1..]));
    quotations.any(|quotation| {
        let words = words(quotation);
        words.iter().any(|it| it.is(OBLIGES) || it.has(UNIT)) && is_claim(&words, false)
    }) || reported.is_some_and(|words| {
        let words = &words[usize::from(words.first().is_some_and(|it| it.is("that")))..];
        let is_chat = refers_to_chat(words) || words.iter().any(|it| it.is(REVIEWING));
        obliges_a_thing(words, OBLIGES) && !is_chat && talk::start(words).is_none()
    })
}

/// Talk about the people in the chat is left out, and what stands beside it must be a sentence.
fn holds_claim(tokens: &[Token]) -> bool {
    let whole = words(tokens);
    let is_question = tokens.last().is_some_and(|last| last.word == "?") || opens_question(&whole);
    if let Some(forbids) = forbids(tokens, &whole).filter(|_| !is_question) {
        return forbids;
    }
    let parts: Vec<_> = tokens.split(|token| token.is(", ; - – —")).map(words).collect();
    let is_story = whole.first().is_some_and(|first| first.is("as"))
        && whole.windows(2).any(|pair| pair[0].is("i") && pair[1].is("want need can"));
    if is_question || is_story || parts.iter().all(|part| talk::start(part).is_none()) {
        return is_claim(&whole, is_question);
    }
    let thanks = whole.iter().any(|word| word.is(talk::THANKS));
    let finite = if thanks { MODAL } else { MODAL | BE | VERB_S };
    obliges_a_thing(&whole, "shall must")
        || parts.iter().any(|part| {
            let rest = &part[..talk::start(part).unwrap_or(part.len())];
            let is_finite = rest.iter().skip(1).any(|it| it.has(finite) || it.is("need want"));
            is_finite && is_claim(rest, false)
        })
}

/// People leave out the question mark: "how should I word this", "shall we go on".
fn opens_question(words: &[&Token]) -> bool {
    let [first, second, ..] = words else { return false };
    (first.is("why how what what's what’s which") && !second.is("about"))
        || (first.has(MODAL) && second.is("i we"))
}

/// "No card data in logs" forbids, and "no need to" waves away. `None` for anything else.
fn forbids(tokens: &[Token], words: &[&Token]) -> Option<bool> {
    let [no, noun, ..] = tokens else { return None };
    if !no.is("no") || noun.has(FUNCTION_WORD | PUNCTUATION) || obliges_a_thing(words, OBLIGES) {
        return None;
    }
    if noun.is(talk::WAVED_AWAY) {
        return Some(false);
    }
    let has_place = words.iter().skip(1).rev().skip(1).any(|word| word.has(PREPOSITION));
    let is_personal = refers_to_chat(words) || words.iter().any(|it| it.is("me my i it this that"));
    (has_place && !is_personal).then_some(true)
}

fn words<'t, 'a>(tokens: &'t [Token<'a>]) -> Vec<&'t Token<'a>> {
    let words = tokens.iter().filter(|token| !token.has(PUNCTUATION));
    words.skip_while(|token| token.is(COURTESIES)).collect()
}

fn is_claim(words: &[&Token], is_question: bool) -> bool {
    let [first, second, rest @ ..] = words else { return false };
    let is_chat = refers_to_chat(words);
    let mentions_review = words.iter().any(|token| token.is(REVIEWING))
        && !words.windows(2).any(|pair| pair[0].is("look") && pair[1].is("up"));
    if !is_question && !is_chat && wishes_of_a_thing(words) {
        return true;
    }
    if is_question || (mentions_review && (is_chat || is_speaker_or_link(first))) {
        return obliges_a_thing(words, "shall must") && !first.is("can could would will do does");
    }
    if first.is(REVIEWING) {
        // "Review the API responds fast" holds a sentence, and "review the refund request" none.
        let has_own_verb = words[1..words.len() - 1].iter().any(|word| word.has(BE | VERB_S));
        let has_subject = !second.has(PREPOSITION | SUBORDINATOR) && !is_speaker_or_link(second);
        return obliges_a_thing(words, "shall must") || (has_own_verb && has_subject);
    }
    let obliges = words[1..].iter().any(|token| token.is(OBLIGES))
        || (first.is(OBLIGES) && second.has(VERB) && !rest.is_empty());
    let wishes = words.windows(2).any(|pair| {
        (pair[0].is("i we") && pair[1].is("want need"))
            || (pair[0].is("i'd i’d we'd we’d") && pair[1].is("like"))
    });
    if (obliges && !first.is("you i")) || (wishes && !is_chat) {
        return true;
    }
    let has_verb = first.has(VERB | VERB_S) || words.windows(2).any(|it| is_verb(it[0], it[1]));
    let has_figure = words.iter().any(|token| token.has(NUMBER))
        && rest.len() > 1
        && !rest.iter().all(|token| token.has(NUMBER));
    let is_sentence = rest.iter().any(|word| !talk::is_link(word))
        || (first.has(PLURAL) && second.has(VERB))
        || second.has(VERB_S);
    is_sentence && (has_verb || has_figure) && !opens_chat(words) && !is_chat
}

/// The same words open "any user can…", "help text appears…", "let guests…" and "do not show…".
fn opens_chat(words: &[&Token]) -> bool {
    let [first, second, rest @ ..] = words else { return true };
    let is_subject = first.is("any this these help read")
        && (first.is("any") || !second.has(VERB_S))
        && !second.has(FUNCTION_WORD | ADVERB | NUMBER | MASKED)
        && !second.is("ticket link file version document")
        && rest.iter().take(4).any(|word| word.has(MODAL | BE | VERB_S))
        && !rest.iter().any(|word| {
            word.is(talk::VERDICTS) || word.is("describes covers") || talk::is_link(word)
        });
    let is_order =
        (first.is("let give") && second.has(PERSON)) || (first.is("do") && second.is("not"));
    first.is(OPENS_CHAT) && !is_subject && !is_order
}

/// Many verbs are nouns too, as in the title "New refund flow".
fn is_verb(before: &Token, word: &Token) -> bool {
    word.has(MODAL | BE)
        || (word.has(VERB_S | PARTICIPLE) && !before.has(DETERMINER | PREPOSITION | ADJECTIVE))
        || (word.has(VERB) && (before.has(PLURAL | PRONOUN | ADVERB | NEGATION) || before.is("to")))
}

/// "We need managers to review refunds", unlike "we need someone to review it".
fn wishes_of_a_thing(words: &[&Token]) -> bool {
    let [speaker, wish, thing, rest @ ..] = words else { return false };
    speaker.is("i we")
        && wish.is("want need")
        && thing.has(PLURAL)
        && rest.first().is_some_and(|next| next.is("to"))
}

/// "Above 500 EUR" and "attached files" point at nothing in the conversation.
fn refers_to_chat(words: &[&Token]) -> bool {
    words.iter().enumerate().any(|(index, token)| {
        let next = words.get(index + 1);
        let qualifies = next.is_some_and(|next| next.has(NUMBER | PLURAL) && next.word != "needs");
        let is_thank_you = index > 0 && words[index - 1].is("thank");
        token.is(REFERS_TO_CHAT) && !is_thank_you && !(token.is("above attached") && qualifies)
    })
}

fn is_speaker_or_link(word: &Token) -> bool {
    word.is("i we you this it that someone") || word.has(MASKED)
}

/// "Refunds must be paid", unlike "we must ship it" and "the spec must be reviewed".
fn obliges_a_thing(words: &[&Token], modals: &str) -> bool {
    words.windows(2).any(|pair| {
        pair[1].is(modals)
            && !pair[0].has(FUNCTION_WORD & !PRONOUN)
            && !is_speaker_or_link(pair[0])
            && !pair[0].is(REFERS_TO_CHAT)
    })
}
