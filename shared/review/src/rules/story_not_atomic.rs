use super::prose::lexicon::{PUNCTUATION, QUOTED};
use super::prose::{Phrase, Prose, Word};
use super::story::stories;
use super::{Hit, Rule};
use crate::Severity;

pub const RULE: Rule = Rule {
    name: "story_not_atomic",
    summary: "A user story that asks for more than one thing",
    reason: "The parts cannot be estimated, ranked or accepted separately. Only the wish is read: a \
        conjunction in the role or the benefit, in a range or in a fixed pair such as \"drag and \
        drop\" is left alone.",
    bad: "As a customer, I want to download invoices and change my plan.",
    rewrite: "- As a customer, I want to download invoices.\n- As a customer, I want to change my plan.",
    severity: Severity::Low,
    on_by_default: true,
    takes_terms: false,
    check,
};

const FIXED_PAIRS: &[&str] = &[
    "drag and drop",
    "terms and conditions",
    "copy and paste",
    "cut and paste",
    "look and feel",
    "date and time",
    "username and password",
    "pros and cons",
    "back and forth",
    "profit and loss",
    "q & a",
    "r & d",
    "whether or not",
];

fn check<'a>(prose: &'a Prose<'a>) -> Vec<Hit<'a>> {
    let joints = stories(prose).filter_map(|story| story.means?.words().find_map(joint));
    let report = |span: Phrase<'a>| {
        let reason =
            format!("“{}” joins two things that could be delivered separately.", span.text());
        Hit::new(span, reason, "Write one story for each.")
    };
    joints.map(report).collect()
}

/// A conjunction, with the word on each side of it.
fn joint(word: Word) -> Option<Phrase> {
    let last = match word.word {
        "as" if word.starts("as well as") => word.step(2),
        "and" | "or" | "&" => word,
        "/" if word.previous().is_verb() && word.next().is_content() => word,
        _ => return None,
    };
    let is_one_thing = word.has(QUOTED)
        || FIXED_PAIRS.iter().any(|pair| word.previous().starts(pair))
        || (word.word == "and" && word.before().take(6).any(|earlier| earlier.word == "between"))
        || (word.word == "or" && word.next().is("more less fewer later newer not"));
    let first = if word.previous().has(PUNCTUATION) { word } else { word.previous() };
    let next = last.after().take(3).find(|next| next.is_content()).unwrap_or(last);
    (!is_one_thing).then(|| first.through(next))
}
