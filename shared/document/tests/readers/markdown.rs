use reqreview_document::ClauseKind::{Code, Heading, ListItem, Sentence, TableRow};
use reqreview_document::Format::Markdown;

use crate::support::{assert_reads, document, lines, masked, texts};

#[test]
fn each_clause_has_its_kind_and_line() {
    let source = "---\ntitle: Refunds\n---\n# Refunds\n\nOne is\nwrapped. Two\nis too.\n\n- [x] Item\n\n| A |  B |\n|---|---|\n| 1 | 2 |\n\n```\nx > 1\n```\n\n<div>\n<p>Raw.</p>\n</div>\n";
    let read = document(Markdown, source);
    assert_eq!(
        texts(&read),
        ["Refunds", "One is wrapped.", "Two is too.", "Item", "A: 1; B: 2", "x > 1", "Raw."]
    );
    let kinds: Vec<_> = read.clauses.iter().map(|clause| clause.kind).collect();
    assert_eq!(kinds, [Heading, Sentence, Sentence, ListItem, TableRow, Code, Sentence]);
    assert_eq!(lines(&read), [4, 6, 7, 10, 14, 17, 21]);
}

#[test]
fn a_clause_knows_the_headings_above_it() {
    let read = document(Markdown, "# A\n## B\n### C\n## D\nText.");
    let above: Vec<_> =
        read.headings(&read.clauses[4]).map(|heading| heading.text.as_str()).collect();
    assert_eq!(above, ["D", "A"]);
}

#[test]
fn an_item_knows_what_introduces_it() {
    let read = document(
        Markdown,
        "The system shall:\n\n- log\n  - errors\n  - refunds\n- retry\n\nDone.\n\n- alone",
    );
    let lead_ins: Vec<_> =
        read.clauses.iter().map(|clause| clause.lead_in.map(|id| id.index())).collect();
    assert_eq!(lead_ins, [None, Some(0), Some(1), Some(1), Some(0), None, None]);
}

#[test]
fn placeholders_and_generics_are_text() {
    for text in [
        "The limit is <TBD> a day.",
        "It returns Vec<Order> or List<Object> or Box<S>.",
        "See <link to design> within <time limit> for <a number> of days.",
        "It must escape <script> and <title> tags.",
    ] {
        assert_reads(Markdown, text, &[text]);
    }
    assert_reads(Markdown, r"Escaped \<TBD\> and \<TBD>.", &["Escaped <TBD> and <TBD>."]);
    assert_reads(Markdown, "<TBD>\n- one\n- `<T>`", &["<TBD>", "one", "<T>"]);
}

#[test]
fn raw_html_is_read() {
    let source = "<details><summary>More</summary>\n\nIn **full**.\n\n</details>\n\n<table><tr><th>A<th>B\n<tr><td>\n\n*5*\n\n<td>30 s</table>\n\nOne<br>Two <b>bo</b>ld";
    assert_reads(Markdown, source, &["More", "In full.", "A: 5; B: 30 s", "One", "Two bold"]);
}

#[test]
fn struck_text_and_comments_are_dropped() {
    assert_reads(
        Markdown,
        "Within ~~30~~ 14 <del>weeks</del>days<!-- or\nnot --> ~~at most~~.",
        &["Within 14 days."],
    );
}

#[test]
fn arithmetic_and_ranges_keep_their_signs() {
    for text in [
        "It holds 2*3*4 items.",
        "It takes ~5 s to ~10 s.",
        "It takes 3~5 or 7~10 days.",
        "需要3~5天或7~10天。",
    ] {
        assert_reads(Markdown, text, &[text]);
    }
}

#[test]
fn text_between_rules_is_no_front_matter() {
    assert_reads(
        Markdown,
        "---\nRefunds are paid.\n\n---\nOwner: Dana\n\n---\n",
        &["Refunds are paid.", "Owner: Dana"],
    );
}

#[test]
fn code_and_addresses_are_masked() {
    let read = document(
        Markdown,
        "Call `fast` at <https://a.example/fast_x>, or (https://b.example/etc).",
    );
    assert_eq!(
        masked(&read.clauses[0]),
        ["fast", "https://a.example/fast_x", "https://b.example/etc"]
    );
}

#[test]
fn a_row_keeps_cells_that_its_header_lacks() {
    assert_reads(
        Markdown,
        "| A | B |\n|-|-|\n| 1 | 2 | extra |\n| 3 |",
        &["A: 1; B: 2; extra", "A: 3; B: —"],
    );
}

#[test]
fn images_are_listed_without_their_tokens_or_data() {
    let read = document(
        Markdown,
        "![a](flow.png) ![a](flow.png) ![b](https://x.example/b.png?token=1) ![](data:image/png;base64,AAAA)",
    );
    assert_eq!(read.unread, ["image flow.png", "image x.example/b.png", "image"]);
    assert!(!read.has_prose());
}

#[test]
fn directives_count_outside_code() {
    let source = "Text. <!-- reqreview: dismiss 7f3a9 <TBD> is fine -->\n\n<!-- Reqreview:\nreopen 1 -->\n\n`<!-- reqreview: no -->`";
    assert_eq!(document(Markdown, source).directives, ["dismiss 7f3a9 <TBD> is fine", "reopen 1"]);
}

#[test]
fn a_no_break_space_after_a_marker_is_a_space() {
    let read = |source: &str| document(Markdown, source);
    let typed = "# Refunds\n\n- Pay in 5 days\n- Charge no fee\n\n1. Ask\n2) Pay\n";
    assert_eq!(read(&typed.replace(' ', "\u{a0}")), read(typed));
    assert!(read(&format!("{}Indented text.", "\u{a0}".repeat(4))).has_prose());
}

#[test]
fn a_table_as_pandoc_writes_it_is_read_by_its_columns() {
    let table = "  -----------------------
  ID   Text         Rank
  ---- ------------ -----
  R1   Badges are   Must
       printed.

  R2   None.        Could
  -----------------------";
    let rows =
        ["ID: R1; Text: Badges are printed.; Rank: Must", "ID: R2; Text: None.; Rank: Could"];
    let source = format!("Before.\n\n{table}\n\nAfter.");
    assert_reads(Markdown, &source, &["Before.", rows[0], rows[1], "After."]);
    assert_eq!(lines(&document(Markdown, &source)), [1, 6, 9, 12]);
    assert!(!document(Markdown, "    id  name\n    --- ----\n    1   TBD").has_prose());
    assert_eq!(document(Markdown, "id  name\n--- ----\n1   a\n## Scope").sections.len(), 1);
    assert!(!document(Markdown, format!("```\n\n{table}\n```")).has_prose());
}
