//! A Confluence page or blog post.

use futures::future::join3;
use reqreview_connectors::Error;
use reqreview_connectors::confluence::{Page, Status};
use reqreview_document::Format;

use super::{Found, ONLY_TEXT, has_more_than_text, look_at_requesters};
use crate::commands::Commands;
use crate::run::Run;
use crate::source::{self, PageFacts, Source};
use crate::target::{Target, all_answered};

pub async fn open(run: &Run<'_>, id: &str, targets: &mut [Target]) -> Result<Found, Error> {
    let until = run.schedule.review_by;
    let confluence = run.services.connectors.confluence(until)?;
    let (home, requesters) = targets.split_at_mut(1);
    let (page, looked, ()) =
        join3(confluence.page(id), home[0].look(until), look_at_requesters(run, requesters)).await;
    if all_answered(run, targets) {
        return Ok(Found::Answered);
    }

    let page = page?;
    let nothing = |why: &str| Ok(Found::Nothing(format!("Confluence page {id} {why}.")));
    // Such a page takes no notice, so the log must have the cause.
    let unpublished = |state: &str| {
        let why = format!("Confluence page {id} {state}, then ask again.");
        run.note_failure(&Error::NeedsAction(why.clone()));
        Ok(Found::Nothing(why))
    };
    match page.status {
        Status::Draft => return unpublished("is a draft. Publish it"),
        Status::Trashed => return unpublished("is in the trash. Restore it"),
        Status::Archived => return unpublished("is archived. Restore it"),
        Status::Current => looked?,
    }
    let (facts, label) = (facts(&page), format!("Confluence page \u{201c}{}\u{201d}", page.title));
    let document = match source::read(run, page.storage.into_bytes(), Format::Storage).await {
        Ok(document) if document.has_prose() => document,
        Ok(document) if !has_more_than_text(&document) => {
            return nothing("is empty, so there is nothing to review");
        }
        Ok(_) => {
            return nothing(&format!("has no text of its own. {ONLY_TEXT}"));
        }
        Err(why) => return nothing(&format!("could not be read: {why}")),
    };
    let commands = targets[0].history.as_ref().map(Commands::on_page).unwrap_or_default();
    let source = Source { page: Some(facts), commands, ..Source::new(label, document) };
    Ok(Found::Document(source.into()))
}

pub fn facts(page: &Page) -> PageFacts {
    PageFacts { id: page.id.clone(), space_id: page.space_id.clone(), version: page.version }
}
