//! Small Word files.

use std::io::{Cursor, Write};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

/// A file with this XML as its body, and any other parts.
pub fn package(body: &[u8], parts: &[(&str, &[u8])]) -> Vec<u8> {
    let document = [b"<w:document><w:body>", body, b"</w:body></w:document>"].concat();
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in parts.iter().chain(&[("word/document.xml", &document[..])]) {
        archive.start_file(*name, SimpleFileOptions::default().compression_level(Some(1))).unwrap();
        archive.write_all(content).unwrap();
    }
    archive.finish().unwrap().into_inner()
}
