//! The Atlassian login, and what it may read. Nothing that only reads can prove a right to comment.

use anyhow::{Context, Result, anyhow, bail, ensure};
use reqreview_connectors::confluence::{Account, Page, Status};
use reqreview_connectors::{Confluence, Connectors, Error, Jira, Link, PageLink};
use reqreview_pipeline::{is_quotable, linked_page};
use reqreview_settings::{Setting, Settings};
use tokio::time::Instant;

use super::{Args, Check, Verdict, route_secret};

pub async fn check(
    settings: &Settings,
    connectors: &Connectors,
    deadline: Instant,
    args: &Args,
) -> Vec<Check> {
    let ours =
        [Setting::ATLASSIAN_SITE_URL, Setting::ATLASSIAN_EMAIL, Setting::ATLASSIAN_API_TOKEN];
    let is_asked_for = args.page.is_some() || args.ticket.is_some();
    if !is_asked_for && ours.iter().all(|&setting| settings.get(setting).is_none()) {
        return vec![Check::skip("Atlassian", "not set up; `reqreview setup` prints the steps")];
    }
    let (confluence, jira) = match (connectors.confluence(deadline), connectors.jira(deadline)) {
        (Ok(confluence), Ok(jira)) => (confluence, jira),
        (Err(error), _) | (_, Err(error)) => return vec![Check::fail("Atlassian", error)],
    };
    let (in_confluence, in_jira) = tokio::join!(confluence.account(), jira.account());
    // A site may have only one of the two products.
    let mut checks = vec![
        login("Confluence login", &in_confluence, in_jira.is_ok() && args.page.is_none()),
        login("Jira login", &in_jira, in_confluence.is_ok() && args.ticket.is_none()),
    ];
    if in_confluence.is_ok() {
        checks.extend(match &args.page {
            None => vec![Check::skip("Page", "name one with --page")],
            Some(given) => match read_page(&confluence, connectors, given).await {
                Ok(page) => vec![
                    Check::ok("Page", format!("{} and its comments can be read", page.id.id)),
                    quoting(&confluence, settings, &page).await,
                ],
                Err(error) => vec![Check::fail("Page", error)],
            },
        });
    }
    if in_jira.is_ok() {
        checks.push(match &args.ticket {
            None => Check::skip("Ticket", "name one with --ticket"),
            Some(given) => {
                Check::of("Ticket", read_ticket(&jira, connectors, deadline, given).await)
            }
        });
    }
    let fix = "set it to a long random value, and send that in the rules' X-Webhook-Secret header";
    let mut secret =
        route_secret(settings, Setting::ATLASSIAN_WEBHOOK_SECRET, "Webhook secret", fix);
    // `reqreview review URL` needs no secret: only routes do.
    if secret.verdict == Verdict::Fail && args.stack.is_none() && args.url.is_none() {
        secret.verdict = Verdict::Warn;
    }
    checks.push(secret);
    checks
}

fn login(subject: &'static str, account: &Result<Account, Error>, is_optional: bool) -> Check {
    match account {
        Ok(account) => {
            let name = account.display_name.as_ref().unwrap_or(&account.account_id);
            Check::ok(subject, format!("comments will be posted as {name}"))
        }
        Err(Error::NotFound(_)) if is_optional => Check::skip(subject, "not on this site"),
        Err(Error::NotFound(_)) => Check::fail(
            subject,
            "not found at that address: correct ATLASSIAN_SITE_URL, or ATLASSIAN_CLOUD_ID if set",
        ),
        Err(error) => Check::fail(subject, error),
    }
}

async fn read_page(confluence: &Confluence, connectors: &Connectors, given: &str) -> Result<Page> {
    let link = match link(connectors, given)? {
        Some(Link::Page(link)) => link,
        Some(Link::Ticket(_)) => bail!("that is a ticket: give it with --ticket"),
        None => PageLink::Id(given.to_owned()),
    };
    let page = confluence.page(&confluence.resolve(&link).await?).await?;
    ensure!(page.status == Status::Current, "it is not published: publish or restore it");
    confluence.comments(&page.id).await?;
    Ok(page)
}

/// Whether a ticket that links this page gets the whole review.
async fn quoting(confluence: &Confluence, settings: &Settings, page: &Page) -> Check {
    const SUBJECT: &str = "Quoting";
    const COUNTS_ONLY: &str = "tickets get only counts and a link";
    match tokio::try_join!(confluence.space(&page.space_id), confluence.is_restricted(&page.id)) {
        Err(error) => Check::fail(SUBJECT, format!("{COUNTS_ONLY}: {error}")),
        Ok((space, _)) if !is_quotable(&space, settings) => Check::warn(
            SUBJECT,
            format!("{COUNTS_ONLY}: for the whole review, add {} to QUOTABLE_SPACES", space.key),
        ),
        Ok((_, true)) => Check::warn(
            SUBJECT,
            format!("{COUNTS_ONLY} while the page or an ancestor has a read restriction"),
        ),
        Ok(_) => Check::ok(SUBJECT, "tickets that link the page get its whole review"),
    }
}

async fn read_ticket(
    jira: &Jira,
    connectors: &Connectors,
    deadline: Instant,
    given: &str,
) -> Result<String> {
    let key = match link(connectors, given)? {
        Some(Link::Ticket(key)) => key,
        Some(Link::Page(_)) => bail!("that is a page: give it with --page"),
        None => given.to_ascii_uppercase(),
    };
    let (issue, pages, _) =
        tokio::try_join!(jira.issue(&key), jira.linked_pages(&key), jira.comments(&key))?;
    let reviewed = match linked_page(connectors, deadline, &issue, pages).await?.id {
        None => "the ticket itself".to_owned(),
        Some(id) => {
            let page = read_page(&connectors.confluence(deadline)?, connectors, &id).await;
            page.map_err(|error| anyhow!("{key} links page {id}: {error}"))?;
            format!("page {id}, which it links")
        }
    };
    Ok(format!("{key} and its comments can be read; a press reviews {reviewed}"))
}

/// `None` when `given` is a bare id or key.
fn link(connectors: &Connectors, given: &str) -> Result<Option<Link>> {
    if !given.contains('/') {
        return Ok(None);
    }
    let link = connectors.site().and_then(|site| site.link(given));
    link.map(Some).context("that is no page or ticket of ATLASSIAN_SITE_URL: correct one of them")
}
