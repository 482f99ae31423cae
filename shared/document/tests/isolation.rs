//! PDFs read as the worker and the command line read them: in a second process.

#[path = "readers/support/pdf.rs"]
mod pdf;

use reqreview_document::{Document, Format, ReadError};

fn main() {
    reqreview_document::isolate_pdf_reading();
    // Test runners ask for the names of the tests first.
    if std::env::args().any(|argument| argument == "--list") {
        return;
    }
    clauses_and_refusals_reach_the_parent();
    if cfg!(target_os = "linux") {
        a_small_file_cannot_overflow_the_stack();
    }
}

fn read(file: impl AsRef<[u8]>) -> Result<Document, ReadError> {
    reqreview_document::read(file.as_ref(), Format::Pdf)
}

fn clauses_and_refusals_reach_the_parent() {
    let document = read(pdf::file(&[&(pdf::page(&[(72, 700, "Text.")]) + "/Picture Do")])).unwrap();
    assert_eq!(document.clauses[0].text, "Text.");
    assert_eq!(document.unread, ["image on page 1"]);
    assert_eq!(read(pdf::file(&["/Picture Do"])), Err(ReadError::Scanned));
}

/// The library parses a font's character map by recursion.
fn a_small_file_cannot_overflow_the_stack() {
    let file = pdf::with_character_map(&pdf::page(&[(72, 700, "Text.")]), &"[(])".repeat(300_000));
    assert_eq!(read(file), Err(ReadError::TooMuchMemory));
}
