//! Talk about the people in a chat and their plans, which is often worded like a requirement.

use super::super::prose::Token;
use super::super::prose::lexicon::*;

pub const THANKS: &str = "thanks thank thx ty cheers";
const SPEAKERS: &str = "i we you i'm i'd i've i'll we're we'd we've we'll you're you'll let's";
/// What may stand between a speaker and the main verb, besides modals and adverbs.
const HELPERS: &str = "need want like love hope hoping plan planning aim aiming try trying going \
    gonna got about to all please";
/// Verbs that say nothing about a product when a speaker does them.
const CONVERSING: &str = "discuss discussing discussed talk talking chat thank appreciate think \
    wonder wondering guess agree disagree wrote drafted";
/// "We must ship orders in two days" is a requirement, and "we must ship it" is none.
const WORKING: &str = "ship shipping shipped launch launching release releasing deploy look \
    looking present presenting demo finish finalise finalize start starting build building \
    implement estimate fix fixed update updated get go meet meeting sign approve read send hand share \
    know hear decide close merge wrap kick move work working have \
    drop leave run jump head step";
/// As in "devs will start on Monday".
const SCHEDULED: &str = "start sign look demo present decide meet";
const DOCUMENTS: &str =
    "doc document prd spec draft feature feedback findings comments eyes input help opinion";
const DATES: &str = "today tomorrow tonight yesterday soon later asap eod eow monday tuesday \
    wednesday thursday friday q1 q2 q3 q4 sprint standup";
pub const VERDICTS: &str = "help helps helped do work suffice ready fine ok okay good enough clear \
    helpful useful urgent done";
/// What follows "no" in a remark.
pub const WAVED_AWAY: &str = "need idea worries problem rush hurry thanks findings luck clue";
const OCCASIONS: &str = "deadline meeting standup demo launch kickoff review draft document";
/// How far past a speaker or a verb to read. It keeps the search linear.
const REACH: usize = 12;

/// Where the talk begins in a part of a sentence, given without its punctuation.
pub fn start(words: &[&Token]) -> Option<usize> {
    if is_remark(words) || is_news(words) || is_guess(words) || is_about_review(words) {
        return Some(0);
    }
    (0..words.len()).find(|&index| {
        is_one_of(words[index], SPEAKERS)
            && is_plan(&words[index + 1..words.len().min(index + 1 + REACH)])
    })
}

/// "Thanks a lot", "that should help", "fixed the first two", "the deadline is Friday".
fn is_remark(words: &[&Token]) -> bool {
    match words {
        [first, _, noun, ..] if first.is("thank") && noun.is("page email message screen") => false,
        [first, second] if first.is("makes") && second.is("sense") => true,
        [.., verb, place, link] if verb.has(BE) && place.is("in at here") && is_link(link) => true,
        [.., verb, it, date] if verb.is("wants needs") && it.is("it this") => date.is(DATES),
        [first, ..] if first.is(THANKS) || first.is("hope hopefully") => true,
        [first, rest @ ..] if first.is("that this it") => match &rest[helpers(rest)..] {
            [verdict, after @ ..] if verdict.is(VERDICTS) => after
                .iter()
                .all(|it| it.has(FUNCTION_WORD | ADVERB) || it.is("lot") || it.is(DATES)),
            _ => false,
        },
        [first, second, ..] if first.has(PARTICIPLE) && !first.has(VERB) && !first.is("given") => {
            second.has(DETERMINER | PRONOUN)
        }
        [first, rest @ ..] if first.has(DETERMINER) => is_occasion(rest),
        _ => is_occasion(words),
    }
}

/// "The build was broken", "Sam is out tomorrow", "my laptop is dying".
fn is_news(words: &[&Token]) -> bool {
    let mut main = words.iter().take_while(|it| !it.has(SUBORDINATOR));
    let verb = main.find(|it| it.has(MODAL | BE));
    let is_past = verb.is_some_and(|verb| verb.is("was were"));
    let is_personal =
        matches!(words, [first, _, _, _] | [first, _, _, _, _] if first.is("my your"));
    let is_near = verb.is_some() && words.last().is_some_and(|it| it.is("tomorrow yesterday"));
    let is_scheduled = words.windows(2).take(3).any(|it| it[0].is("will") && it[1].is(SCHEDULED))
        && is_dated(words);
    (is_past || is_personal || is_near || is_scheduled)
        && !words.iter().any(|it| it.is("shall must should can"))
}

