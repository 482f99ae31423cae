use serde::{Deserialize, Serialize};

use crate::limits::{
    MAX_CLAUSES, MAX_DEPTH, MAX_NODES, MAX_PDF_MEMORY, MAX_PDF_PAGES, MAX_PDF_TIME,
    MAX_TABLE_BYTES, MAX_TABLE_SPAN, MAX_TEXT_BYTES, MAX_UNPACKED_BYTES, MB,
};

/// Why a document was not read, in words for its author. No message quotes the document, so each
/// is safe to log.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
pub enum ReadError {
    #[error(
        "this file type is not supported; use Markdown (.md), text (.txt), Word (.docx), PDF (.pdf), \
         HTML (.html), Confluence storage format (.xml) or ADF (.json)"
    )]
    UnknownType,
    #[error("this is the old Word format (.doc); save it as .docx")]
    OldWord,
    #[error("the file is encrypted with a password; save a copy without one")]
    Encrypted,
    #[error(
        "the PDF has no text layer, so it is probably a scan; run OCR on it or use the original document"
    )]
    Scanned,
    #[error(
        "the PDF's text cannot be extracted from its fonts or pages; use the original document"
    )]
    Unextractable,
    #[error("the text is not valid {encoding} (line {line}); save the file with UTF-8 encoding")]
    Undecodable { encoding: String, line: usize },
    #[error(
        "the file holds NUL bytes, so it is binary or UTF-16 with no byte-order mark; save it with UTF-8 encoding"
    )]
    NotText,
    #[error("this is not valid {format}: {cause}")]
    Malformed { format: String, cause: String },
    #[error("the file is too large: the limit for its type is {} MB; split it or remove its images", .limit / MB)]
    FileTooLarge { limit: usize },
    #[error("the document is too large: the limit is {} MB of text; split it", MAX_TEXT_BYTES / MB)]
    TextTooLarge,
    #[error("the file is too large once unpacked: the limit is {} MB; split it", MAX_UNPACKED_BYTES / MB)]
    UnpackedTooLarge,
    #[error("the document is too large: the limit is {MAX_CLAUSES} clauses; split it")]
    TooManyClauses,
    #[error("the document has too much markup: the limit is {MAX_NODES} elements; split it")]
    TooManyNodes,
    #[error("the PDF is too long: the limit is {MAX_PDF_PAGES} pages; split it")]
    TooManyPages,
    #[error("the PDF is too complex: reading it took over {} seconds; use the original document", MAX_PDF_TIME.as_secs())]
    TooSlow,
    #[error("the PDF is too complex: reading it took over {} MB of memory; use the original document", MAX_PDF_MEMORY / MB)]
    TooMuchMemory,
    #[error("the PDF reader failed ({cause}); try again, or use the original document")]
    ReaderFailed { cause: String },
    #[error("the document is nested too deeply: the limit is {MAX_DEPTH} levels")]
    TooDeep,
    #[error(
        "a table is too wide or a cell spans too far: the limit is {MAX_TABLE_SPAN} columns or rows"
    )]
    TableSpan,
    #[error(
        "the tables are too large: the limit is {} MB with column names and merged cells written out in each row",
        MAX_TABLE_BYTES / MB
    )]
    TablesTooLarge,
}

impl ReadError {
    pub(crate) fn malformed(format: &str, cause: impl Into<String>) -> Self {
        Self::Malformed { format: format.to_owned(), cause: cause.into() }
    }
}
