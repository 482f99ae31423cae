//! Any document gives the same clauses in every format.

use proptest::collection::vec;
use proptest::prelude::*;
use reqreview_document::{Clause, Document, Format};
use serde_json::{Value, json};

use crate::support::{document, docx, seeded};

#[derive(Debug, Clone)]
enum Block {
    Heading(String),
    Paragraph(String),
    /// With the line that introduces it.
    List(String, Vec<String>),
    /// The first row is the header.
    Table(Vec<[String; 2]>),
}

fn block() -> impl Strategy<Value = Block> {
    let phrase = || "[A-Z][a-zé]{3,8}( [a-z]{4,8}| R&D){0,3}";
    let prose = "([A-Z][a-z]{3,8}( [a-z]{4,8}| 1\\.5| e\\.g\\. Visa| < 5){1,5}[.?] ){1,3}";
    prop_oneof![
        phrase().prop_map(Block::Heading),
        prose.prop_map(Block::Paragraph),
        (phrase(), vec(prose, 1..4)).prop_map(|(lead_in, items)| Block::List(lead_in + ":", items)),
        vec([phrase(), phrase()], 2..4).prop_map(Block::Table),
    ]
}

fn markdown(block: &Block) -> String {
    let row = |cells: &[String; 2]| format!("| {} |\n", cells.join(" | "));
    match block {
        Block::Heading(text) => format!("## {text}\n\n"),
        Block::Paragraph(text) => format!("{text}\n\n"),
        Block::List(lead_in, items) => format!("{lead_in}\n- {}\n\n", items.join("\n- ")),
        Block::Table(rows) => format!(
            "{}|---|---|\n{}\n",
            row(&rows[0]),
            rows[1..].iter().map(row).collect::<String>()
        ),
    }
}

fn tag(name: &str, parts: impl IntoIterator<Item = String>) -> String {
    format!("<{name}>{}</{name}>", parts.into_iter().collect::<String>())
}

fn text_in(name: &str, text: &str) -> String {
    tag(name, [text.replace('&', "&amp;").replace('<', "&lt;")])
}

fn html(block: &Block) -> String {
    match block {
        Block::Heading(text) => text_in("h2", text),
        Block::Paragraph(text) => text_in("p", text),
        Block::List(lead_in, items) => {
            text_in("p", lead_in) + &tag("ul", items.iter().map(|item| text_in("li", item)))
        }
        Block::Table(rows) => {
            let names = std::iter::once("th").chain(std::iter::repeat("td"));
            tag(
                "table",
                rows.iter()
                    .zip(names)
                    .map(|(row, name)| tag("tr", row.iter().map(|cell| text_in(name, cell)))),
            )
        }
    }
}

fn word(block: &Block) -> String {
    let paragraph = |properties: &str, text: &str| {
        tag("w:p", [tag("w:pPr", [properties.to_owned()]), tag("w:r", [text_in("w:t", text)])])
    };
    match block {
        Block::Heading(text) => paragraph(r#"<w:pStyle w:val="Heading2"/>"#, text),
        Block::Paragraph(text) => paragraph("", text),
        Block::List(lead_in, items) => {
            let item = |item: &String| {
                paragraph(r#"<w:numPr><w:ilvl w:val="0"/><w:numId w:val="1"/></w:numPr>"#, item)
            };
            paragraph("", lead_in) + &items.iter().map(item).collect::<String>()
        }
        Block::Table(rows) => tag(
            "w:tbl",
            rows.iter()
                .map(|row| tag("w:tr", row.iter().map(|cell| tag("w:tc", [paragraph("", cell)])))),
        ),
    }
}

fn node(kind: &str, content: impl IntoIterator<Item = Value>) -> Value {
    json!({ "type": kind, "content": Vec::from_iter(content) })
}

fn adf(block: &Block) -> Vec<Value> {
    let paragraph = |text: &str| node("paragraph", [json!({ "type": "text", "text": text })]);
    match block {
        Block::Heading(text) => vec![
            json!({ "type": "heading", "attrs": { "level": 2 }, "content": paragraph(text)["content"] }),
        ],
        Block::Paragraph(text) => vec![paragraph(text)],
        Block::List(lead_in, items) => vec![
            paragraph(lead_in),
            node("bulletList", items.iter().map(|item| node("listItem", [paragraph(item)]))),
        ],
        Block::Table(rows) => {
            let kinds = std::iter::once("tableHeader").chain(std::iter::repeat("tableCell"));
            let rows = rows.iter().zip(kinds).map(|(row, kind)| {
                node("tableRow", row.iter().map(|cell| node(kind, [paragraph(cell)])))
            });
            vec![node("table", rows)]
        }
    }
}

fn without_lines(document: Document) -> Document {
    Document {
        clauses: document
            .clauses
            .into_iter()
            .map(|clause| Clause { line: None, ..clause })
            .collect(),
        ..document
    }
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn every_format_gives_the_same_document(blocks in vec(block(), 1..8)) {
        let written = |write: fn(&Block) -> String| blocks.iter().map(write).collect::<String>().into_bytes();
        let expected = without_lines(document(Format::Markdown, written(markdown)));
        prop_assert!(expected.clauses.len() >= blocks.len());
        for (format, source) in [
            (Format::Text, written(markdown)),
            (Format::Html, written(html)),
            (Format::Storage, written(html)),
            (Format::Docx, docx::package(&written(word), &[])),
            (Format::Adf, node("doc", blocks.iter().flat_map(adf)).to_string().into_bytes()),
        ] {
            prop_assert_eq!(&without_lines(document(format, source)), &expected, "{:?}", format);
        }
    }
}
