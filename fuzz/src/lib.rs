//! What the fuzz targets share with the readers' tests.

#[path = "../../shared/document/tests/readers/support/docx.rs"]
pub mod docx;
#[path = "../../shared/document/tests/readers/support/invariants.rs"]
mod invariants;

use reqreview_document::{Document, ReadError};

/// Any refusal is fine but a timeout, which is a hang that the reader survived.
pub fn check(result: Result<Document, ReadError>) {
    match result {
        Ok(document) => invariants::check(&document),
        Err(error) => assert_ne!(error, ReadError::TooSlow),
    }
}
