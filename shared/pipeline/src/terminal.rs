//! `reqreview review URL`: a job's own steps, with no queue, and posting only when asked.

use std::time::Duration;

use futures::future::join_all;
use reqreview_connectors::{Connectors, Error};
use reqreview_review::{Models, ReadClause, Record, Review, Standards, digest};
use reqreview_settings::Settings;
use tokio::time::Instant;

use crate::flow::{self, Found};
use crate::plan::Message;
use crate::produce::produce;
use crate::publish::look_again;
use crate::run::{LAST_ATTEMPT, Run, Services};
use crate::time::{Schedule, now_ms};
use crate::work::{Request, Task};

const TIME: Duration = Duration::from_secs(60 * 60);

pub struct UrlRequest<'a> {
    pub url: &'a str,
    pub settings: &'a Settings,
    pub standards: &'a Standards,
    /// `None` for the rules.
    pub models: Option<&'a Models>,
    /// In place of the review that is kept on the page or ticket.
    pub previous: Option<&'a Record>,
    pub post: bool,
    pub force: bool,
}

pub struct UrlReview {
    /// With all of the document's clauses.
    pub review: Review,
    /// The addresses of the page and ticket where it was posted.
    pub posted: Vec<String>,
    /// Why it was not posted in the other places.
    pub refusals: Vec<Error>,
}

/// Reviews a page, or a ticket, or the page that a ticket links.
pub async fn review_url(asked: UrlRequest<'_>) -> Result<UrlReview, Error> {
    let UrlRequest { url, settings, standards, models, previous, post, force } = asked;
    let schedule = Schedule::until(Instant::now() + TIME);
    let connectors = &Connectors::new(settings)?;
    // Names the setting that is missing, if one is.
    connectors.confluence(schedule.end)?;
    let site = connectors.site();
    let link = site.and_then(|site| site.link(url)).ok_or_else(|| {
        Error::NotFound("This is no page or ticket of the site in ATLASSIAN_SITE_URL.".into())
    })?;

    let models = Ok(models.cloned());
    let services = Services { settings, standards, connectors, queue: None, models };
    let accepted_at = now_ms();
    let id = digest([url, &accepted_at.to_string(), &std::process::id().to_string()], 16);
    // No receive follows this one, so nothing is left for later.
    let run = &Run::new(services, Request { id, accepted_at, force }, LAST_ATTEMPT, schedule);

    let mut task = Task::Hop { subject: flow::place_of(run, &link).await?, requesters: Vec::new() };
    let (source, mut targets) = loop {
        let mut targets = flow::targets(run, &task);
        match flow::open(run, &task, &mut targets).await? {
            Found::Document(source) => break (source, targets),
            Found::Link { subject, requesters } => task = Task::Hop { subject, requesters },
            Found::Nothing(why) => return Err(Error::NeedsAction(why)),
            Found::Answered => return Err(Error::NeedsAction("It is answered already.".into())),
        }
    };
    let (publication, _) = produce(run, &source, &targets, previous).await?;
    let (mut posted, mut refusals) = (Vec::new(), Vec::new());
    if post {
        look_again(run, &publication, source.page.as_ref(), &mut targets).await;
        let message = Message::Review(&publication);
        let results = join_all(targets.iter_mut().map(|target| target.write(run, message))).await;
        for (target, result) in targets.iter().zip(results) {
            match result {
                Ok(_) => posted.extend(site.and_then(|site| target.to.place.url(site))),
                Err(refusal) => refusals.push(refusal),
            }
        }
    }

    let clauses = ReadClause::all_of(&source.document);
    let review = Review { source: url.to_owned(), clauses, ..publication.edition.record.review };
    Ok(UrlReview { review, posted, refusals })
}
