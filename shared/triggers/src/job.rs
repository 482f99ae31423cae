//! An accepted request, as it waits in the queue. Its JSON is a stored format.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::group;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Job {
    pub version: u32,
    /// Sixteen hex digits that name the request in logs and in each post's reference.
    pub id: String,
    /// When ingress accepted the request, in milliseconds since the epoch.
    pub accepted_at: u64,
    /// Review afresh, even when the text is unchanged.
    #[serde(default)]
    pub force: bool,
    pub trigger: Trigger,
}

impl Job {
    pub const VERSION: u32 = 1;

    /// A Slack request has the same id however often it is delivered. Each press has its own.
    /// `now` counts from the epoch.
    pub fn new(trigger: Trigger, force: bool, now: Duration) -> Self {
        let id = match &trigger {
            Trigger::Slack(SlackMessage { channel, ts, .. }) => {
                hex::encode(&Sha256::digest(format!("slack:{channel}:{ts}"))[..8])
            }
            Trigger::Confluence { .. } | Trigger::Jira { .. } => {
                format!("{:016x}", getrandom::u64().expect("the system has a random source"))
            }
        };
        Self { version: Self::VERSION, id, accepted_at: now.as_millis() as u64, force, trigger }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Trigger {
    Confluence { page_id: String },
    Jira { issue_key: String },
    Slack(SlackMessage),
}

impl Trigger {
    /// The FIFO group of the page, ticket or thread that the request came from.
    pub fn group(&self) -> String {
        match self {
            Self::Confluence { page_id } => group::page(page_id),
            Self::Jira { issue_key } => group::ticket(issue_key),
            Self::Slack(SlackMessage { channel, ts, thread_ts, .. }) => {
                group::thread(channel, thread_ts.as_ref().unwrap_or(ts))
            }
        }
    }
}

/// A mention or a direct message from a person.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct SlackMessage {
    pub channel: String,
    pub ts: String,
    /// The thread's root, when the message is a reply.
    pub thread_ts: Option<String>,
    /// Slack has sent this event before, so it may have its answer already.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_retry: bool,
    /// The message as Slack sent it: `ts`, `user`, `text`, `blocks`, `attachments` and `files`.
    pub message: serde_json::Value,
}
