//! Which of a ticket's pages a press reviews.

use futures::future::join_all;
use reqreview_connectors::confluence::Status;
use reqreview_connectors::jira::{Issue, LinkedPages};
use reqreview_connectors::{Confluence, Connectors, Error, PageLink};
use reqreview_document::read_adf;
use tokio::time::Instant;

use crate::flow::is_caption;
use crate::work::{Note, Place};

/// This many pages are considered and named, and the rest are counted.
const MOST_PAGES: usize = 9;
const UNREAD_PAGE: &str = "A Confluence page that the ticket's text refers to was not read. To \
                           have it reviewed instead, add it to the ticket's links.";

pub struct LinkedPage {
    /// `None` when the ticket itself is to be reviewed.
    pub id: Option<String>,
    /// About the pages that are not reviewed, linked by id.
    pub(crate) notes: Vec<Note>,
}

pub async fn linked_page(
    connectors: &Connectors,
    until: Instant,
    issue: &Issue,
    LinkedPages { mut chosen, mentioning }: LinkedPages,
) -> Result<LinkedPage, Error> {
    let mut notes: Vec<Note> = Vec::new();
    let site = connectors.site();
    // A link by title may be to one of the mentioning pages.
    let is_unread = |page: &PageLink| {
        mentioning.is_empty() || (matches!(page, PageLink::Id(_)) && !mentioning.contains(page))
    };
    if let Some((pages, rest)) =
        site.filter(|_| chosen.is_empty()).map(|it| issue.pages_in_fields(it))
    {
        if read_adf(&rest).is_ok_and(|rest| is_caption(&rest)) {
            chosen = pages;
        } else if pages.iter().any(is_unread) {
            notes.push(UNREAD_PAGE.to_owned().into());
        }
    }
    let mentions = mentioning.iter().filter(|page| !chosen.contains(page));
    let links: Vec<&PageLink> = chosen.iter().chain(mentions).collect();
    if links.is_empty() {
        return Ok(LinkedPage { id: None, notes });
    }

    let confluence = connectors.confluence(until)?;
    let ids = join_all(links.iter().take(MOST_PAGES).map(|link| confluence.resolve(link))).await;
    // A mention never stands in for a page that someone linked. If none of those can be read, the
    // first is still the subject, and its notice says why.
    let id = match chosen.len() {
        0 => first_published(&confluence, &ids).await?,
        1 => Some(ids[0].clone()?),
        many => {
            let published = first_published(&confluence, &ids[..many.min(ids.len())]).await?;
            Some(published.map_or(ids[0].clone(), Ok)?)
        }
    };
    let ids: Vec<String> = ids.into_iter().flatten().collect();
    let unnamed = links.len() - ids.len();
    let others = ids.into_iter().filter(|other| Some(other) != id.as_ref());
    notes.extend(others.map(|id| Place::Page { id }).map(|page| Note {
        text: format!("Also linked, and not reviewed: {page}"),
        url: site.and_then(|site| page.url(site)),
    }));
    if unnamed > 0 {
        notes.push(format!("Other linked pages that were not reviewed: {unnamed}.").into());
    }
    Ok(LinkedPage { id, notes })
}

async fn first_published(
    confluence: &Confluence,
    ids: &[Result<String, Error>],
) -> Result<Option<String>, Error> {
    for id in ids {
        match async { confluence.page(&id.clone()?).await }.await {
            Ok(page) if page.status == Status::Current => return Ok(Some(page.id.id)),
            Ok(_) | Err(Error::NotFound(_)) => {}
            Err(failure) => return Err(failure),
        }
    }
    Ok(None)
}
