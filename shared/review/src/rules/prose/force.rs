//! Tells requirements from background, goals and examples. Most documents never say "shall", so
//! a plain statement is a requirement unless its place or its wording says otherwise.

use super::lexicon::*;
use super::tokens::Token;
use super::topic::{Topic, topic};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Force {
    Background,
    /// Prose that leads up to the requirements or argues for them, or a story given as a goal.
    Implied,
    Stated,
}

/// What a sentence that introduces a list says of its items.
pub fn lead_in_topic(lead_in: &[Token]) -> Option<Topic> {
    if lead_in.iter().rev().take(4).any(|token| token.is("example examples instance e.g")) {
        Some(Topic::Excluded)
    } else if binds(lead_in) || obliges(lead_in) {
        Some(Topic::Requirements)
    } else if narrates(lead_in) {
        Some(Topic::Background)
    } else {
        topic(lead_in).filter(|_| lead_in.len() <= 6)
    }
}

/// `set_apart`: the text is quoted, or comes before the first section of requirements.
pub fn force(tokens: &[Token], topic: Option<Topic>, set_apart: bool) -> Force {
    let is_question = tokens.last().is_some_and(|token| token.word == "?");
    if topic == Some(Topic::Excluded) || illustrates(tokens) {
        Force::Background
    } else if binds(tokens) || tells_story(tokens) {
        let is_goal = topic == Some(Topic::Background) && !binds(tokens);
        if is_question || is_goal { Force::Implied } else { Force::Stated }
    } else if is_question || matches!(topic, Some(Topic::Background | Topic::Definitions)) {
        Force::Background
    } else if obliges(tokens) {
        Force::Stated
    } else if narrates(tokens) {
        Force::Background
    } else if topic.is_none() && (set_apart || chats(tokens)) {
        Force::Implied
    } else {
        Force::Stated
    }
}

pub fn binds(tokens: &[Token]) -> bool {
    tokens.iter().enumerate().any(|(index, token)| {
        matches!(token.word, "shall" | "must")
            && !token.has(QUOTED | MASKED)
            && !is_named_not_used(&tokens[index + 1..])
    })
}

/// As in a legend, "M (must)", or a list of key words, "MUST, MUST NOT and MAY".
fn is_named_not_used(after_modal: &[Token]) -> bool {
    let mut rest = after_modal.iter().skip_while(|token| token.word == "not");
    match rest.next().map(|token| token.word) {
        Some(")") => true,
        Some("," | "/" | "and" | "or") => rest.next().is_some_and(|token| token.has(MODAL)),
        _ => false,
    }
}

fn obliges(tokens: &[Token]) -> bool {
    tokens.windows(2).any(|pair| match pair[0].word {
        "should" | "will" => true,
        "needs" | "need" | "has" | "have" | "required" => pair[1].word == "to",
        _ => false,
    })
}

fn tells_story(tokens: &[Token]) -> bool {
    let holds = |word| tokens.iter().any(|token| token.word == word);
    match tokens[0].word {
        "as" => holds("i"),
        "i" => holds("want") && holds("so"),
        _ => false,
    }
}

fn illustrates(tokens: &[Token]) -> bool {
    match tokens {
        [first, second, ..] => match first.word {
            "e.g" | "imagine" | "suppose" => true,
            "for" => second.is("example instance"),
            "figure" | "fig" | "table" => second.has(NUMBER) || second.word == ".",
            _ => false,
        },
        _ => false,
    }
}

/// Whether a sentence speaks of its author or of what would be, and so argues more than it specifies.
fn chats(tokens: &[Token]) -> bool {
    tokens.iter().any(|token| {
        token.has(PRONOUN | DETERMINER | MODAL)
            && !token.has(QUOTED)
            && token.is("i i'm i’m i've i’ve me my would")
    })
}

/// Whether a sentence reports how things are or were, or what someone thinks.
fn narrates(tokens: &[Token]) -> bool {
    let opens_in_the_past = tokens.first().is_some_and(|first| {
        matches!(first.word, "currently" | "today" | "historically" | "previously" | "recently")
    });
    opens_in_the_past
        || tokens.windows(2).any(|pair| match pair[0].word {
            "we" | "i" => pair[1].is("believe think hope know found saw heard learned noticed"),
            "this" => pair[1].is("document section chapter prd"),
            "the" => pair[1].word == "moment" && tokens[0].word == "at",
            "last" => pair[1].is("year quarter") && pair[0].start == tokens[0].start,
            "users" | "customers" | "people" => pair[1].is("complain complained told said asked"),
            _ => false,
        })
}
