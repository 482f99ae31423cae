//! One job, from its source to its comments.
//!
//! `flow` finds and reads the document, `produce` decides whether the model is needed, `publish`
//! answers every destination, and `target` makes each of those answers happen exactly once.

mod audience;
mod commands;
mod content;
mod destination;
mod flow;
mod history;
mod linked_page;
mod memory_queue;
mod metered;
mod plan;
mod produce;
mod publish;
mod reference;
mod report;
mod run;
mod source;
mod state;
mod target;
mod terminal;
mod time;
mod work;

use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::time::Duration;

use futures::FutureExt;
use reqreview_connectors::Connectors;
use reqreview_models::Providers;
use reqreview_review::{ModelError, Standards};
use reqreview_settings::Settings;
use reqreview_triggers::Queue;
use tokio::time::{Instant, timeout_at};

pub use audience::is_quotable;
pub use linked_page::{LinkedPage, linked_page};
pub use memory_queue::{Lease, MemoryQueue};
pub use report::{Ending, Report, metrics};
/// Says who must do what, in whole sentences.
pub use reqreview_connectors::Error as Failure;
pub use terminal::{UrlRequest, UrlReview, review_url};

use run::{Run, Services};
use time::{Schedule, back_off};
use work::Work;

/// The queue's `maxReceiveCount`. The last two receives only report the failure.
pub const MAX_RECEIVES: u32 = 5;

/// One receive of a queued message.
#[derive(Debug, Clone, Copy)]
pub struct Received<'a> {
    pub body: &'a str,
    /// From 1.
    pub receive_count: u32,
    /// When the process may be stopped. Time is kept back from it to post and to report.
    pub deadline: Instant,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    /// Delete the message.
    Done,
    /// Fail the message, and make it visible again after this long.
    Retry(Duration),
    /// Fail this message alone. No receive will do better.
    Unreadable,
}

#[derive(Debug, Clone)]
pub struct Handled {
    pub outcome: Outcome,
    /// A credential was refused or missing: a fresh secret may help.
    pub credential_refused: bool,
    pub report: Report,
}

/// Keeps connections and our own account ids, so build it again only when a setting changes.
pub struct Pipeline {
    settings: Settings,
    standards: Standards,
    queue: Arc<dyn Queue>,
    connectors: Result<Connectors, Failure>,
    providers: Result<Option<Providers>, ModelError>,
}

impl Pipeline {
    /// A bad or missing setting is reported by the jobs that need it, to whoever asked.
    pub async fn new(settings: Settings, standards: Standards, queue: Arc<dyn Queue>) -> Self {
        let connectors = Connectors::new(&settings);
        let providers = Providers::from_settings(&settings).await;
        Self { settings, standards, queue, connectors, providers }
    }

    /// Returns before the deadline, even when the job panics.
    pub async fn handle(&self, received: Received<'_>) -> Handled {
        self.answer(received, None).await
    }

    /// Answers a job with `notice` and no review, unless it has its answer or carries it.
    pub async fn decline(&self, received: Received<'_>, notice: &str) -> Handled {
        self.answer(received, Some(notice)).await
    }

    async fn answer(&self, received: Received<'_>, notice: Option<&str>) -> Handled {
        let Received { body, receive_count, deadline } = received;
        let mut report = Report { receive: receive_count, ..Report::default() };
        let outcome = match (Work::parse(body), &self.connectors) {
            (Err(unreadable), _) => {
                (report.ending, report.failure) =
                    (Ending::Unreadable, Some(unreadable.to_string()));
                Outcome::Unreadable
            }
            (Ok(work), Err(failure)) => {
                (report.job, report.failure) = (Some(work.request.id), Some(failure.to_string()));
                Outcome::Retry(back_off(receive_count, None))
            }
            (Ok(work), Ok(connectors)) => {
                let schedule = Schedule::until(deadline);
                let until = |providers: Providers| providers.until(schedule.review_by);
                let services = Services {
                    settings: &self.settings,
                    standards: &self.standards,
                    connectors,
                    queue: Some(&*self.queue),
                    models: self.providers.clone().map(|providers| providers.map(until)),
                };
                let mut run = Run::new(services, work.request, receive_count, schedule);
                run.is_first_attempt &= work.task.is_new();
                run.report().subject = Some(work.task.subject().group());
                let performed = AssertUnwindSafe(flow::perform(&run, &work.task, notice));
                let ending = match timeout_at(schedule.end, performed.catch_unwind()).await {
                    Ok(Ok(ending)) => ending,
                    // The panic's own message can quote the document.
                    Ok(Err(_)) => Err(run::passing("The job met a bug in reqreview.".into(), None)),
                    Err(_) => Err(run::passing("The job ran out of time.".into(), None)),
                };
                let outcome = run.settle(ending);
                report = run.into_report();
                outcome
            }
        };
        Handled { outcome, credential_refused: report.credential_refused, report }
    }
}
