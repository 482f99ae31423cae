//! Bounded attempts within a deadline.

use std::time::Duration;

use async_trait::async_trait;
use backon::{ExponentialBuilder, Retryable};
use reqreview_review::{Answer, Call, Model, ModelError};
use tokio::time::{Instant, timeout};

use crate::{Provider, fault};

const RETRIES: usize = 2;
const FIRST_WAIT: Duration = Duration::from_millis(250);
/// An attempt gets a third of the time left, or this if that is less: long answers take minutes.
const SHORTEST_ATTEMPT: Duration = Duration::from_secs(150);
/// A longer `Retry-After` goes back to the caller, who can wait on the queue for free.
const LONGEST_WAIT: Duration = Duration::from_secs(30);
/// Lets our own error win a race with a caller's timer that is set to the same deadline.
const MARGIN: Duration = Duration::from_millis(50);

pub struct Bounded {
    pub provider: Provider,
    pub deadline: Instant,
}

impl Bounded {
    async fn attempt(&self, call: &Call) -> Result<Answer, ModelError> {
        let Provider { choice, protocol } = &self.provider;
        let time_left = self.time_left();
        let limit = (time_left / 3).max(SHORTEST_ATTEMPT).min(time_left.saturating_sub(MARGIN));
        let too_late = || Err(fault::passing("the model did not answer in time", None));
        if limit.is_zero() {
            return too_late();
        }
        timeout(limit, protocol.attempt(&choice.id, call)).await.unwrap_or_else(|_| too_late())
    }

    fn time_left(&self) -> Duration {
        self.deadline.saturating_duration_since(Instant::now())
    }

    /// How long to wait before another attempt, if one is worth making.
    fn wait(&self, error: &ModelError, backoff: Option<Duration>) -> Option<Duration> {
        let ModelError::Unavailable { retry_after, .. } = error else { return None };
        let wait = backoff?.max(retry_after.unwrap_or_default());
        (wait <= LONGEST_WAIT.min(self.time_left() / 2)).then_some(wait)
    }
}

#[async_trait]
impl Model for Bounded {
    fn name(&self) -> &str {
        &self.provider.choice.name
    }

    async fn answer(&self, call: &Call) -> Result<Answer, ModelError> {
        let backoff = ExponentialBuilder::new()
            .with_min_delay(FIRST_WAIT)
            .with_max_times(RETRIES)
            .with_jitter();
        (|| self.attempt(call)).retry(backoff).adjust(|error, wait| self.wait(error, wait)).await
    }
}
