//! Authenticates a request and turns it into a queued job. All that ingress needs.

mod job;
mod queue;

pub use job::{Job, SlackMessage, Trigger};
pub use queue::{Queue, QueueError, QueueMessage, group};