/// "This must be the old one", "must have missed that", "should be fine", "someone should look".
fn is_guess(words: &[&Token]) -> bool {
    let points = words.first().is_some_and(|first| first.is("this that"));
    let is_bare = points || words.first().is_some_and(|first| first.is("it"));
    match &words[usize::from(is_bare)..] {
        [modal, be, article, noun, ..] if modal.is("must") && be.is("be") => {
            (points && article.is("the my your")) || noun.is("bug mistake typo")
        }
        [modal, be, last] if modal.is("should") && be.is("be") => {
            last.is(VERDICTS) || last.is("all")
        }
        [modal, have, verb, ..] if modal.has(MODAL) && have.is("have") => {
            verb.is("been missed forgotten")
        }
        [first, modal, ..] => first.is("someone somebody") && modal.is("should"),
        _ => false,
    }
}

/// "The second finding is wrong", and orders to the reviewer: "explain why", "make it shorter".
fn is_about_review(words: &[&Token]) -> bool {
    let is_order = match words {
        [verb, next, ..] if verb.is("explain summarise summarize rephrase reword rewrite") => {
            next.has(SUBORDINATOR | PRONOUN) || next.is("this") || words.len() <= 4
        }
        [verb, object, _] | [verb, object, _, _] if verb.has(VERB) && object.is("it that my") => {
            true
        }
        [verb, .., kind, last] if verb.has(VERB | NEGATION) => {
            last.is("ones") || (last.is("one") && kind.has(DETERMINER | ADJECTIVE))
        }
        _ => false,
    };
    let names_review = words.windows(2).any(|pair| {
        (pair[1].is("finding findings") && pair[0].is("the this that first second third last"))
            || (pair[1].is("finding findings suggestion rewrite") && pair[0].is("your"))
            || (pair[0].is("finding") && pair[1].has(NUMBER))
    });
    (is_order || names_review) && !words.iter().any(|it| it.is("shall must should"))
}

fn is_occasion(words: &[&Token]) -> bool {
    let [noun, verb, rest @ ..] = words else { return false };
    noun.is(OCCASIONS) && verb.has(BE) && (is_dated(rest) || rest.iter().any(|it| it.is(VERDICTS)))
}

/// `words` follow a speaker.
fn is_plan(words: &[&Token]) -> bool {
    let (helpers, rest) = words.split_at(helpers(words));
    match rest {
        [verb, ..] if verb.is(CONVERSING) => true,
        [verb, object @ ..] if verb.is(WORKING) => {
            object.first().is_none_or(|next| {
                next.has(PREPOSITION | SUBORDINATOR) && !next.is("up to with from")
            }) || is_the_work(object)
                || is_dated(object)
        }
        // "We need it by Friday", "we have a meeting tomorrow".
        _ => {
            let is_state = helpers.last().is_some_and(|last| last.has(BE | AUXILIARY));
            is_the_work(rest) || (is_state && is_dated(rest))
        }
    }
}

/// How many words come before the main verb.
fn helpers(words: &[&Token]) -> usize {
    let helps = |it: &&&Token| it.has(MODAL | BE | AUXILIARY | ADVERB | NEGATION) || it.is(HELPERS);
    words.iter().take_while(helps).count()
}

/// Whether an object is the document or the project: "it", "this", a link, "the spec".
fn is_the_work(object: &[&Token]) -> bool {
    match object {
        [first, to, next, ..] if first.is("it") && to.is("to") => next.has(DETERMINER | PRONOUN),
        [first, second, ..] if first.is("this that") => {
            second.has(FUNCTION_WORD | ADVERB | ADJECTIVE | PARTICIPLE)
                || second.is(DATES)
                || second.is(DOCUMENTS)
        }
        [first, second, ..] if first.has(DETERMINER) => second.is(DOCUMENTS),
        [first, ..] => first.is("it this that") || first.is(DOCUMENTS) || is_link(first),
        [] => false,
    }
}

/// "By Friday" and "next week" are dates in a plan, and "every Friday" is a schedule.
fn is_dated(words: &[&Token]) -> bool {
    let is_relative =
        |pair: &[&Token]| pair[0].is("next this last") && pair[1].is("week month quarter");
    (words.iter().any(|it| it.is(DATES)) || words.windows(2).any(is_relative))
        && !words.iter().any(|it| it.is("every each"))
}

pub fn is_link(word: &Token) -> bool {
    word.has(MASKED) && word.word.starts_with("http")
}

/// Slack's editor curls apostrophes.
fn is_one_of(word: &Token, list: &str) -> bool {
    word.is(list)
        || (word.word.contains('’') && list.split(' ').any(|it| it == word.word.replace('’', "'")))
}
