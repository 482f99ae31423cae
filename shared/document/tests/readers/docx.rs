use reqreview_document::Format::Docx;
use reqreview_document::{ClauseKind, ReadError};

use crate::support::docx::package;
use crate::support::{assert_reads, document, refusal, texts};

fn run(text: &str) -> String {
    format!("<w:r><w:t>{text}</w:t></w:r>")
}

fn paragraph(properties: &str, text: &str) -> String {
    format!("<w:p><w:pPr>{properties}</w:pPr>{}</w:p>", run(text))
}

fn cell(properties: &str, text: &str) -> String {
    format!("<w:tc><w:tcPr>{properties}</w:tcPr>{}</w:tc>", paragraph("", text))
}

#[test]
fn tracked_changes_are_accepted() {
    let deleted = "<w:del><w:r><w:delText>30</w:delText></w:r></w:del>";
    let struck = "<w:r><w:rPr><w:strike/></w:rPr><w:t>or so</w:t></w:r>";
    let body = [
        format!(
            "<w:p>{}{deleted}<w:ins>{}</w:ins>{}{struck}</w:p>",
            run("within "),
            run("14"),
            run(" days ")
        ),
        format!(
            "<w:p><w:moveFrom>{0}</w:moveFrom></w:p><w:p><w:moveTo>{0}</w:moveTo></w:p>",
            run("Moved.")
        ),
        paragraph("<w:rPr><w:del/></w:rPr>", "Two halves "),
        paragraph("", "are joined."),
    ];
    assert_reads(
        Docx,
        package(body.concat().as_bytes(), &[]),
        &["within 14 days", "Moved.", "Two halves are joined."],
    );
}

#[test]
fn styles_are_known_by_name_in_any_language() {
    let styles =
        br#"<w:styles><w:style w:styleId="berschrift1"><w:name w:val="heading 1"/></w:style>
        <w:style w:styleId="Mine"><w:name w:val="Mine"/><w:basedOn w:val="berschrift1"/></w:style>
        <w:style w:styleId="Verzeichnis1"><w:name w:val="toc 1"/></w:style></w:styles>"#;
    let styled = |style: &str, text| paragraph(&format!(r#"<w:pStyle w:val="{style}"/>"#), text);
    let body = [
        styled("Verzeichnis1", "Title 1"),
        styled("Mine", "Title"),
        styled("SourceCode", "a"),
        styled("SourceCode", "b"),
    ];
    let read = document(Docx, package(body.concat().as_bytes(), &[("word/styles.xml", styles)]));
    assert_eq!(texts(&read), ["Title", "a\nb"]);
    assert_eq!(
        [read.clauses[0].kind, read.clauses[1].kind],
        [ClauseKind::Heading, ClauseKind::Code]
    );
}

#[test]
fn merged_cells_repeat_and_deleted_rows_go() {
    let rows = [
        cell("", "Id") + &cell("", "Priority"),
        cell("", "R1") + &cell(r#"<w:vMerge w:val="restart"/>"#, "Must"),
        "<w:trPr><w:del/></w:trPr>".to_owned() + &cell("", "Gone") + &cell("<w:vMerge/>", ""),
        cell("", "R2") + &cell("<w:vMerge/>", ""),
    ];
    let table = format!("<w:tbl><w:tr>{}</w:tr></w:tbl>", rows.join("</w:tr><w:tr>"));
    assert_reads(
        Docx,
        package(table.as_bytes(), &[]),
        &["Id: R1; Priority: Must", "Id: R2; Priority: Must"],
    );
}

#[test]
fn a_first_row_of_data_is_no_header() {
    let table = format!(
        "<w:tbl><w:tr>{}{}</w:tr><w:tr>{}{}</w:tr></w:tbl>",
        cell("", "R1"),
        cell("", "Pay"),
        cell("", "R2"),
        cell("", "Log")
    );
    assert_reads(Docx, package(table.as_bytes(), &[]), &["R1; Pay", "R2; Log"]);
}

#[test]
fn text_boxes_and_footnotes_are_read_and_pictures_listed() {
    let text_box = format!("<w:txbxContent>{}</w:txbxContent>", paragraph("", "Boxed."));
    let body = format!(
        r#"<w:p><w:r><mc:AlternateContent><mc:Choice><w:drawing>{text_box}</w:drawing></mc:Choice>
        <mc:Fallback><w:pict>{text_box}</w:pict></mc:Fallback></mc:AlternateContent><w:instrText>PAGE</w:instrText>
        <w:drawing><wp:docPr name="Picture 1" descr="flow"/></w:drawing></w:r>{}</w:p>"#,
        run("Body.")
    );
    let notes =
        format!("<w:footnotes><w:footnote>{}</w:footnote></w:footnotes>", paragraph("", "Note."));
    let read =
        document(Docx, package(body.as_bytes(), &[("word/footnotes.xml", notes.as_bytes())]));
    assert_eq!(texts(&read), ["Body.", "Boxed.", "Note."]);
    assert_eq!(read.unread, ["image flow"]);
}

#[test]
fn other_files_are_refused_with_the_cause() {
    let compound = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1".to_vec();
    let stream_name = "EncryptedPackage".bytes().flat_map(|byte| [byte, 0]).collect();
    assert_eq!(refusal(Docx, &compound), ReadError::OldWord);
    assert_eq!(refusal(Docx, [compound, stream_name].concat()), ReadError::Encrypted);
    assert!(refusal(Docx, &package(b"", &[])[..40]).to_string().contains("cut short"));
}

#[test]
fn a_style_can_strike_text_out_or_hide_it() {
    let styles = br#"<w:styles>
        <w:style w:styleId="Old"><w:rPr><w:strike/></w:rPr></w:style>
        <w:style w:styleId="Older"><w:basedOn w:val="Old"/></w:style>
        <w:style w:styleId="Hint"><w:rPr><w:vanish/></w:rPr></w:style></w:styles>"#;
    let styled = |more: &str, text: &str| {
        format!(r#"<w:r><w:rPr><w:rStyle w:val="Older"/>{more}</w:rPr><w:t>{text}</w:t></w:r>"#)
    };
    let body = format!(
        "<w:p>{}{}</w:p>{}",
        styled("", "30"),
        styled(r#"<w:strike w:val="0"/>"#, "14 days."),
        paragraph(r#"<w:pStyle w:val="Hint"/>"#, "Describe the rule.")
    );
    assert_reads(Docx, package(body.as_bytes(), &[("word/styles.xml", styles)]), &["14 days."]);
}
