//! Requirement documents as addressable clauses, with a reader for each input format.

mod document;

pub use document::{Clause, ClauseId, ClauseKind, Document, Section};
