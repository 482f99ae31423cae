//! A document that has been read, with what its review needs from the place where it lives.

use std::time::Duration;

use reqreview_connectors::confluence::PageId;
use reqreview_document::{Document, Format};
use tokio::task::spawn_blocking;
use tokio::time::timeout;

use crate::commands::Commands;
use crate::run::Run;
use crate::time::time_left;

const READING_TIME: Duration = Duration::from_secs(60);

pub struct Source {
    /// Completes "Reviewed: …". May hold a title.
    pub label: String,
    pub document: Document,
    pub page: Option<PageFacts>,
    pub commands: Commands,
    /// Other people's replies in a thread.
    pub context: Vec<String>,
}

pub struct PageFacts {
    pub id: PageId,
    pub space_id: String,
    pub version: u32,
}

impl Source {
    pub fn new(label: String, document: Document) -> Self {
        Self { label, document, page: None, commands: Commands::default(), context: Vec::new() }
    }
}

/// Reads on another thread, so that neither a slow file nor a panic can keep us from answering.
/// The error says why, in lower case.
pub async fn read(run: &Run<'_>, bytes: Vec<u8>, format: Format) -> Result<Document, String> {
    let reading = spawn_blocking(move || reqreview_document::read(&bytes, format));
    match timeout(READING_TIME.min(time_left(run.schedule.review_by)), reading).await {
        Ok(Ok(document)) => document.map_err(|error| error.to_string()),
        Ok(Err(_)) => Err("the reader failed on it; save it again, or in another format".into()),
        Err(_) => Err("reading it took too long; split it, or use a simpler format".into()),
    }
}
