//! PDFs with a text layer. A PDF holds only glyphs and their positions, so paragraphs, headings
//! and tables are inferred.

mod bounds;
mod content;
mod fonts;
mod glyphs;
mod hyphens;
mod layout;
mod lines;
mod margins;
mod notes;
mod process;
mod prose;
mod strikes;

use std::panic::{self, AssertUnwindSafe};
use std::sync::{Once, mpsc};
use std::thread;
use std::time::Instant;

use pdf_extract::{Document, ObjectId};

use crate::ReadError;
use crate::builder::Builder;
use crate::limits::{MAX_PDF_PAGES, MAX_PDF_TIME, MAX_TEXT_BYTES, MB};
use content::{Scratch, TextLayer};
use glyphs::Drawing;
use lines::Line;
pub use process::isolate_pdf_reading;

const THREAD: &str = "pdf-reader";
const STACK_BYTES: usize = 16 * MB;

#[derive(Default)]
struct Page {
    /// `None` when the page's fonts or drawing defeated the extractor.
    lines: Option<Vec<Line>>,
    has_image: bool,
    has_lost_words: bool,
}

pub fn read(bytes: &[u8]) -> Result<crate::Document, ReadError> {
    process::read_isolated(bytes).unwrap_or_else(|| contained(bytes.to_vec()))
}

fn clauses(pages: Vec<Page>) -> Result<crate::Document, ReadError> {
    let mut builder = Builder::default();
    if pages.iter().flat_map(|page| &page.lines).all(Vec::is_empty) {
        let was_understood = pages.iter().all(|page| page.lines.is_some());
        return Err(if was_understood { ReadError::Scanned } else { ReadError::Unextractable });
    }
    let mut text = Vec::new();
    for (number, page) in (1..).zip(pages) {
        match &page.lines {
            None => builder.unread(&format!("page {number}, whose text cannot be extracted"), ""),
            Some(lines) if page.has_image && lines.is_empty() => {
                builder.unread(&format!("scanned page {number}"), "")
            }
            Some(_) if page.has_image => builder.unread(&format!("image on page {number}"), ""),
            Some(_) => {}
        }
        if page.has_lost_words {
            builder.unread(&format!("some of the text on page {number}"), "");
        }
        text.extend(page.lines);
    }
    margins::drop_running_text(&mut text);
    notes::move_to_end(&mut text);
    layout::read(&mut builder, &text);
    builder.finish()
}

/// Runs the extractor on a thread of its own, because it panics on what it does not expect and
/// can loop. Its panic messages quote the document, so they are not printed.
fn contained(bytes: Vec<u8>) -> Result<crate::Document, ReadError> {
    static SILENCE: Once = Once::new();
    SILENCE.call_once(|| {
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            let is_ours =
                panic.location().is_some_and(|place| place.file().contains("src/readers/pdf"));
            if is_ours || thread::current().name() != Some(THREAD) {
                report(panic);
            }
        }));
    });
    let (sender, receiver) = mpsc::channel();
    let deadline = Instant::now() + MAX_PDF_TIME;
    let extractor = thread::Builder::new().name(THREAD.to_owned()).stack_size(STACK_BYTES);
    extractor
        .spawn(move || sender.send(extract(&bytes, deadline).and_then(clauses)).is_ok())
        .map_err(|error| ReadError::ReaderFailed { cause: error.kind().to_string() })?;
    match receiver.recv_timeout(MAX_PDF_TIME) {
        Ok(result) => result,
        Err(mpsc::RecvTimeoutError::Timeout) => Err(ReadError::TooSlow),
        Err(mpsc::RecvTimeoutError::Disconnected) => Err(damaged()),
    }
}

fn extract(bytes: &[u8], deadline: Instant) -> Result<Vec<Page>, ReadError> {
    if memchr::memmem::find(bytes, b"%PDF-").is_none() {
        return Err(malformed("the file has no PDF header"));
    }
    bounds::check_structure(bytes)?;
    let mut document = Document::load_mem(bytes).map_err(|error| match error {
        pdf_extract::Error::Decryption(_) | pdf_extract::Error::InvalidPassword => {
            ReadError::Encrypted
        }
        _ => damaged(),
    })?;
    // Loading decrypts a file that opens without a password.
    if document.trailer.has(b"Encrypt") {
        return Err(ReadError::Encrypted);
    }
    bounds::inflate_streams(&mut document)?;
    fonts::repair(&mut document);
    let page_ids = page_ids(&document)?;

    let scratch = Scratch::add_to(&mut document);
    let mut pages = Vec::new();
    let mut text_bytes = 0;
    for id in page_ids {
        if Instant::now() > deadline {
            return Err(ReadError::TooSlow);
        }
        let page = page(&mut document, &scratch, id)?;
        text_bytes += page.lines.iter().flatten().map(|line| line.text.len() + 1).sum::<usize>();
        if text_bytes > MAX_TEXT_BYTES {
            return Err(ReadError::TextTooLarge);
        }
        pages.push(page);
    }
    Ok(pages)
}

fn page(document: &mut Document, scratch: &Scratch, id: ObjectId) -> Result<Page, ReadError> {
    let drawn = panic::catch_unwind(AssertUnwindSafe(|| {
        let layer = TextLayer::of_page(document, id)?;
        let has_image = layer.has_image;
        scratch.show(document, layer)?;
        Some((Drawing::of_first_page(document)?, has_image))
    }));
    let Ok(Some((mut drawing, has_image))) = drawn else { return Ok(Page::default()) };
    if drawing.is_overfull() {
        return Err(ReadError::TextTooLarge);
    }
    strikes::mark(&mut drawing.glyphs, &drawing.rules, &strikes::annotated(document, id));
    let has_lost_words = drawing.has_lost_words;
    Ok(Page { lines: Some(lines::gather(drawing.glyphs)), has_image, has_lost_words })
}

fn page_ids(document: &Document) -> Result<Vec<ObjectId>, ReadError> {
    // Collecting the iterator itself would reserve room for the page count that the file claims.
    let mut pages = document.page_iter();
    let ids: Vec<ObjectId> = std::iter::from_fn(|| pages.next()).take(MAX_PDF_PAGES + 1).collect();
    match ids.len() {
        0 => Err(damaged()),
        1..=MAX_PDF_PAGES => Ok(ids),
        _ => Err(ReadError::TooManyPages),
    }
}

fn malformed(cause: &str) -> ReadError {
    ReadError::malformed("PDF", cause)
}

fn damaged() -> ReadError {
    malformed("the file is damaged or cut short")
}
