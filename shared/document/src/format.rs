use std::path::Path;

use crate::ReadError;
use crate::limits::{MAX_FILE_BYTES, MAX_TEXT_FILE_BYTES};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Format {
    Markdown,
    Text,
    /// Confluence storage format.
    Storage,
    /// Atlassian Document Format.
    Adf,
    Html,
    Docx,
    Pdf,
}

impl Format {
    /// The format that a file's extension names, in any letter case.
    pub fn of_file(name: impl AsRef<Path>) -> Result<Self, ReadError> {
        let extension = name.as_ref().extension().unwrap_or_default();
        match extension.to_string_lossy().to_ascii_lowercase().as_str() {
            "md" | "markdown" | "mdown" | "mkd" => Ok(Self::Markdown),
            "txt" | "text" | "feature" => Ok(Self::Text),
            "xml" => Ok(Self::Storage),
            "json" => Ok(Self::Adf),
            "html" | "htm" | "xhtml" => Ok(Self::Html),
            "docx" => Ok(Self::Docx),
            "pdf" => Ok(Self::Pdf),
            "doc" => Err(ReadError::OldWord),
            _ => Err(ReadError::UnknownType),
        }
    }

    /// The largest file of this format that is read.
    pub fn max_bytes(self) -> usize {
        match self {
            Self::Markdown | Self::Text => MAX_TEXT_FILE_BYTES,
            _ => MAX_FILE_BYTES,
        }
    }
}
