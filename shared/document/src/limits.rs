//! What a reader refuses. Past any of these the whole document is refused, never read in part.

use std::time::Duration;

pub(crate) const MB: usize = 1024 * 1024;

/// Any file, as stored or downloaded.
pub const MAX_FILE_BYTES: usize = 20 * MB;
/// A Markdown or plain text file, which is nearly all text.
pub const MAX_TEXT_FILE_BYTES: usize = 4 * MB;
/// The text of a document, without its markup.
pub const MAX_TEXT_BYTES: usize = 2 * MB;
/// What is unzipped from a .docx file or inflated from a PDF.
pub const MAX_UNPACKED_BYTES: usize = 50 * MB;
pub const MAX_CLAUSES: usize = 100_000;
/// Elements, attributes and runs of text in the markup.
pub const MAX_NODES: usize = 1_000_000;
/// Elements inside one another.
pub const MAX_DEPTH: usize = 100;
/// The columns of a table, and the rows or columns that one cell spans.
pub const MAX_TABLE_SPAN: usize = 1_000;
/// All table rows together, written out with their column names and merged cells.
pub const MAX_TABLE_BYTES: usize = 4 * MB;
pub const MAX_PDF_PAGES: usize = 2_000;
pub const MAX_PDF_TIME: Duration = Duration::from_secs(20);
/// The address space of the process that reads a PDF. The worker has 1,024 MB for both processes.
pub const MAX_PDF_MEMORY: usize = 768 * MB;
/// Entries in [`Document::unread`](crate::Document::unread). One more counts the rest.
pub const MAX_UNREAD_LISTED: usize = 30;
