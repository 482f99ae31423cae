//! What Lambda does for the deployed worker: receive, handle, settle.

use std::collections::BTreeMap;
use std::io::Write;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use futures::{StreamExt, stream};
use reqreview_pipeline::{Ending, Handled, Lease, MemoryQueue, Outcome, Pipeline, Received};
use reqreview_review::Standards;
use reqreview_settings::Settings;
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep};

use crate::local;

const CONCURRENCY: usize = 4;
const JOB_TIME: Duration = Duration::from_secs(600);
const REPORT_TIME: Duration = Duration::from_secs(20);
const STOPPED: &str = "The reviewer was stopped before it could finish. Ask again once it is back.";

pub struct Workers {
    pub queue: Arc<MemoryQueue>,
    pipeline: Pipeline,
    has_left_unanswered: AtomicBool,
}

impl Workers {
    pub async fn new(settings: Settings, standards: Standards) -> Self {
        let queue = Arc::new(MemoryQueue::new(JOB_TIME + Duration::from_secs(60)));
        let pipeline = Pipeline::new(settings, standards, queue.clone()).await;
        Self { queue, pipeline, has_left_unanswered: AtomicBool::new(false) }
    }

    pub fn start(self: &Arc<Self>) -> JoinSet<()> {
        (0..CONCURRENCY).map(|_| Arc::clone(self).work()).collect()
    }

    pub async fn idle(&self) {
        while !self.queue.is_empty() {
            sleep(Duration::from_millis(50)).await;
        }
    }

    /// Tells whoever still waits that no review is coming. False if some request has no answer.
    pub async fn report_the_rest(&self) -> bool {
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for lease in self.queue.take_all() {
            groups.entry(lease.message.group.clone()).or_default().push(lease);
        }
        let report_in_order = async |leases: Vec<Lease>| {
            for lease in &leases {
                let handled = self.pipeline.decline(received(lease, REPORT_TIME), STOPPED).await;
                self.log(&handled, handled.outcome != Outcome::Done);
            }
        };
        stream::iter(groups.into_values()).for_each_concurrent(CONCURRENCY, report_in_order).await;
        !self.has_left_unanswered.load(Ordering::Relaxed)
    }

    async fn work(self: Arc<Self>) {
        loop {
            let lease = self.queue.receive().await;
            let handled = self.pipeline.handle(received(&lease, JOB_TIME)).await;
            self.queue.settle(&lease, handled.outcome);
            let is_dead = !self.queue.take_dead_letters().is_empty();
            self.log(&handled, is_dead);
        }
    }

    fn log(&self, handled: &Handled, is_lost: bool) {
        let report = &handled.report;
        _ = writeln!(std::io::stdout(), "{}", serde_json::json!(report));
        let said = |field: &Option<String>| field.clone().unwrap_or_default();
        if is_lost {
            self.has_left_unanswered.store(true, Ordering::Relaxed);
            let (job, subject) = (said(&report.job), said(&report.subject));
            local::warn(&format!(
                "job {job} for {subject} has no answer. {}",
                said(&report.failure)
            ));
        } else if report.ending == Ending::Undeliverable {
            local::warn(&said(&report.failure));
        }
    }
}

fn received(lease: &Lease, time: Duration) -> Received<'_> {
    let Lease { message, receive_count, .. } = lease;
    Received { body: &message.body, receive_count: *receive_count, deadline: Instant::now() + time }
}
