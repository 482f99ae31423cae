//! Who may see what. Our account may read more than the audience of a ticket or a thread.

use futures::future::try_join;
use reqreview_connectors::Error;
use reqreview_connectors::confluence::Space;
use reqreview_settings::{Setting, Settings};

use crate::run::Run;
use crate::source::PageFacts;
use crate::work::Place;

/// Whether a place other than the document's own may show its text.
pub enum Quoting {
    Allowed,
    /// Completes "Only counts are shown here, because".
    Refused(String),
    Unchecked,
}

impl Quoting {
    pub fn after(run: &Run, failure: &Error) -> Self {
        run.note_failure(failure);
        Self::Refused(format!("who may read the page could not be checked. {failure}"))
    }

    /// Why `place` gets only counts and a link. `None` when it gets the full review.
    pub fn reason_for_counts(&self, subject: &Place, place: &Place) -> Option<String> {
        let because = match (subject, place, self) {
            _ if place == subject => return None,
            (Place::Page { .. }, Place::Ticket { .. }, Self::Allowed) => return None,
            (Place::Page { .. }, Place::Ticket { .. }, Self::Refused(because)) => because,
            _ => "not everyone here may be allowed to read the document.",
        };
        Some(format!("Only counts are shown here, because {because}"))
    }
}

pub async fn check(run: &Run<'_>, page: &PageFacts) -> Quoting {
    match obstacle(run, page).await {
        Ok(None) => Quoting::Allowed,
        Ok(Some(obstacle)) => Quoting::Refused(format!("{obstacle}.")),
        Err(failure) => Quoting::after(run, &failure),
    }
}

/// Whether `QUOTABLE_SPACES` names this space. `*` names every space but the personal ones.
pub fn is_quotable(space: &Space, settings: &Settings) -> bool {
    let names =
        |key: &str| key.eq_ignore_ascii_case(&space.key) || (key == "*" && !space.is_personal());
    settings.list(Setting::QUOTABLE_SPACES).into_iter().any(names)
}

async fn obstacle(run: &Run<'_>, page: &PageFacts) -> Result<Option<&'static str>, Error> {
    const UNLISTED: &str = "the page's space is not in QUOTABLE_SPACES";
    let settings = run.services.settings;
    if settings.list(Setting::QUOTABLE_SPACES).is_empty() {
        return Ok(Some(UNLISTED));
    }
    let confluence = run.services.connectors.confluence(run.schedule.review_by)?;
    let (space, is_restricted) =
        try_join(confluence.space(&page.space_id), confluence.is_restricted(&page.id)).await?;
    Ok(if is_quotable(&space, settings) {
        is_restricted.then_some("the page, or one above it, is restricted")
    } else {
        Some(UNLISTED)
    })
}
