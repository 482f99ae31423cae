use super::prose::lexicon::{GERUND, PERSON, PLURAL, PUNCTUATION};
use super::prose::{Phrase, Prose};
use super::{Hit, Rule};
use crate::Severity;

pub const RULE: Rule = Rule {
    name: "open_ended_list",
    summary: "A list that trails off with \"etc.\" or \"and so on\"",
    reason: "The items that are not named are neither estimated, built nor tested, yet the author \
        still expects them.",
    bad: "Reports can be exported as CSV, PDF, etc.",
    rewrite: "Reports can be exported as CSV and as PDF.",
    severity: Severity::Medium,
    on_by_default: true,
    takes_terms: true,
    check,
};

const TERMS: &str = "etc,et cetera,and so on,and so forth,and the like,and more,and others,\
    among others,among other things,amongst others,not limited to,or similar,and similar,\
    and much more,and many more,and many other,or whatever,to name a few,\
    and other,or other,...,…";

fn check<'a>(prose: &'a Prose<'a>) -> Vec<Hit<'a>> {
    let report = |term: Phrase<'a>| {
        let reason = format!("“{}” leaves the list open, so its scope is unknown.", term.text());
        let is_mild = term.first.is_in_purpose() || names_a_class(term);
        Hit::new(term, reason, "List every item, or say where the full list is kept.")
            .at_most(if is_mild { Severity::Low } else { Severity::Medium })
    };
    prose.listed(&RULE, TERMS).into_iter().filter(|&term| ends_list(term)).map(report).collect()
}

/// "And more than 5" and "and others can read it" go on with the sentence.
fn ends_list(term: Phrase) -> bool {
    if term.first.has(PUNCTUATION) {
        // Not "Loading…", "Save as…" or "1, 2, …, 10".
        let follows_items = term.first.before().take(3).any(|word| word.word == ",");
        let ends = term.next().is_edge() || term.next().is(". ) ;");
        return follows_items && ends && !term.previous().has(GERUND);
    }
    let is_path = term.next().word == "/";
    let goes_on = term.last.is("more others similar") || term.first.next().word == "other";
    !is_path && (!goes_on || term.next().has(PUNCTUATION) || names_a_class(term))
}

/// "And similar activities", or "and other common languages" at the end of a list.
fn names_a_class(term: Phrase) -> bool {
    let follows_items = term.first.before().take(4).any(|word| word.word == ",");
    let opens = term.last.word == "similar" || (term.first.next().word == "other" && follows_items);
    let head = term.last.after().take(3).take_while(|word| word.is_content()).last();
    opens && head.is_some_and(|it| it.has(PLURAL) && !it.has(PERSON) && it.next().has(PUNCTUATION))
}
