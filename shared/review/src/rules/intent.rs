//! Whether a clause binds.

use reqreview_document::Clause;

use super::prose::{self, Topic, Vocabulary};

/// Whether a clause is unmistakably a requirement: it says "shall" or "must", and does not ask.
pub fn is_binding(clause: &Clause) -> bool {
    let lower = clause.text.to_ascii_lowercase();
    clause.kind.is_prose()
        && (lower.contains("shall") || lower.contains("must"))
        && !lower.ends_with('?')
        && prose::binds(&Vocabulary::default().tokenise(&clause.text, &lower, &clause.masked))
}

/// Whether a heading announces background, definitions or what is out of scope.
pub fn sets_aside(heading: &str) -> bool {
    let lower = heading.to_ascii_lowercase();
    let topic = prose::topic(&Vocabulary::default().tokenise(heading, &lower, &[]));
    topic.is_some_and(|topic| topic != Topic::Requirements)
}
