//! A Jira ticket: the page that it links, or else its own text.

use futures::future::{join_all, join4};
use reqreview_connectors::{Error, PageLink};
use reqreview_document::read_adf;
use reqreview_review::rules::states_requirement;

use super::choice::is_caption;
use super::{Found, look_at_requesters};
use crate::commands::Commands;
use crate::destination::ticket;
use crate::run::Run;
use crate::source::Source;
use crate::target::{Target, all_answered};
use crate::work::{Note, Place, Recipient};

/// Linked pages past the first are named up to this many, and the rest are counted.
const OTHER_PAGES: usize = 8;
const UNREAD_PAGE: &str = "A Confluence page that the ticket's text refers to was not read. To \
                           have it reviewed instead, add it to the ticket's links.";

pub async fn open(run: &Run<'_>, key: &str, targets: &mut [Target]) -> Result<Found, Error> {
    let jira = run.services.connectors.jira(run.schedule.review_by)?;
    let (issue, links, comments, ()) = join4(
        jira.issue(key),
        jira.linked_pages(key),
        ticket::read(&jira, key),
        look_at_requesters(run, &mut targets[1..]),
    )
    .await;
    let replies = comments.map(|(history, replies)| {
        targets[0].history = Some(history);
        replies
    });
    if all_answered(run, targets) {
        return Ok(Found::Answered);
    }

    let (issue, mut links) = (issue?, links?);
    let site = run.services.connectors.site().filter(|_| links.is_empty());
    let mut has_unread_page = false;
    if let Some((pages, rest)) = site.map(|site| issue.pages_in_fields(site)) {
        if read_adf(&rest).is_ok_and(|rest| is_caption(&rest)) {
            links = pages;
        } else {
            has_unread_page = !pages.is_empty();
        }
    }
    let ticket = Place::Ticket { key: issue.key.clone() };
    let others = targets[1..].iter().map(|target| target.to.clone());
    if let Some((first, rest)) = links.split_first() {
        let (subject, notes) = resolve(run, first, rest).await?;
        let requesters = [Recipient { place: ticket, notes }].into_iter().chain(others).collect();
        return Ok(Found::Link { subject, requesters });
    }
    // A moved ticket answers to its old key too. Only its present one is its group.
    if issue.key != key {
        return Ok(Found::Link { subject: ticket, requesters: others.collect() });
    }

    let document = match read_adf(&issue.to_adf()) {
        Ok(document) => document,
        Err(why) => return Ok(Found::Nothing(format!("{ticket} could not be read: {why}."))),
    };
    // Each field has its own section. The summary has none, and is often a mere title.
    let has_filled_field =
        document.clauses.iter().any(|clause| clause.kind.is_prose() && clause.section.is_some());
    if !has_filled_field && !states_requirement(&document) {
        return Ok(Found::Nothing(format!(
            "There is nothing to review: {ticket} links no Confluence page, and has no description \
             or acceptance criteria. Add one of those, then ask again."
        )));
    }
    let label = if has_unread_page {
        targets[0].to.notes.push(UNREAD_PAGE.to_owned().into());
        format!("the ticket itself, {key}")
    } else {
        format!("the ticket itself, {key}, which links no Confluence page")
    };
    let commands = Commands::on_ticket(&issue, &replies?);
    Ok(Found::Document(Source { commands, ..Source::new(label, document) }.into()))
}

/// The page to review, and notes that link the others by id.
async fn resolve(
    run: &Run<'_>,
    first: &PageLink,
    rest: &[PageLink],
) -> Result<(Place, Vec<Note>), Error> {
    let connectors = run.services.connectors;
    let confluence = connectors.confluence(run.schedule.review_by)?;
    let subject = Place::Page { id: confluence.resolve(first).await? };
    let ids = join_all(rest.iter().take(OTHER_PAGES).map(|link| confluence.resolve(link))).await;
    let pages: Vec<Place> = ids.into_iter().flatten().map(|id| Place::Page { id }).collect();
    let unnamed = rest.len() - pages.len();
    let mut notes: Vec<Note> = (pages.iter().filter(|&page| *page != subject))
        .map(|page| Note {
            text: format!("Also linked, and not reviewed: {page}"),
            url: connectors.site().and_then(|site| page.url(site)),
        })
        .collect();
    if unnamed > 0 {
        notes.push(format!("Other linked pages that were not reviewed: {unnamed}.").into());
    }
    Ok((subject, notes))
}
