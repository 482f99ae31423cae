//! One receive of one job: what it works with, and what it has to report.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use reqreview_connectors::{Connectors, Error};
use reqreview_review::{ModelError, Models, Standards, digest};
use reqreview_settings::Settings;
use reqreview_triggers::{Queue, QueueMessage};
use tokio::time::{Instant, timeout};

use crate::metered::metered;
use crate::report::{Ending, Report};
use crate::time::{Schedule, back_off, now_ms, time_left};
use crate::work::{Request, Task, Work};
use crate::{MAX_RECEIVES, Outcome};

/// The last receive that reviews. Those after it only report.
pub const LAST_ATTEMPT: u32 = MAX_RECEIVES - 2;
const SEND_TIME: Duration = Duration::from_secs(10);

pub struct Services<'a> {
    pub settings: &'a Settings,
    pub standards: &'a Standards,
    pub connectors: &'a Connectors,
    /// `None` in a terminal.
    pub queue: Option<&'a dyn Queue>,
    /// `Ok(None)` when the rules are all that was asked for.
    pub models: Result<Option<Models>, ModelError>,
}

pub struct Run<'a> {
    pub services: Services<'a>,
    pub request: Request,
    pub receive_count: u32,
    /// Whether nothing can have been posted for this request yet.
    pub is_first_attempt: bool,
    pub schedule: Schedule,
    pub started: Instant,
    report: Arc<Mutex<Report>>,
}

impl<'a> Run<'a> {
    pub fn new(
        mut services: Services<'a>,
        request: Request,
        receive_count: u32,
        schedule: Schedule,
    ) -> Self {
        let report = Arc::new(Mutex::new(Report {
            job: Some(request.id.clone()),
            receive: receive_count,
            queued_ms: now_ms().saturating_sub(request.accepted_at),
            ..Report::default()
        }));
        services.models = services.models.map(|models| models.map(|it| metered(it, &report)));
        let (is_first_attempt, started) = (receive_count <= 1, Instant::now());
        Self { services, request, receive_count, is_first_attempt, schedule, started, report }
    }

    pub fn report(&self) -> MutexGuard<'_, Report> {
        self.report.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn into_report(self) -> Report {
        Report { total_ms: self.started.elapsed().as_millis() as u64, ..self.report().clone() }
    }

    pub fn note_failure(&self, failure: &Error) {
        let mut report = self.report();
        report.credential_refused |= matches!(failure, Error::Credentials(_));
        // The first is often the cause of the rest, as when a missing page takes no notice.
        let (noted, failure) = (report.failure.get_or_insert_default(), failure.to_string());
        if !noted.contains(&failure) {
            noted.extend([if noted.is_empty() { "" } else { " Then: " }, &failure]);
        }
    }

    /// What becomes of the message. One that nobody can be told about is failed until it is a
    /// dead letter, which also gives a rotated token its chance.
    pub fn settle(&self, ending: Result<Ending, Error>) -> Outcome {
        let (ending, outcome) = match ending {
            Ok(ending) => (ending, Outcome::Done),
            Err(failure) => {
                self.note_failure(&failure);
                if failure.is_passing() && self.receive_count < MAX_RECEIVES {
                    let delay = back_off(self.receive_count, failure.retry_after());
                    (Ending::Retry, Outcome::Retry(delay))
                } else {
                    (Ending::Undeliverable, Outcome::Retry(back_off(1, None)))
                }
            }
        };
        self.report().ending = ending;
        outcome
    }

    /// Queues this request's next step under its subject's group. `step` tells it from the
    /// request's other messages. A repeat that outlives deduplication finds the first one's posts.
    pub async fn enqueue(&self, task: Task, step: &str) -> Result<(), Error> {
        let failed =
            |why: &str| passing(format!("The next step could not be queued: {why}."), None);
        let queue = self.services.queue.ok_or_else(|| failed("there is no queue"))?;
        let group = task.subject().group();
        let deduplication_id = format!("{}-{}", self.request.id, digest([&group, step], 16));
        let work = Work::new(self.request.clone(), task);
        let message = QueueMessage::new(group, deduplication_id, &work);
        if message.body.len() > QueueMessage::MAX_BYTES {
            return Err(failed("it is larger than the queue allows"));
        }
        match timeout(SEND_TIME.min(time_left(self.schedule.end)), queue.send(message)).await {
            Ok(Ok(())) => Ok(()),
            Ok(Err(error)) => {
                tracing::warn!(job = self.request.id, %error);
                Err(failed("the queue refused it"))
            }
            Err(_) => Err(failed("the queue did not answer in time")),
        }
    }
}

pub fn passing(message: String, retry_after: Option<Duration>) -> Error {
    Error::Passing { message, retry_after, outcome_unknown: false }
}
