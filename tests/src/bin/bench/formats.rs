//! The same paragraphs in each format that is read. They hold nothing that needs escaping.

use std::io::{Cursor, Write};

use pdf_extract::{Document, Object, Stream, dictionary};
use reqreview_tests::fakes::atlassian::adf;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

type Writer = fn(&[&str]) -> Vec<u8>;

/// Each format's name, extension and writer.
pub const ALL: [(&str, &str, Writer); 7] = [
    ("Markdown", "md", |paragraphs| text(paragraphs).into()),
    ("Text", "txt", |paragraphs| text(paragraphs).into()),
    ("HTML", "html", |paragraphs| storage(paragraphs).into()),
    ("Storage format", "xml", |paragraphs| storage(paragraphs).into()),
    ("ADF", "json", |paragraphs| adf::document(&paragraphs.join("\n")).to_string().into()),
    ("Word", "docx", docx),
    ("PDF", "pdf", |paragraphs| pdf(paragraphs, 50)),
];

pub fn text(paragraphs: &[&str]) -> String {
    paragraphs.join("\n\n") + "\n"
}

pub fn storage(paragraphs: &[&str]) -> String {
    wrapped(paragraphs, "<p>", "</p>")
}

pub fn wrapped(parts: &[&str], before: &str, after: &str) -> String {
    parts.iter().flat_map(|part| [before, part, after]).collect()
}

fn docx(paragraphs: &[&str]) -> Vec<u8> {
    docx_with(paragraphs, "")
}

/// With this markup at the start of each paragraph.
pub fn docx_with(paragraphs: &[&str], markup: &str) -> Vec<u8> {
    let body = wrapped(paragraphs, &format!("<w:p>{markup}<w:r><w:t>"), "</w:t></w:r></w:p>");
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    archive.start_file("word/document.xml", SimpleFileOptions::default()).unwrap();
    let xml = format!("<w:document><w:body>{body}</w:body></w:document>");
    archive.write_all(xml.as_bytes()).unwrap();
    archive.finish().unwrap().into_inner()
}

pub fn pdf(paragraphs: &[&str], lines_per_page: usize) -> Vec<u8> {
    let mut lines = Vec::new();
    for paragraph in paragraphs {
        let words: Vec<&str> = paragraph.split(' ').collect();
        lines.extend(words.chunks(14).map(|words| format!("({}) Tj T*", words.join(" "))));
        lines.push("T*".into());
    }
    let mut pdf = Document::with_version("1.4");
    let tree = pdf.new_object_id();
    let pages = lines.chunks(lines_per_page).map(|lines| {
        let drawing = format!("BT /Body 10 Tf 13 TL 50 740 Td {} ET", lines.join("\n"));
        let content = pdf.add_object(Stream::new(dictionary! {}, drawing.into()));
        let page = dictionary! { "Type" => "Page", "Parent" => tree, "Contents" => content };
        Object::from(pdf.add_object(page))
    });
    let pages: Vec<Object> = pages.collect();
    let font = dictionary! { "Type" => "Font", "Subtype" => "Type1", "BaseFont" => "Helvetica" };
    let node = dictionary! {
        "Type" => "Pages",
        "Count" => pages.len() as i64,
        "Kids" => pages,
        "MediaBox" => [0, 0, 612, 792].map(Object::from).to_vec(),
        "Resources" => dictionary! { "Font" => dictionary! { "Body" => font } },
    };
    pdf.set_object(tree, node);
    let catalog = pdf.add_object(dictionary! { "Type" => "Catalog", "Pages" => tree });
    pdf.trailer.set("Root", catalog);
    pdf.compress();
    let mut bytes = Vec::new();
    pdf.save_to(&mut bytes).unwrap();
    bytes
}
