//! From a task to its ending. Each kind of subject has its own way to its document.

mod chat;
mod choice;
mod delivery;
mod page;
mod thread;
mod ticket;

use futures::future::join_all;
use reqreview_connectors::{Error, Link};
use reqreview_document::{ClauseKind, Document};
use reqreview_triggers::Trigger;

pub use choice::is_caption;

use crate::MAX_RECEIVES;
use crate::produce::produce;
use crate::publish::{look_again, notify, publish};
use crate::report::Ending;
use crate::run::{LAST_ATTEMPT, Run};
use crate::source::Source;
use crate::target::Target;
use crate::work::{Place, Recipient, Task};

const PAUSED: &str = "Reviews are paused, so nothing was reviewed. Ask again once whoever runs \
                      the reviewer has set REVIEWS_ENABLED to true.";
const GIVEN_UP: &str = "The review failed several times, so none was posted. Ask again; if it \
                        keeps failing, tell whoever runs the reviewer.";
const ONLY_TEXT: &str = "Code blocks, images, includes and embeds are not reviewed: write the \
                         requirements as text, then ask again";

/// What a request turned out to be.
pub enum Found {
    Document(Box<Source>),
    /// The document lives elsewhere.
    Link {
        subject: Place,
        requesters: Vec<Recipient>,
    },
    /// There is nothing to review, and this says why.
    Nothing(String),
    Answered,
}

/// An error means that some destination still lacks its answer.
pub async fn perform(run: &Run<'_>, task: &Task, notice: Option<&str>) -> Result<Ending, Error> {
    let targets = &mut targets(run, task);
    // The last receives do nothing that could crash the worker as the earlier ones may have. A
    // delivery holds a finished review, which is worth one receive more.
    let is_delivery = matches!(task, Task::Delivery(_));
    let last_attempt = if is_delivery { MAX_RECEIVES - 1 } else { LAST_ATTEMPT };
    if run.receive_count > last_attempt {
        return notify(run, GIVEN_UP, targets).await;
    }
    if let Task::Delivery(delivery) = task {
        return delivery::deliver(run, delivery, &mut targets[0]).await;
    }
    if let Some(notice) = notice.or((!run.services.settings.reviews_enabled()).then_some(PAUSED)) {
        return notify(run, notice, targets).await;
    }
    match answer(run, task, targets).await {
        Err(failure) if !failure.is_passing() || run.receive_count == LAST_ATTEMPT => {
            run.note_failure(&failure);
            let advice = if failure.is_passing() { " Ask again in a few minutes." } else { "" };
            notify(run, &format!("No review was posted. {failure}{advice}"), targets).await
        }
        ending => ending,
    }
}

pub fn targets(run: &Run, task: &Task) -> Vec<Target> {
    task.recipients().into_iter().map(|to| Target::new(run, to)).collect()
}

/// Reads the subject, and meanwhile looks at every destination.
pub async fn open(run: &Run<'_>, task: &Task, targets: &mut [Target]) -> Result<Found, Error> {
    match (task, task.subject()) {
        (_, Place::Page { id }) => page::open(run, &id, targets).await,
        (_, Place::Ticket { key }) => ticket::open(run, &key, targets).await,
        (Task::Trigger(Trigger::Slack(request)), _) => thread::open(run, request, targets).await,
        _ => Ok(Found::Nothing("The request names nothing to review.".into())),
    }
}

/// The page or ticket that a link names.
pub async fn place_of(run: &Run<'_>, link: &Link) -> Result<Place, Error> {
    Ok(match link {
        Link::Ticket(key) => Place::Ticket { key: key.clone() },
        Link::Page(page) => {
            let confluence = run.services.connectors.confluence(run.schedule.review_by)?;
            Place::Page { id: confluence.resolve(page).await? }
        }
    })
}

async fn answer(run: &Run<'_>, task: &Task, targets: &mut [Target]) -> Result<Ending, Error> {
    let source = match open(run, task, targets).await? {
        Found::Answered => return Ok(Ending::AlreadyAnswered),
        Found::Nothing(why) => return notify(run, &why, targets).await,
        Found::Link { subject, requesters } => {
            // Ten tickets that link one page meet in that page's group, one after another.
            run.enqueue(Task::Hop { subject, requesters }, "hop").await?;
            return Ok(Ending::HandedOn);
        }
        Found::Document(source) => source,
    };
    let (publication, ending) = if targets[0].to.place.is_thread() {
        thread::acknowledge_and_produce(run, &source, targets).await?
    } else {
        produce(run, &source, targets, None).await?
    };
    if ending != Ending::Unchanged {
        look_again(run, &publication, source.page.as_ref(), targets).await;
    }
    publish(run, &publication, targets).await?;
    Ok(ending)
}

/// One that cannot be seen now holds nobody up: it is looked at again before it is written.
async fn look_at_requesters(run: &Run<'_>, requesters: &mut [Target]) {
    join_all(requesters.iter_mut().map(|target| target.look(run.schedule.review_by))).await;
}

/// Whether there is code, or something that could not be read.
fn has_more_than_text(document: &Document) -> bool {
    !document.unread.is_empty()
        || document.clauses.iter().any(|clause| clause.kind == ClauseKind::Code)
}
