//! A reader for each format.

mod adf;
mod docx;
mod elements;
mod html;
mod markdown;
mod pdf;
mod slack;
mod storage;
mod text;

use std::borrow::Cow;

use serde_json::Value;

pub use pdf::isolate_pdf_reading;

use crate::builder::Builder;
use crate::markup::xml::{self, Names};

use crate::{Document, Format, ReadError};

pub fn read(bytes: &[u8], format: Format) -> Result<Document, ReadError> {
    if bytes.len() > format.max_bytes() {
        return Err(ReadError::FileTooLarge { limit: format.max_bytes() });
    }
    let mut builder = Builder::default();
    match format {
        Format::Markdown => markdown::read(&mut builder, &decode(bytes)?)?,
        Format::Text => text::read(&mut builder, &decode(bytes)?, Some(1)),
        Format::Storage => elements::children(
            &mut builder,
            &xml::parse(&decode(bytes)?, "Confluence storage format", Names::Prefixed)?,
        ),
        Format::Adf => return read_adf(&adf::parse(&decode(bytes)?)?),
        Format::Html => html::read(&mut builder, &decode(bytes)?)?,
        Format::Docx => docx::read(&mut builder, bytes)?,
        Format::Pdf => return pdf::read(bytes),
    }
    builder.finish()
}

/// Reads an Atlassian Document Format `doc` node.
pub fn read_adf(document: &Value) -> Result<Document, ReadError> {
    let mut builder = Builder::default();
    adf::read(&mut builder, document)?;
    builder.finish()
}

/// Reads a Slack message: its `rich_text` blocks or else its `text`, and any pasted tables.
pub fn read_slack(message: &Value) -> Result<Document, ReadError> {
    let mut builder = Builder::default();
    slack::read(&mut builder, message);
    builder.finish()
}

/// UTF-8, or what a byte-order mark says, with every line ending as `\n`.
fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, ReadError> {
    let (mut text, encoding, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    if text.contains('\0') {
        return Err(ReadError::NotText);
    }
    if text.contains('\r') {
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n").into();
    }
    if is_malformed {
        let line =
            text.split('\n').take_while(|line| !line.contains(char::REPLACEMENT_CHARACTER)).count()
                + 1;
        return Err(ReadError::Undecodable { encoding: encoding.name().to_owned(), line });
    }
    Ok(text)
}

/// The items of a JSON array, or none.
fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// A JSON string, or an empty one.
fn string(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}
