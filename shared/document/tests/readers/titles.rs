//! Headings that are typed and not styled.

use reqreview_document::ClauseKind::Heading;
use reqreview_document::Format::{self, Adf, Docx, Html, Markdown, Text};
use serde_json::json;

use crate::support::docx::package;
use crate::support::{assert_reads, document};

fn headings(format: Format, source: impl AsRef<[u8]>) -> Vec<String> {
    let clauses = document(format, source).clauses.into_iter();
    clauses.filter(|clause| clause.kind == Heading).map(|clause| clause.text).collect()
}

#[test]
fn a_bold_line_is_a_heading_in_every_format_that_has_bold() {
    let word = "<w:p><w:r><w:rPr><w:b/></w:rPr><w:t>Gift cards</w:t></w:r></w:p>\
        <w:p><w:r><w:t>Cards last a year.</w:t></w:r></w:p>";
    let adf = json!({"type": "doc", "version": 1, "content": [
        {"type": "paragraph", "content": [{"type": "text", "text": "Gift cards", "marks": [{"type": "strong"}]}]},
        {"type": "paragraph", "content": [{"type": "text", "text": "Cards last a year."}]},
    ]});
    for (format, source) in [
        (Markdown, b"**Gift cards**\n\nCards last a year.".to_vec()),
        (Markdown, b"**Gift** **cards**\nCards last a year.".to_vec()),
        (Html, b"<p><b>Gift cards</b><br>Cards last a year.</p>".to_vec()),
        (Docx, package(word.as_bytes(), &[])),
        (Adf, adf.to_string().into_bytes()),
    ] {
        assert_eq!(headings(format, source), ["Gift cards"], "{format:?}");
    }
}

#[test]
fn a_statement_or_a_lead_in_is_no_heading_even_in_bold() {
    for source in [
        "**Cards must be cheap**\n\nThey are sold online.",
        "**Cards arrive quickly**\n\nThey are sold online.",
        "**Owner: Dana**\n\nCards last a year.",
        "**Gift** cards\n\nCards last a year.",
        "**Admins:**\n\n- void cards",
        "Cards last a year.\n\n**Gift cards**",
        "Dark theme\n\nCards last a year.",
        "> **Gift cards**\n>\n> Cards last a year.",
    ] {
        assert_eq!(headings(Markdown, source), [""; 0], "{source}");
    }
}

#[test]
fn plain_text_has_headings_by_name_capitals_and_number() {
    let source = "1. PURPOSE\n\nWe sell cards.\n\n2. Selling\n\nTills print them.\n\n\
        2.1 Online sales\n\nSteps:\n\n1. Pick a card\n2. Pay\n\n3. REFUNDS\n- Cards are final.";
    assert_eq!(headings(Text, source), ["PURPOSE", "Selling", "2.1 Online sales", "REFUNDS"]);
    let source = "Overview\nWe sell cards.\n\nSelling online\nThe shop lists every card.";
    assert_eq!(headings(Text, source), ["Overview", "Selling online"]);
    assert_eq!(headings(Text, "1. Overview\n2. Scope\n\nWe sell cards."), [""; 0]);
}

#[test]
fn a_typed_heading_falls_under_the_styled_one() {
    let read =
        document(Markdown, "## Cards\n\n**Selling**\n\nTills print them.\n\n## Tax\n\nNone.");
    let above = |index| read.headings(&read.clauses[index]).map(|it| &it.text).collect::<Vec<_>>();
    assert_eq!(above(2), ["Selling", "Cards"]);
    assert_eq!(above(4), ["Tax"]);
}

#[test]
fn a_title_stays_apart_from_the_next_line_and_a_wrapped_line_does_not() {
    assert_reads(
        Text,
        "Gift cards\nTills print them on request.",
        &["Gift cards", "Tills print them on request."],
    );
    assert_reads(Text, "Tills accept Apple\nPay cards.", &["Tills accept Apple Pay cards."]);
}

#[test]
fn a_feature_file_is_text_with_a_clause_for_each_step() {
    let source = "Feature: Cards\n\n  Background:\n    Given a till\n\n  Scenario: Sale\n    When a card is sold\n    Then it is active";
    let format = Format::of_file("cards.feature").unwrap();
    let steps = [
        "Feature: Cards",
        "Background:",
        "Given a till",
        "Scenario: Sale",
        "When a card is sold",
        "Then it is active",
    ];
    assert_reads(format, source, &steps);
    assert_eq!(headings(format, source), [""; 0]);
}
