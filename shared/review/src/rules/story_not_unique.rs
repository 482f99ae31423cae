use foldhash::HashMap;

use super::comparison::{excerpt, wording};
use super::prose::lexicon::{NEGATION, NUMBER, PREPOSITION, VERB};
use super::prose::{Phrase, Prose, Statement, Word};
use super::story::stories;
use super::{Hit, Rule};
use crate::Severity;

pub const RULE: Rule = Rule {
    name: "story_not_unique",
    summary: "Two user stories in which one role wants the same thing",
    reason: "The work is estimated twice, or built twice in different ways. Stories match when they \
        differ only in their benefit or in a verb such as \"have\", \"get\" or \"see\". An exact \
        copy is a `duplicate`.",
    bad: "- As a buyer, I want to see my order history.\n- As a buyer, I want to view my order history.",
    rewrite: "- As a buyer, I want to see my order history.",
    severity: Severity::Low,
    on_by_default: true,
    takes_terms: false,
    check,
};

/// These ask for a thing without saying what is done to it, so they match any other verb.
const LIGHT_VERBS: &str = "have get";
const VERBS_OF_SEEING: &str = "see view display show";

struct Wish<'a> {
    statement: &'a Statement<'a>,
    verb: Word<'a>,
}

fn check<'a>(prose: &'a Prose<'a>) -> Vec<Hit<'a>> {
    let mut firsts: HashMap<_, Wish> = HashMap::default();
    let mut hits = Vec::new();
    for story in stories(prose) {
        let (Some(role), Some(means)) = (story.role, story.means) else { continue };
        let (statement, verb) = (story.statement, means.first);
        let has_verb = verb.has(VERB) || verb.previous().word == "to";
        let object = stems(means).skip(usize::from(has_verb && verb.is_content()));
        let key: (Vec<_>, Vec<_>) = (stems(role).collect(), object.collect());
        if key.1.is_empty() {
            continue;
        }
        let first = firsts.entry(key).or_insert(Wish { statement, verb });
        if same_action(verb, first.verb) && !wording(statement).eq(wording(first.statement)) {
            let reason = format!("This asks for the same as “{}”.", excerpt(first.statement));
            let hit = Hit::new(means, reason, "Merge the two stories, or say how they differ.");
            hits.push(hit.citing(first.statement));
        }
    }
    hits
}

fn stems(phrase: Phrase<'_>) -> impl Iterator<Item = u32> {
    let words = phrase.words().filter(|w| w.is_content() || w.has(NUMBER | NEGATION | PREPOSITION));
    words.map(|word| word.stem)
}

fn same_action(one: Word, other: Word) -> bool {
    let undoes = |verb: Word| verb.is("delete remove cancel hide disable edit change update");
    one.stem == other.stem
        || (one.is(VERBS_OF_SEEING) && other.is(VERBS_OF_SEEING))
        || (one.is(LIGHT_VERBS) && !undoes(other))
        || (other.is(LIGHT_VERBS) && !undoes(one))
}
