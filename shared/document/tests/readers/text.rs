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
