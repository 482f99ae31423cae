//! What holds for any text.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use reqreview_review::{Standards, rules};

use crate::document;

const PIECES: &[&str] = &[
    "As a user,",
    "As",
    "I want",
    "I",
    "to",
    "so that",
    "and",
    "or",
    "/",
    "it",
    "they",
    "must",
    "not",
    "fast",
    "large",
    "TBD",
    "etc.",
    "within",
    "at least",
    "$",
    "30",
    "5ms",
    "1,000",
    "days",
    "the",
    "file",
    "is",
    "approved",
    "FRT",
    "e-mail",
    "email",
    "means",
    "(",
    ")",
    "\"",
    "’",
    ":",
    ";",
    ".",
    "?",
    "`x`",
    "é",
    "İ",
    "中文",
    "\n\n",
    "\n- ",
    "\n# ",
    "\n\n| a | b |\n|-|-|\n|",
    "|",
];

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 500,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn findings_are_complete_and_repeatable(
        pieces in prop::collection::vec((prop::sample::select(PIECES), prop::bool::weighted(0.9)), 0..40),
    ) {
        let text: String = pieces.iter().flat_map(|&(piece, spaced)| [piece, if spaced { " " } else { "" }]).collect();
        let document = document(&text);
        let checked = rules::check(&document, &Standards::default());
        for finding in &checked.findings {
            let clause = document.clause(finding.clauses[0]).unwrap();
            prop_assert_eq!(finding.quote.as_ref(), Some(&clause.text));
            let span = finding.span.as_deref().unwrap();
            prop_assert!(!span.is_empty() && clause.text.contains(span));
            prop_assert!(!finding.reason.is_empty() && !finding.resolved_by.is_empty());
        }
        prop_assert_eq!(checked, rules::check(&document, &Standards::default()));
        rules::states_requirement(&document);
    }
}
