//! A Jira ticket: the page that it links, or else its own text.

use futures::future::join4;
use reqreview_connectors::Error;
use reqreview_document::read_adf;
use reqreview_review::rules::states_requirement;

use super::{Found, ONLY_TEXT, has_more_than_text, look_at_requesters};
use crate::commands::Commands;
use crate::destination::ticket;
use crate::linked_page::{LinkedPage, linked_page};
use crate::run::Run;
use crate::source::Source;
use crate::target::{Target, all_answered};
use crate::work::{Place, Recipient};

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

    let issue = issue?;
    let LinkedPage { id, notes } =
        linked_page(run.services.connectors, run.schedule.review_by, &issue, links?).await?;
    let ticket = Place::Ticket { key: issue.key.clone() };
    let others = targets[1..].iter().map(|target| target.to.clone());
    if let Some(id) = id {
        let subject = Place::Page { id };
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
        let lack = if has_more_than_text(&document) {
            format!("has no text of its own. {ONLY_TEXT}")
        } else {
            "has no description or acceptance criteria. Add one of those, then ask again".into()
        };
        return Ok(Found::Nothing(format!(
            "There is nothing to review: {ticket} links no Confluence page that can be read, and \
             {lack}."
        )));
    }
    let unlinked = if notes.is_empty() { ", which links no Confluence page" } else { "" };
    let label = format!("the ticket itself, {key}{unlinked}");
    targets[0].to.notes.extend(notes);
    let commands = Commands::on_ticket(&issue, &replies?);
    Ok(Found::Document(Source { commands, ..Source::new(label, document) }.into()))
}
