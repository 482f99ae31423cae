use reqreview_document::ClauseKind::{Code, Heading, ListItem, Sentence};
use reqreview_document::Format::Text;

use crate::support::{assert_reads, document, lines, texts};

#[test]
fn typed_conventions_give_structure() {
    let read = document(
        Text,
        "Refunds\n=======\n    It shall:\n1. log each\n   refund\n   • twice\n2) retry\nDone.\n```\nx\n```",
    );
    assert_eq!(
        texts(&read),
        ["Refunds", "It shall:", "log each refund", "twice", "retry", "Done.", "x"]
    );
    let kinds: Vec<_> = read.clauses.iter().map(|clause| clause.kind).collect();
    assert_eq!(kinds, [Heading, Sentence, ListItem, ListItem, ListItem, Sentence, Code]);
    assert_eq!(lines(&read), [1, 3, 4, 6, 7, 8, 10]);
    assert_eq!(read.clauses[3].lead_in, Some(read.clauses[2].id));
}

#[test]
fn markup_is_only_text() {
    for text in ["Keep <b>a_b_c</b> and *stars* &amp; <!-- this -->.", "> 5 retries fail."] {
        assert_reads(Text, text, &[text]);
    }
}

#[test]
fn a_wrapped_number_is_no_list_marker() {
    assert_reads(
        Text,
        "The limit rises to\n14. It stays there.",
        &["The limit rises to 14.", "It stays there."],
    );
}

#[test]
fn tables_can_be_drawn_with_bars_or_tabs() {
    for table in [
        "| Tier | Wait |\n|---|---|\n| | 30 s |",
        "Tier\tWait\nGold\t5 s\n\t30 s",
        "+--+--+\n| Tier | Wait |\n+==+==+\n| | 30 s |\n+--+--+",
    ] {
        assert_eq!(texts(&document(Text, table)).pop(), Some("Tier: —; Wait: 30 s"), "{table}");
    }
}

#[test]
fn text_between_double_tildes_is_struck_out() {
    assert_reads(Text, "Within ~~30~~ 14 days ~~or\nso~~.", &["Within 14 days."]);
    assert_reads(Text, "About ~~30 days.", &["About ~~30 days."]);
}

#[test]
fn lettered_items_are_a_list_and_a_unit_is_not() {
    assert_reads(
        Text,
        "Doors open:\n  a. at once;\n  b. alone.",
        &["Doors open:", "at once;", "alone."],
    );
    assert_reads(Text, "Doors open in 2\nh. They close.", &["Doors open in 2 h.", "They close."]);
}

#[test]
fn a_footnote_mark_does_not_join_two_sentences() {
    assert_reads(
        Text,
        "Codes expire.[2] Staff renew them.",
        &["Codes expire.[2]", "Staff renew them."],
    );
}

#[test]
fn columns_lined_up_with_spaces_are_a_table() {
    let rows =
        ["Size: Small; Rule: Opens at once; Fee: 3", "Size: Large; Rule: —; Fee: 4", "After."];
    let plain = "\
Size   Rule           Fee
-----  -------------  ---
Small  Opens at once    3
Large                   4

After.";
    let framed = "\
-------------------
Size   Rule     Fee
------ -------- ---
Small  Opens at 3
       once

Large           4
-------------------
After.";
    assert_reads(Text, plain, &rows);
    assert_reads(Text, framed, &rows);
}
