//! Bounded attempts within a deadline.

use std::time::Duration;

use async_trait::async_trait;
use backon::{ExponentialBuilder, Retryable};
use reqreview_review::{Answer, Call, Model, ModelError};
use tokio::time::{Instant, timeout_at};

use crate::{Provider, fault};

const RETRIES: usize = 2;
const FIRST_WAIT: Duration = Duration::from_millis(250);
/// A longer `Retry-After` goes back to the caller, who can wait on the queue for free.
const LONGEST_WAIT: Duration = Duration::from_secs(30);
/// Lets our own error win a race with a caller's timer that is set to the same deadline.
const MARGIN: Duration = Duration::from_millis(50);

pub struct Bounded {
    pub provider: Provider,
    pub deadline: Instant,
}

impl Bounded {
    /// How long to wait before another attempt, if one is worth making.
    fn wait(&self, error: &ModelError, backoff: Option<Duration>) -> Option<Duration> {
        let ModelError::Unavailable { retry_after, .. } = error else { return None };
        let wait = backoff?.max(retry_after.unwrap_or_default());
        let time_left = self.deadline.saturating_duration_since(Instant::now());
        (wait <= LONGEST_WAIT.min(time_left / 2)).then_some(wait)
    }
}

#[async_trait]
impl Model for Bounded {
    fn name(&self) -> &str {
        &self.provider.choice.name
    }

    /// A slow attempt is never abandoned for another: its tokens are paid for either way.
    async fn answer(&self, call: &Call) -> Result<Answer, ModelError> {
        let too_late = || fault::passing("the model did not answer in time", None);
        if Instant::now() + MARGIN >= self.deadline {
            return Err(too_late());
        }
        let Provider { choice, protocol } = &self.provider;
        let backoff = ExponentialBuilder::new()
            .with_min_delay(FIRST_WAIT)
            .with_max_times(RETRIES)
            .with_jitter();
        let attempts = (|| protocol.attempt(&choice.id, call))
            .retry(backoff)
            .adjust(|error, backoff| self.wait(error, backoff));
        timeout_at(self.deadline - MARGIN, attempts).await.unwrap_or_else(|_| Err(too_late()))
    }
}
