use reqreview_document::ClauseKind;

use super::prose::lexicon::{CAPITALISED, QUOTED};
use super::prose::{Phrase, Prose, Statement, Word};
use super::story::Story;
use super::{Hit, Rule};
use crate::Severity;

pub const RULE: Rule = Rule {
    name: "story_not_minimal",
    summary: "A user story that carries notes, examples or further sentences",
    reason: "Detail in brackets or in a trailing remark is easily missed, and is never tested. It \
        belongs in the acceptance criteria.",
    bad: "As a customer, I want to download invoices (see the mock-up from March).",
    rewrite: "As a customer, I want to download invoices.",
    severity: Severity::Low,
    on_by_default: true,
    takes_terms: false,
    check,
};

const CURE: &str =
    "Keep the role, the wish and the benefit, and move the rest to the acceptance criteria.";

fn check<'a>(prose: &'a Prose<'a>) -> Vec<Hit<'a>> {
    let mut hits = Vec::new();
    for (position, statement) in prose.statements.iter().enumerate() {
        let story = Story::of(statement).filter(|_| statement.is_requirement());
        let Some(means) = story.and_then(|story| story.role.and(story.means)) else { continue };
        if let Some(aside) = statement.words().skip(means.first.index).find_map(aside) {
            let reason = format!("“{}” adds detail that a story should not carry.", aside.text());
            hits.push(Hit::new(aside, reason, CURE));
        } else if prose.statements.get(position + 1).is_some_and(|next| continues(statement, next))
        {
            let reason = "The story runs on into a further sentence.".to_owned();
            hits.push(Hit::new(statement.whole(), reason, CURE));
        }
    }
    hits
}

fn aside(word: Word) -> Option<Phrase> {
    let opens = match word.word {
        // "(SSO)" gives a short name to the words before it.
        "(" | "[" => {
            !(word.step(2).is(") ]") && (word.next().has(CAPITALISED) || word.next().word == "s"))
        }
        ";" | "-" | "–" | "—" | ":" => {
            word.previous().is_content() && word.after().nth(2).is_some()
        }
        "including" | "e.g" | "i.e" => true,
        "such" => word.next().word == "as",
        "like" => word.next().has(CAPITALISED) || word.previous().word == ",",
        "for" => word.next().is("example instance"),
        _ => false,
    };
    if !opens || word.has(QUOTED) {
        return None;
    }
    let rest = word.after().take(8).take_while(|next| !next.is(". , so"));
    let last = rest.clone().find(|next| next.is(") ]")).or_else(|| rest.last());
    Some(word.through(last.unwrap_or(word)))
}

/// Whether `next` is a further sentence of the story's paragraph.
fn continues(story: &Statement, next: &Statement) -> bool {
    story.clause.kind != ClauseKind::TableRow
        && story.clause.block == next.clause.block
        && Story::of(next).is_none_or(|next| next.role.is_none())
}
