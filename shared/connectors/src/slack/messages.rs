//! Reading a thread and replying in it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{File, Slack};
use crate::transport::Repeat;
use crate::{Error, limits};

/// Data that travels with a post. Every member of the workspace can read it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Metadata {
    /// Slack drops metadata whose type has a period in it.
    pub event_type: String,
    pub event_payload: Value,
}

/// A message as Slack sent it, in an event or a listing.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
#[serde(transparent)]
pub struct Message {
    pub json: Value,
}

impl Message {
    pub fn ts(&self) -> &str {
        self.json["ts"].as_str().unwrap_or_default()
    }

    pub fn text(&self) -> &str {
        self.json["text"].as_str().unwrap_or_default()
    }

    pub fn user(&self) -> Option<&str> {
        self.json["user"].as_str()
    }

    /// Not a bot's post, nor a notice such as "joined the channel" or "was deleted".
    pub fn is_from_person(&self) -> bool {
        let subtype = self.json["subtype"].as_str();
        self.user().is_some_and(|user| user != "USLACKBOT")
            && self.json["bot_id"].as_str().is_none_or(str::is_empty)
            && matches!(subtype, None | Some("file_share" | "thread_broadcast" | "me_message"))
    }

    pub fn metadata(&self) -> Option<Metadata> {
        Metadata::deserialize(&self.json["metadata"]).ok()
    }

    pub fn files(&self) -> Vec<File> {
        let files = self.json["files"].as_array().into_iter().flatten();
        files.filter_map(|file| File::deserialize(file).ok()).collect()
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Thread {
    /// Oldest first, each once. Look for the root by its `ts`.
    pub messages: Vec<Message>,
    /// False when the thread has more than [`limits::THREAD_PAGES`] pages.
    pub is_complete: bool,
}

#[derive(Deserialize)]
struct Replies {
    messages: Vec<Message>,
    #[serde(default)]
    response_metadata: Value,
}

#[derive(Deserialize)]
struct Posted {
    ts: String,
}

impl Slack {
    /// A thread's messages with their metadata. With `since`, Slack may leave out those before
    /// that `ts`, which keeps the search for our own answer short in any thread.
    pub async fn thread(
        &self,
        channel: &str,
        root_ts: &str,
        since: Option<&str>,
    ) -> Result<Thread, Error> {
        let mut messages = BTreeMap::new();
        let mut cursor = String::new();
        for _ in 0..limits::THREAD_PAGES {
            let mut form = vec![
                ("channel", channel),
                ("ts", root_ts),
                ("limit", "1000"),
                ("include_all_metadata", "true"),
                ("oldest", since.unwrap_or_default()),
                ("cursor", &cursor),
            ];
            form.retain(|(_, value)| !value.is_empty());
            let page: Replies = self.ask("conversations.replies", &form).await?;
            // Pages may come in either order, and each may repeat the root.
            for message in page.messages {
                messages.insert((message.ts().len(), message.ts().to_owned()), message);
            }
            cursor = page.response_metadata["next_cursor"].as_str().unwrap_or_default().to_owned();
            if cursor.is_empty() {
                break;
            }
        }
        Ok(Thread { messages: messages.into_values().collect(), is_complete: cursor.is_empty() })
    }

    /// Replies in a thread with `content`, an object of `text` and `blocks`. Returns the new `ts`.
    pub async fn post(
        &self,
        channel: &str,
        root_ts: &str,
        content: &Value,
        metadata: &Metadata,
    ) -> Result<String, Error> {
        let place = json!({
            "channel": channel, "thread_ts": root_ts, "unfurl_links": false, "unfurl_media": false,
        });
        self.write("chat.postMessage", place, content, metadata, Repeat::Duplicates).await
    }

    /// Replaces one of our posts. Nobody is notified.
    pub async fn update(
        &self,
        channel: &str,
        ts: &str,
        content: &Value,
        metadata: &Metadata,
    ) -> Result<(), Error> {
        let place = json!({ "channel": channel, "ts": ts });
        self.write("chat.update", place, content, metadata, Repeat::Harmless).await.map(drop)
    }

    async fn write(
        &self,
        method: &str,
        mut body: Value,
        content: &Value,
        metadata: &Metadata,
        repeat: Repeat,
    ) -> Result<String, Error> {
        body["text"] = content["text"].clone();
        if let Some(blocks) = content.get("blocks") {
            body["blocks"] = blocks.clone();
        }
        body["metadata"] = json!(metadata);
        let request = self.method(method).header("content-type", "application/json; charset=utf-8");
        Ok(self.send(request.json(&body), repeat).await?.json::<Posted>()?.ts)
    }
}
