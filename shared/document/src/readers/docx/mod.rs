//! Word documents, with tracked changes read as accepted.

mod body;
mod styles;
mod table;

use std::io::{Cursor, Read};

use zip::ZipArchive;
use zip::result::ZipError;

use super::decode;
use crate::ReadError;
use crate::builder::Builder;
use crate::limits::MAX_UNPACKED_BYTES;
use crate::markup::Element;
use crate::markup::xml::{self, Names};
use styles::Styles;

const FORMAT: &str = "Word (.docx)";
/// The container of both the old .doc format and an encrypted .docx.
const COMPOUND_FILE: &[u8] = b"\xd0\xcf\x11\xe0";

pub fn read(builder: &mut Builder, bytes: &[u8]) -> Result<(), ReadError> {
    if bytes.starts_with(COMPOUND_FILE) {
        let marker: Vec<u8> =
            "EncryptedPackage".encode_utf16().flat_map(u16::to_le_bytes).collect();
        return Err(memchr::memmem::find(bytes, &marker)
            .map_or(ReadError::OldWord, |_| ReadError::Encrypted));
    }
    let archive = ZipArchive::new(Cursor::new(bytes));
    let archive = archive
        .map_err(|_| ReadError::malformed(FORMAT, "the file is cut short or is no zip archive"))?;
    let mut package = Package { archive, budget: MAX_UNPACKED_BYTES };

    let main = package
        .part("_rels/.rels", main_part)?
        .flatten()
        .unwrap_or_else(|| "word/document.xml".to_owned());
    let styles = package.part("word/styles.xml", Styles::new)?.unwrap_or_default();
    package
        .part(&main, |root| {
            root.child("body").map(|content| body::blocks(builder, &styles, content))
        })?
        .flatten()
        .ok_or_else(|| ReadError::malformed(FORMAT, "the archive holds no Word document"))?;
    for notes in ["word/footnotes.xml", "word/endnotes.xml"] {
        package.part(notes, |root| {
            for note in root.elements() {
                builder.note(&note_key(note), |builder| body::blocks(builder, &styles, note));
            }
        })?;
    }
    Ok(())
}

struct Package<'a> {
    archive: ZipArchive<Cursor<&'a [u8]>>,
    budget: usize,
}

impl Package<'_> {
    /// Passes a part's root element to `read`, when the part exists.
    fn part<T>(
        &mut self,
        name: &str,
        read: impl FnOnce(&Element) -> T,
    ) -> Result<Option<T>, ReadError> {
        let damaged = || ReadError::malformed(FORMAT, "the zip archive is damaged");
        let file = match self.archive.by_name(name) {
            Ok(file) => file,
            Err(ZipError::FileNotFound) => return Ok(None),
            Err(ZipError::UnsupportedArchive(ZipError::PASSWORD_REQUIRED)) => {
                return Err(ReadError::Encrypted);
            }
            Err(_) => return Err(damaged()),
        };
        // The size that an archive declares can be false.
        let mut bytes = Vec::new();
        file.take(self.budget as u64 + 1).read_to_end(&mut bytes).map_err(|_| damaged())?;
        self.budget = self.budget.checked_sub(bytes.len()).ok_or(ReadError::UnpackedTooLarge)?;
        let source = decode(&bytes)?;
        Ok(xml::parse(&source, FORMAT, Names::Local)?.elements().next().map(read))
    }
}

fn main_part(relationships: &Element) -> Option<String> {
    let is_main = |link: &&Element| {
        link.attribute("Type").is_some_and(|kind| kind.ends_with("/officeDocument"))
    };
    Some(
        relationships
            .elements()
            .find(is_main)?
            .attribute("Target")?
            .trim_start_matches('/')
            .to_owned(),
    )
}

/// The same for a note and its mark. Footnotes and endnotes are numbered apart.
fn note_key(element: &Element) -> String {
    element.name.trim_end_matches("Reference").to_owned()
        + element.attribute("id").unwrap_or_default()
}

/// The `val` of a property such as `<w:pStyle w:val="Heading1"/>`.
fn value<'a>(properties: Option<&'a Element>, name: &str) -> Option<&'a str> {
    properties?.child(name)?.attribute("val")
}

fn number(properties: Option<&Element>, name: &str) -> Option<usize> {
    value(properties, name)?.parse().ok()
}

/// A switch such as `<w:strike/>`, which is on unless its value says otherwise.
fn is_on(properties: Option<&Element>, name: &str) -> bool {
    properties.is_some_and(|properties| properties.child(name).is_some())
        && !matches!(value(properties, name), Some("0" | "false" | "off"))
}
