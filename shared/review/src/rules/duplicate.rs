use foldhash::HashMap;

use super::comparison::{Setting, comparable, setting, wording};
use super::prose::Prose;
use super::prose::lexicon::{BE, MODAL, VERB_S};
use super::story::Story;
use super::{Hit, Rule};
use crate::{Severity, kind};

pub const RULE: Rule = Rule {
    name: kind::DUPLICATE,
    summary: "A requirement that is stated twice",
    reason: "One copy gets edited and the other does not, and then they disagree. Letter case, \
        numbering and punctuation are ignored. A repeat that its heading may explain is \
        reported at low severity, and one in a parallel list (\"Admins can:\", \"Guests can:\") not at all.",
    bad: "- Invoices are kept for 7 years.\n- Invoices are kept for 7 years.",
    rewrite: "- Invoices are kept for 7 years.",
    severity: Severity::Medium,
    on_by_default: true,
    takes_terms: false,
    check,
};

fn check<'a>(prose: &'a Prose<'a>) -> Vec<Hit<'a>> {
    let mut firsts = HashMap::default();
    let mut hits = Vec::new();
    for statement in comparable(prose) {
        let first = *firsts.entry(wording(statement).collect::<Vec<_>>()).or_insert(statement);
        if first.clause.id == statement.clause.id {
            continue;
        }
        let severity = match setting(prose, first, statement) {
            // With no main verb it may be a label or a formula, repeated on purpose.
            Setting::Same
                if statement.has(MODAL | BE | VERB_S) || Story::of(statement).is_some() =>
            {
                Severity::Medium
            }
            Setting::Same | Setting::Apart | Setting::Variants => Severity::Low,
            Setting::Parallel => continue,
        };
        let reason = "This repeats an earlier requirement, so an edit to one will miss the other.";
        let hit = Hit::new(statement.whole(), reason.to_owned(), "Keep one, and refer to it.");
        hits.push(hit.citing(first).at_most(severity));
    }
    hits
}
