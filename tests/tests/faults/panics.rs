//! A bug of our own, which fails its job and nothing else.

use std::sync::Arc;

use async_trait::async_trait;
use reqreview_pipeline::{Ending, Pipeline};
use reqreview_review::Standards;
use reqreview_settings::Settings;
use reqreview_triggers::{Queue, QueueError, QueueMessage};

use crate::posts::assert_says;
use crate::world::{PAGE, World};

struct Buggy;

#[async_trait]
impl Queue for Buggy {
    async fn send(&self, _: QueueMessage) -> Result<(), QueueError> {
        panic!("words of the document")
    }
}

#[tokio::test(start_paused = true)]
async fn a_job_that_panics_is_logged_retried_and_then_reported() {
    let mut world = World::start().await;
    let settings = world.atlassian.settings();
    let settings = Settings::from_pairs(settings.iter().map(|(name, it)| (*name, it.as_str())));
    world.pipeline = Pipeline::new(settings, Standards::default(), Arc::new(Buggy)).await;
    world.linked_page("PAY-7", PAGE);

    // The hop from the ticket to its page uses the queue.
    let job = world.press("PAY-7").await;
    world.drain().await;

    assert_eq!(world.endings(), [Ending::Retry, Ending::Retry, Ending::Retry, Ending::Notice]);
    let report = world.handled()[0].report.clone();
    assert_eq!(report.job, Some(job.id.clone()));
    assert_eq!(report.failure.unwrap(), "The job met a bug in reqreview.");
    assert_says(&world.only_text("PAY-7"), &[&job.id]);
}
