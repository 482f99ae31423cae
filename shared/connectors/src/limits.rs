//! How much the clients will read, and how long they will wait.

use std::time::Duration;

/// One answer from an API. Confluence stores pages of up to 5 MB, and JSON escapes add to that.
pub const RESPONSE_BYTES: usize = 24 << 20;
/// Pages of one Confluence listing, at 250 entries each.
pub const LISTING_PAGES: usize = 40;
/// Comments on one ticket. Jira allows no more.
pub const TICKET_COMMENTS: usize = 5_000;
/// Pages of one Slack thread, at up to 1,000 messages each.
pub const THREAD_PAGES: usize = 10;
/// Redirects of one download.
pub const REDIRECTS: usize = 5;
/// Calls that one listing or check makes at once.
pub const CONCURRENT_CALLS: usize = 8;
/// One attempt takes at most this, and at most half of the time left before the deadline.
pub const ATTEMPT_TIME: Duration = Duration::from_secs(20);
/// Further attempts at a call that is safe to repeat.
pub const RETRIES: usize = 2;
/// A longer `Retry-After` is the queue's to wait out.
pub const RETRY_WAIT: Duration = Duration::from_secs(2);
