//! The FIFO queue that orders the work.

use async_trait::async_trait;

#[async_trait]
pub trait Queue: Send + Sync {
    /// Returns only once the queue has the message.
    async fn send(&self, message: QueueMessage) -> Result<(), QueueError>;
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct QueueMessage {
    /// The subject. A group has one message in flight.
    pub group: String,
    pub deduplication_id: String,
    pub body: String,
}

impl QueueMessage {
    /// SQS's limit on a body.
    pub const MAX_BYTES: usize = 1024 * 1024;

    pub fn new(group: String, deduplication_id: String, job: &impl serde::Serialize) -> Self {
        // SQS refuses these two characters, which serde_json leaves unescaped.
        let body = serde_json::to_string(job)
            .expect("a job has only string keys")
            .replace('\u{fffe}', "\\ufffe")
            .replace('\u{ffff}', "\\uffff");
        Self { group, deduplication_id, body }
    }
}

/// Says why in words fit for a log.
#[derive(Debug, Clone, thiserror::Error)]
#[error("the job could not be queued: {0}")]
pub struct QueueError(pub String);

/// FIFO group names, one for each kind of subject.
pub mod group {
    pub fn page(id: &str) -> String {
        format!("page:{id}")
    }

    pub fn ticket(key: &str) -> String {
        format!("ticket:{key}")
    }

    pub fn thread(channel: &str, root_ts: &str) -> String {
        format!("thread:{channel}:{root_ts}")
    }
}
