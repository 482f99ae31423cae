//! Which heading a clause stands under.

use reqreview_document::Format::{self, Adf, Docx, Html, Markdown, Storage};
use serde_json::json;

use crate::support::document;
use crate::support::docx::package;

fn last_heading(format: Format, source: impl AsRef<[u8]>) -> Option<String> {
    let document = document(format, source);
    let heading = document.headings(document.clauses.last().unwrap()).next();
    heading.map(|heading| heading.text.clone())
}

#[test]
fn the_title_of_a_collapsed_block_heads_nothing_after_it() {
    let text = |kind, text| json!({"type": kind, "content": [{"type": "text", "text": text}]});
    let adf = json!({"type": "doc", "content": [
        text("heading", "Rules"),
        {"type": "expand", "attrs": {"title": "Background"}, "content": [text("paragraph", "Old.")]},
        text("paragraph", "Pay."),
    ]});
    let storage = r#"<h2>Rules</h2><ac:structured-macro ac:name="expand">
        <ac:parameter ac:name="title">Background</ac:parameter>
        <ac:rich-text-body><p>Old.</p></ac:rich-text-body></ac:structured-macro><p>Pay.</p>"#;
    let markdown =
        "## Rules\n\n<details><summary>Background</summary>\n\nOld.\n\n</details>\n\nPay.";
    for (format, source) in [(Adf, &*adf.to_string()), (Storage, storage), (Markdown, markdown)] {
        assert_eq!(last_heading(format, source).unwrap(), "Rules", "{format:?}");
    }
    let inside = "<h2>Rules</h2><details><summary>Background</summary>Old.</details>";
    assert_eq!(last_heading(Html, inside).unwrap(), "Background");
}

#[test]
fn a_panel_can_be_the_banner_of_a_section() {
    for banner in ["<h2>Rules</h2><p>All bind.</p>", "<p><b>Rules</b></p>"] {
        let source = format!(
            r#"<h2>Goals</h2><p>Grow.</p><ac:structured-macro ac:name="panel">
            <ac:rich-text-body>{banner}</ac:rich-text-body></ac:structured-macro><p>Pay.</p>"#
        );
        assert_eq!(last_heading(Storage, source).unwrap(), "Rules");
    }
}

#[test]
fn a_footnote_stands_under_the_heading_of_its_mark_and_never_under_the_last() {
    let heading = |text| {
        format!(
            r#"<w:p><w:pPr><w:pStyle w:val="Heading1"/></w:pPr><w:r><w:t>{text}</w:t></w:r></w:p>"#
        )
    };
    let mark = r#"<w:p><w:r><w:t>See.</w:t><w:footnoteReference w:id="2"/></w:r></w:p>"#;
    let notes = br#"<w:footnotes><w:footnote w:id="2"><w:p><w:r><w:t>Pay.</w:t></w:r></w:p>
        </w:footnote></w:footnotes>"#;
    let body = heading("Rules") + mark + &heading("Out of scope");
    let word = package(body.as_bytes(), &[("word/footnotes.xml", notes)]);
    assert_eq!(last_heading(Docx, word).unwrap(), "Rules");
    let markdown = "# Rules\n\nSee.[^1]\n\n# Out of scope\n\n[^1]: Pay.";
    assert_eq!(last_heading(Markdown, markdown).unwrap(), "Rules");
    let html = r#"<h1>Out of scope</h1><section role="doc-endnotes"><p>Pay.</p></section>"#;
    assert_eq!(last_heading(Html, html), None);
}

#[test]
fn a_line_in_a_bold_word_style_is_a_heading() {
    let styles =
        br#"<w:styles><w:style w:styleId="Strong"><w:rPr><w:b/></w:rPr></w:style></w:styles>"#;
    let body =
        br#"<w:p><w:r><w:rPr><w:rStyle w:val="Strong"/></w:rPr><w:t>Gift cards</w:t></w:r></w:p>
        <w:p><w:r><w:t>Cards last a year.</w:t></w:r></w:p>"#;
    let word = package(body, &[("word/styles.xml", styles)]);
    assert_eq!(last_heading(Docx, word).unwrap(), "Gift cards");
}
