//! Checks that need no model: one rule a file, each with its reason, a bad example and a rewrite.

mod absolute;
mod ambiguous_pronoun;
mod and_or;
mod claim;
mod comparative;
mod comparison;
mod compound_requirement;
mod contradiction;
mod duplicate;
mod escape_clause;
mod hit;
mod inconsistent_term;
mod indefinite_timing;
mod intent;
mod message;
mod missing_actor;
mod missing_unit;
mod near_duplicate;
mod open_ended_list;
mod placeholder;
mod prose;
mod quantity;
mod reference;
mod story;
mod story_malformed;
mod story_not_atomic;
mod story_not_minimal;
mod story_not_uniform;
mod story_not_unique;
mod undefined_acronym;
mod vague_term;

use reqreview_document::{ClauseKind, Document};

pub use intent::is_binding;
pub(crate) use intent::sets_aside;
pub use message::states_requirement;
#[cfg(test)]
pub(crate) use near_duplicate::Thresholds;
pub use reference::reference;

use crate::{Finding, Severity, Standards};
use hit::Hit;
use prose::Prose;

pub struct Rule {
    /// Also the kind of its findings.
    pub name: &'static str,
    /// What it finds, in one line.
    pub summary: &'static str,
    /// Why that matters, and what the rule leaves alone.
    pub reason: &'static str,
    /// Markdown that the rule reports.
    pub bad: &'static str,
    /// The same, as no rule reports it.
    pub rewrite: &'static str,
    /// The highest that it gives.
    pub severity: Severity,
    pub on_by_default: bool,
    /// Whether `[terms]` in a team's standards can add to its list.
    pub takes_terms: bool,
    check: for<'a> fn(&'a Prose<'a>) -> Vec<Hit<'a>>,
}

impl Rule {
    pub fn is_on(&self, standards: &Standards) -> bool {
        standards.rules.get(self.name).copied().unwrap_or(self.on_by_default)
    }
}

pub static ALL: &[Rule] = &[
    vague_term::RULE,
    escape_clause::RULE,
    open_ended_list::RULE,
    placeholder::RULE,
    indefinite_timing::RULE,
    absolute::RULE,
    comparative::RULE,
    and_or::RULE,
    ambiguous_pronoun::RULE,
    missing_actor::RULE,
    missing_unit::RULE,
    compound_requirement::RULE,
    undefined_acronym::RULE,
    inconsistent_term::RULE,
    contradiction::RULE,
    duplicate::RULE,
    near_duplicate::RULE,
    story_malformed::RULE,
    story_not_atomic::RULE,
    story_not_minimal::RULE,
    story_not_uniform::RULE,
    story_not_unique::RULE,
];

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Checked {
    /// In document order, with their ids left empty.
    pub findings: Vec<Finding>,
    /// What the rules could not check, as whole sentences.
    pub notes: Vec<String>,
}

pub fn check(document: &Document, standards: &Standards) -> Checked {
    let lower = prose::lower_case(document);
    let prose = Prose::new(document, &lower, standards);
    let hits = (ALL.iter().filter(|rule| rule.is_on(standards)))
        .flat_map(|rule| (rule.check)(&prose).into_iter().map(move |hit| (rule, hit)));
    let (findings, left_out) = hit::findings(hits.collect());
    let crowding = (left_out > 0).then(|| {
        format!(
            "The rules report at most {} findings in one clause and left out {left_out}. Split the \
             longest sentences to see them.",
            hit::MOST_IN_A_CLAUSE
        )
    });
    let notes = [language_note(&prose), background_note(&prose), code_note(document), crowding];
    Checked { findings, notes: notes.into_iter().flatten().collect() }
}

/// What the rules that find conflicts report under each of `settings`, for cross-validation.
#[cfg(test)]
pub(crate) fn check_pairs(document: &Document, settings: &[Thresholds]) -> Vec<Vec<Finding>> {
    let (lower, standards) = (prose::lower_case(document), Standards::default());
    let prose = Prose::new(document, &lower, &standards);
    let (exact, near) = (&contradiction::RULE, &near_duplicate::RULE);
    let (contradictions, _) =
        hit::findings((exact.check)(&prose).into_iter().map(|hit| (exact, hit)).collect());
    let under = |thresholds| {
        let hits = near_duplicate::check(&prose, thresholds).into_iter().map(|hit| (near, hit));
        [contradictions.clone(), hit::findings(hits.collect()).0].concat()
    };
    settings.iter().map(under).collect()
}

fn background_note(prose: &Prose) -> Option<String> {
    let is_all_background = !prose.statements.is_empty() && prose.requirements().next().is_none();
    let note = "The rules found no requirement to check: the text reads as background, goals, \
        examples or questions.";
    is_all_background.then(|| note.to_owned())
}

fn code_note(document: &Document) -> Option<String> {
    let bytes = |is_counted: fn(ClauseKind) -> bool| -> usize {
        let clauses = document.clauses.iter().filter(|clause| is_counted(clause.kind));
        clauses.map(|clause| clause.text.len()).sum()
    };
    let note = "Most of this document is in code blocks, which the rules do not check. Move any \
        requirements or scenarios out of them to have them checked.";
    (bytes(|kind| kind == ClauseKind::Code) > bytes(ClauseKind::is_prose)).then(|| note.to_owned())
}

fn language_note(prose: &Prose) -> Option<String> {
    let unchecked = match prose.foreign.len() {
        0 => return None,
        _ if prose.statements.is_empty() => {
            "This document is in another language, so they did not check it".to_owned()
        }
        1 => "They checked the English clauses, and not the one in another language".to_owned(),
        count => {
            format!("They checked the English clauses, and not the {count} in another language")
        }
    };
    Some(format!("The rules are for English. {unchecked}; a model can review any language."))
}
