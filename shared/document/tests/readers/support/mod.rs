pub mod docx;
pub mod invariants;
pub mod pdf;

use proptest::test_runner::{Config, RngSeed};
use reqreview_document::{Clause, Document, Format, ReadError, read};

pub fn document(format: Format, source: impl AsRef<[u8]>) -> Document {
    let document = read(source.as_ref(), format).unwrap();
    invariants::check(&document);
    document
}

pub fn texts(document: &Document) -> Vec<&str> {
    document.clauses.iter().map(|clause| clause.text.as_str()).collect()
}

pub fn masked(clause: &Clause) -> Vec<&str> {
    clause.masked.iter().map(|range| &clause.text[range.clone()]).collect()
}

pub fn lines(document: &Document) -> Vec<u32> {
    document.clauses.iter().map(|clause| clause.line.unwrap()).collect()
}

#[track_caller]
pub fn assert_reads(format: Format, source: impl AsRef<[u8]>, expected: &[&str]) {
    assert_eq!(texts(&document(format, source)), expected);
}

#[track_caller]
pub fn refusal(format: Format, source: impl AsRef<[u8]>) -> ReadError {
    read(source.as_ref(), format).map(|document| document.clauses.len()).unwrap_err()
}

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
