use std::collections::HashMap;

use super::comparison::{Setting, comparable, setting, wording};
use super::prose::Prose;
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
    let mut firsts = HashMap::new();
    let mut hits = Vec::new();
    for statement in comparable(prose) {
        let first = *firsts.entry(wording(statement).collect::<Vec<_>>()).or_insert(statement);
        if first.clause.id == statement.clause.id {
            continue;
        }
        let severity = match setting(prose, first, statement) {
            Setting::Same => Severity::Medium,
            Setting::Apart => Severity::Low,
            Setting::Parallel => continue,
        };
        let reason = "This repeats an earlier requirement, so an edit to one will miss the other.";
        let hit = Hit::new(statement.whole(), reason.to_owned(), "Keep one, and refer to it.");
        hits.push(hit.citing(first).at_most(severity));
    }
    hits
}
