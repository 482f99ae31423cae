//! Requirement documents as addressable clauses, with a reader for each input format.
//!
//! Every reader feeds one builder, so the same content gives the same clauses in any format.

mod builder;
mod document;
mod error;
mod format;
pub mod limits;
mod markup;
mod readers;

pub use document::{Clause, ClauseId, ClauseKind, Document, Section};
pub use error::ReadError;
pub use format::Format;
pub use readers::{isolate_pdf_reading, read, read_adf, read_slack};
