use pdf_extract::{Stream, dictionary};
use reqreview_document::Format::{Adf, Docx, Html, Markdown, Pdf, Storage, Text};
use reqreview_document::limits::*;
use reqreview_document::{ReadError, read_adf};
use serde_json::json;

use crate::support::{document, docx, pdf, refusal};

#[test]
fn text_is_read_up_to_its_limit() {
    assert_eq!(document(Text, "a".repeat(MAX_TEXT_BYTES)).clauses.len(), 1);
    assert_eq!(refusal(Text, "a".repeat(MAX_TEXT_BYTES + 1)), ReadError::TextTooLarge);
}

#[test]
fn a_large_file_is_refused_unopened() {
    assert_eq!(
        refusal(Pdf, vec![0; MAX_FILE_BYTES + 1]),
        ReadError::FileTooLarge { limit: MAX_FILE_BYTES }
    );
    assert_eq!(
        refusal(Markdown, vec![0; MAX_TEXT_FILE_BYTES + 1]),
        ReadError::FileTooLarge { limit: MAX_TEXT_FILE_BYTES }
    );
}

#[test]
fn too_many_clauses_or_nodes_are_refused() {
    assert_eq!(refusal(Text, "好。".repeat(MAX_CLAUSES + 1)), ReadError::TooManyClauses);
    assert_eq!(refusal(Storage, "<b/>".repeat(MAX_NODES + 1)), ReadError::TooManyNodes);
    assert_eq!(refusal(Adf, "[0,".repeat(MAX_NODES)), ReadError::TooManyNodes);
}

#[test]
fn deep_nesting_is_refused() {
    assert_eq!(document(Html, "<div>".repeat(MAX_DEPTH) + "Text.").clauses.len(), 1);
    for (format, opening) in
        [(Markdown, "> "), (Markdown, "- "), (Html, "<div>"), (Storage, "<p>"), (Adf, "[")]
    {
        assert_eq!(
            refusal(format, opening.repeat(5_000) + "Text."),
            ReadError::TooDeep,
            "{opening}"
        );
    }
    assert_eq!(
        refusal(Docx, docx::package("<w:sdt>".repeat(5_000).as_bytes(), &[])),
        ReadError::TooDeep
    );
    let nested =
        (0..2 * MAX_DEPTH).fold(json!({}), |inner, _| json!({ "type": "doc", "content": [inner] }));
    assert_eq!(read_adf(&nested), Err(ReadError::TooDeep));
}

#[test]
fn huge_spans_are_refused() {
    for span in ["colspan=1001", "rowspan=1001", "colspan=4000000000"] {
        assert_eq!(
            refusal(Html, format!("<table><tr><td {span}>a<td>b")),
            ReadError::TableSpan,
            "{span}"
        );
    }
}

#[test]
fn a_small_table_cannot_grow_without_bound() {
    let (long, rows) = ("a".repeat(10_000), "<tr><td>1<td>2".repeat(900));
    for first_row in [format!("<th>{long}<th>b"), format!("<td rowspan=1000>{long}<td>b")] {
        assert_eq!(
            refusal(Html, format!("<table><tr>{first_row}{rows}")),
            ReadError::TablesTooLarge
        );
    }
}

#[test]
fn what_unpacks_past_the_limit_is_refused() {
    let blank = vec![b' '; MAX_UNPACKED_BYTES + 1];
    assert_eq!(refusal(Docx, docx::package(&blank, &[])), ReadError::UnpackedTooLarge);

    let mut part = Stream::new(dictionary! {}, blank[..MAX_UNPACKED_BYTES / 50].to_vec());
    part.compress().unwrap();
    let mut bomb = pdf::draft(&[""], "");
    for _ in 0..=50 {
        bomb.add_object(part.clone());
    }
    assert_eq!(refusal(Pdf, pdf::save(bomb)), ReadError::UnpackedTooLarge);
}

#[test]
fn a_long_pdf_is_refused() {
    assert_eq!(refusal(Pdf, pdf::file(&[""; MAX_PDF_PAGES + 1])), ReadError::TooManyPages);
}

#[test]
fn the_unread_list_counts_what_it_leaves_out() {
    let images: String =
        (0..MAX_UNREAD_LISTED + 5).map(|number| format!("<img src={number}.png>")).collect();
    assert_eq!(document(Html, images).unread[MAX_UNREAD_LISTED..], ["5 more"]);
}
