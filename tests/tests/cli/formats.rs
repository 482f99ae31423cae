//! Formats in, and formats out.

use std::io::{Cursor, Write};

use serde_json::{Value, json};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::shell::{CLEAN, Shell, findings, id_on};

const HEADING: &str = "Refunds";
const SENTENCE: &str = "Refunds must be paid promptly.";
const ITEM: &str = "The form must accept cards, vouchers, etc.";
const ROWS: [[&str; 2]; 2] = [["Plan", "Limit"], ["Business", "TBD"]];

fn markdown() -> String {
    let [head, row] = ROWS.map(|cells| format!("| {} |", cells.join(" | ")));
    format!("# {HEADING}\n\n{SENTENCE}\n\n- {ITEM}\n\n{head}\n|---|---|\n{row}\n")
}

fn xhtml() -> String {
    let [[a, b], [c, d]] = ROWS;
    format!(
        "<h1>{HEADING}</h1><p>{SENTENCE}</p><ul><li>{ITEM}</li></ul><table><tbody>\
         <tr><th>{a}</th><th>{b}</th></tr><tr><td>{c}</td><td>{d}</td></tr></tbody></table>"
    )
}

fn adf() -> Value {
    let node = |kind: &str, content: Vec<Value>| json!({"type": kind, "content": content});
    let text = |kind, text| node(kind, vec![json!({"type": "text", "text": text})]);
    let row = |kind, cells: [&'static str; 2]| {
        node("tableRow", cells.map(|cell| node(kind, vec![text("paragraph", cell)])).into())
    };
    let mut heading = text("heading", HEADING);
    heading["attrs"] = json!({"level": 1});
    let list = node("bulletList", vec![node("listItem", vec![text("paragraph", ITEM)])]);
    let table = node("table", vec![row("tableHeader", ROWS[0]), row("tableCell", ROWS[1])]);
    json!({"version": 1, "type": "doc", "content": [heading, text("paragraph", SENTENCE), list, table]})
}

fn docx() -> Vec<u8> {
    let paragraph = |properties: &str, text: &str| {
        format!("<w:p><w:pPr>{properties}</w:pPr><w:r><w:t>{text}</w:t></w:r></w:p>")
    };
    let cells =
        |row: [&str; 2]| row.map(|it| format!("<w:tc>{}</w:tc>", paragraph("", it))).concat();
    let body = [
        paragraph(r#"<w:pStyle w:val="Heading1"/>"#, HEADING),
        paragraph("", SENTENCE),
        paragraph(r#"<w:numPr><w:ilvl w:val="0"/><w:numId w:val="1"/></w:numPr>"#, ITEM),
        format!("<w:tbl><w:tr><w:trPr><w:tblHeader/></w:trPr>{}</w:tr>", cells(ROWS[0])),
        format!("<w:tr>{}</w:tr></w:tbl>", cells(ROWS[1])),
    ];
    let namespace = "http://schemas.openxmlformats.org/wordprocessingml/2006/main";
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    archive.start_file("word/document.xml", SimpleFileOptions::default()).unwrap();
    let body = body.concat();
    write!(archive, r#"<w:document xmlns:w="{namespace}"><w:body>{body}</w:body></w:document>"#)
        .unwrap();
    archive.finish().unwrap().into_inner()
}

#[tokio::test]
async fn five_formats_of_one_document_give_the_same_findings() {
    let shell = Shell::new();
    shell.write("same/a.md", markdown());
    shell.write("same/b.docx", docx());
    shell.write("same/c.html", format!("<!doctype html><body>{}</body>", xhtml()));
    shell.write("same/d.xml", xhtml());
    shell.write("same/e.json", adf().to_string());
    let run = shell.json("same").await;
    assert!(findings(&run.reviews()[0]).len() >= 3);
    assert_eq!(run.each("findings"), vec![run.each("findings")[0].clone(); 5]);
}

#[tokio::test]
async fn text_points_at_the_fault_and_ends_with_the_verdict() {
    let mut shell = Shell::new();
    let text = shell.run("review spec.md").await.stdout;
    assert!(text.contains(
        "\n    3 | Refunds must be paid promptly.\n      |                      ^^^^^^^^\n"
    ));
    assert!(text.rfind("spec.md: rules only") > text.rfind("spec.md:3: "));
    assert!(!text.contains('\u{1b}'));

    shell.environment.push(("CLICOLOR_FORCE", "1".into()));
    assert!(shell.run("review spec.md").await.stdout.contains("\u{1b}[1m"));
}

#[tokio::test]
async fn every_format_covers_every_input() {
    let shell = Shell::new();
    shell.write("clean.md", CLEAN);
    let id = id_on(&shell.json("spec.md").await.review(), "promptly");
    for (format, opening, times) in [
        ("text", "rules only", 2),
        ("markdown", "Requirements Review Agent", 3),
        ("html", "<!doctype html>", 1),
        ("sarif", r#""version":"2.1.0""#, 1),
    ] {
        let run = shell.run(&format!("review spec.md absent.md clean.md --format {format}")).await;
        assert_eq!((run.code, run.stdout.matches(opening).count()), (2, times), "{format}");
        for expected in [id.as_str(), "absent.md", "cannot open", "clean.md"] {
            assert!(run.stdout.contains(expected), "{expected} in {format}");
        }
    }
}

#[tokio::test]
async fn control_characters_never_reach_the_terminal() {
    let shell = Shell::new();
    let hostile = "\u{1b}[2J\u{9b}31m\u{7}\u{202e}";
    let text = format!("Pay {hostile} must be paid promptly.\n\n<!-- reqreview: {hostile} -->\n");
    shell.write(&format!("in/{hostile}.md"), text);
    shell.write(&format!("in/{hostile}.pdf"), hostile);
    for format in ["text", "markdown", "json", "html", "sarif"] {
        let run = shell.run(&format!("review in --format {format}")).await;
        let output = run.stdout + &run.stderr;
        assert!(output.contains("promptly"));
        assert!(!output.contains(['\u{1b}', '\u{9b}', '\u{7}', '\u{202e}']), "{format}");
    }
}

#[tokio::test]
async fn completions_know_the_options() {
    for name in ["bash", "zsh", "fish"] {
        let run = Shell::new().run(&format!("completions {name}")).await;
        assert!(run.code == 0 && run.stdout.contains("fail-on") && run.stdout.contains("sarif"));
    }
}
