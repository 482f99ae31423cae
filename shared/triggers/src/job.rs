//! An accepted request, as it waits in the queue. Its JSON is a stored format.

use serde::{Deserialize, Serialize};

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
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Trigger {
    Confluence { page_id: String },
    Jira { issue_key: String },
    Slack(SlackMessage),
}

/// A mention or a direct message from a person.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct SlackMessage {
    pub channel: String,
    pub ts: String,
    /// The thread's root, when the message is a reply.
    pub thread_ts: Option<String>,
    /// The message as Slack sent it: `user`, `text`, `blocks`, `attachments` and `files`.
    pub message: serde_json::Value,
}
