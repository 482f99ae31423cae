//! The texts that the tests have reviewed, and the scripted model that faults them.

use reqreview_review::Severity;
use reqreview_tests::fakes::reviewer::Reviewer;

pub const TEXT: &str = "Refunds shall be paid promptly.";
pub const PAGE: &str = "<p>Refunds shall be paid promptly.</p>";
pub const LONG_PAGE_FINDINGS: usize = 50;

/// Faults "promptly" and each of [`faulty_sentences`], in other words on each call, so that two reviews can be told apart.
pub fn reviewer() -> Reviewer {
    let words = (1..=LONG_PAGE_FINDINGS).map(|number| format!("in {number}ish"));
    let faults =
        Some(words.chain(["promptly".into()]).map(|word| (word, Severity::High)).collect());
    Reviewer { faults, varies_wording: true, ..Reviewer::default() }
}

/// Sentences with one finding each, no two of which a comment can group.
pub fn faulty_sentences(count: usize) -> Vec<String> {
    (1..=count)
        .map(|number| format!("Refunds of type T{number} shall be paid in {number}ish days."))
        .collect()
}

pub fn paragraphs(sentences: &[String]) -> String {
    sentences.iter().map(|sentence| format!("<p>{sentence}</p>")).collect()
}

/// A page whose review takes more than one post.
pub fn long_page() -> String {
    paragraphs(&faulty_sentences(LONG_PAGE_FINDINGS))
}
