//! How one receive's time is shared out, and how long a failed one waits.

use std::time::Duration;

use jiff::Timestamp;
use tokio::time::Instant;

/// The most that is kept back from the model, for posting and reporting.
const RESERVE: Duration = Duration::from_secs(45);
/// SQS hides a message for no longer.
const LONGEST_WAIT: Duration = Duration::from_secs(11 * 60 * 60);

/// Every timeout derives from one of these.
#[derive(Debug, Clone, Copy)]
pub struct Schedule {
    /// Reading and the model end here.
    pub review_by: Instant,
    /// Posting ends here, which leaves time to queue a delivery job.
    pub post_by: Instant,
    /// The job is abandoned here, which leaves the worker time to ask for a retry.
    pub end: Instant,
}

impl Schedule {
    pub fn until(deadline: Instant) -> Self {
        let reserve = RESERVE.min(time_left(deadline) * 2 / 5);
        Self {
            review_by: deadline - reserve,
            post_by: deadline - reserve * 3 / 10,
            end: deadline - reserve * 3 / 20,
        }
    }
}

pub fn time_left(until: Instant) -> Duration {
    until.saturating_duration_since(Instant::now())
}

/// 5, 10, 20, then 40 seconds, or longer when the service asked for longer.
pub fn back_off(receive_count: u32, retry_after: Option<Duration>) -> Duration {
    let usual = Duration::from_secs(5 << receive_count.saturating_sub(1).min(3));
    usual.max(retry_after.unwrap_or_default()).min(LONGEST_WAIT)
}

/// Milliseconds since the epoch.
pub fn now_ms() -> u64 {
    Timestamp::now().as_millisecond().unsigned_abs()
}

/// Such as `2027-01-02 14:05 UTC`.
pub fn written(epoch_ms: u64) -> String {
    let time = i64::try_from(epoch_ms).ok().and_then(|ms| Timestamp::from_millisecond(ms).ok());
    time.unwrap_or_default().strftime("%F %R UTC").to_string()
}
