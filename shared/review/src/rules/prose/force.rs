//! Tells requirements from background, goals and examples. Most documents never say "shall", so
//! a plain statement is a requirement unless its place or its wording says otherwise.

use super::lexicon::*;
use super::tokens::Token;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Force {
    Background,
    /// Prose that leads up to the requirements or argues for them, or a story given as a goal.
    Implied,
    Stated,
}

/// What a heading, a lead-in, a label or a column name says of the text under it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Topic {
    Requirements,
    /// Context, in which only "shall" and "must" bind.
    Background,
    Definitions,
    /// Examples and what is out of scope, in which nothing binds.
    Excluded,
}

const REQUIREMENTS: &str = "requirement requirements criteria criterion acceptance rules story \
    stories constraints behaviour behavior specification specifications nfr nfrs";
const DEFINITIONS: &str = "glossary definitions definition terminology acronyms abbreviations";
const EXCLUDED: &str = "example examples non-goals non-goal out-of-scope changelog";
/// These make a title background when they lead it, unless they qualify a noun: "Background sync".
const BACKGROUND: &str = "background introduction problem motivation evidence goals objectives \
    rationale personas stakeholders references vision";
/// The first letters of the nouns that keep such a title background: "Problem statement".
const BACKGROUND_NOUNS: &str = "stat info desc read mate spac area non- metr anal";
/// These do so only on their own: "Order history" and "Risk scoring" are features.
const BACKGROUND_ALONE: &str = "overview summary context purpose goal objective history notes note \
    risk risks mitigation mitigations impact assumptions dependencies research insights questions \
    log milestones timeline roadmap status author authors owner comments comment scope today \
    situation state links related resources audience opportunity benefits tldr abstract reason";
const FILLERS: &str = "the and or of a our user business project product key document executive \
    open work revision version current cross high-level target solution known future this";

pub fn topic(title: &[Token]) -> Option<Topic> {
    let words = || title.iter().filter(|token| !token.has(PUNCTUATION | NUMBER));
    let telling = || words().filter(|token| !token.is(FILLERS));
    let first = telling().next()?;
    let mentions = |list| words().any(|token| token.is(list));
    let is_background_word = |token: &Token| {
        token.is(BACKGROUND)
            || token.is(BACKGROUND_ALONE)
            || BACKGROUND_NOUNS.split(' ').any(|start| token.word.starts_with(start))
    };
    let leads_background = || {
        let next = title.iter().find(|token| token.start > first.start);
        let qualifies = next.is_some_and(|next| {
            !next.has(FUNCTION_WORD | PUNCTUATION | NUMBER) && !is_background_word(next)
        });
        first.is("faq appendix why") || (first.is(BACKGROUND) && !qualifies)
    };
    // A bug report's account of what happens now.
    let reports_fault = mentions("reproduce repro reproduction current actual observed")
        && (mentions("reproduce repro")
            || words().all(|token| {
                token.is(
                    "reproduction steps current actual observed behaviour behavior result results",
                )
            }));
    // Not "Non refundable items" or "Alternatives for payment".
    let is_excluded = match first.word {
        "non" => mentions("goal goals objectives requirements"),
        "alternatives" => telling().nth(1).is_none() || mentions("considered rejected"),
        _ => first.is(EXCLUDED) || (mentions("scope") && mentions("out not")),
    };
    if reports_fault {
        Some(Topic::Background)
    } else if is_excluded {
        (!mentions("functional")).then_some(Topic::Excluded)
    } else if mentions(REQUIREMENTS) {
        Some(Topic::Requirements)
    } else if mentions(DEFINITIONS) || telling().all(|token| token.is("terms term")) {
        Some(Topic::Definitions)
    } else if leads_background() || telling().all(|token| token.is(BACKGROUND_ALONE)) {
        Some(Topic::Background)
    } else {
        None
    }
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
