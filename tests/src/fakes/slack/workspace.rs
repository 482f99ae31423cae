//! What the workspace holds.

use std::collections::HashMap;

use serde_json::{Value, json};

use super::{BOT_TOKEN, blocks};
use crate::fakes::api::text;

/// One of the bot's messages.
#[derive(Debug, Clone)]
pub struct Post {
    pub ts: String,
    /// With `text`, `blocks`, `metadata`, and `edited` after an update.
    pub message: Value,
}

impl Post {
    pub(super) fn new(message: &Value) -> Self {
        Self { ts: text(&message["ts"]).into(), message: message.clone() }
    }

    /// What a reader sees, a line for each block.
    pub fn text(&self) -> String {
        blocks::shown(&self.message)
    }

    /// All that is stored, link targets and metadata included.
    pub fn everything(&self) -> String {
        format!("{}\n{}", self.text(), self.message)
    }
}

#[derive(Debug, Clone)]
pub struct Upload {
    pub name: String,
    pub bytes: Vec<u8>,
    pub(super) json: Value,
    /// The channel and the thread, for a file that the bot shared.
    pub(super) shared_in: Option<(String, String)>,
}

pub struct Workspace {
    /// The one token that logs in.
    pub token: String,
    pub scopes: Vec<&'static str>,
    /// Channels that the bot is not in.
    pub left_channels: Vec<String>,
    /// The most replies that one call gives.
    pub page_size: usize,
    /// A file's id is `F` and its position.
    pub(super) files: Vec<Upload>,
    /// By channel and root.
    threads: HashMap<(String, String), Vec<Value>>,
    /// Each message's root, by channel and `ts`.
    roots: HashMap<(String, String), String>,
}

impl Default for Workspace {
    fn default() -> Self {
        Self {
            token: BOT_TOKEN.into(),
            scopes: vec![
                "app_mentions:read",
                "canvases:read",
                "channels:history",
                "chat:write",
                "files:read",
                "files:write",
                "groups:history",
                "im:history",
            ],
            left_channels: Vec::new(),
            page_size: 1000,
            files: Vec::new(),
            threads: HashMap::new(),
            roots: HashMap::new(),
        }
    }
}

impl Workspace {
    pub(super) fn thread(&self, channel: &str, root: &str) -> Option<&[Value]> {
        self.threads.get(&(channel.into(), root.into())).map(Vec::as_slice)
    }

    pub(super) fn message(&mut self, channel: &str, ts: &str) -> Option<&mut Value> {
        let root = self.roots.get(&(channel.into(), ts.into()))?;
        let thread = self.threads.get_mut(&(channel.into(), root.clone()))?;
        thread.iter_mut().find(|message| message["ts"] == ts)
    }

    pub(super) fn add_message(
        &mut self,
        channel: &str,
        root: Option<&str>,
        mut message: Value,
    ) -> Value {
        if !message["ts"].is_string() {
            message["ts"] = json!(format!("1798900000.{:06}", self.roots.len() + 1));
        }
        if let Some(root) = root {
            message["thread_ts"] = json!(root);
        }
        let ts = text(&message["ts"]);
        let root = root.unwrap_or(ts);
        self.roots.insert((channel.into(), ts.into()), root.into());
        self.threads.entry((channel.into(), root.into())).or_default().push(message.clone());
        message
    }

    pub(super) fn file(&mut self, id: &str) -> Option<&mut Upload> {
        self.files.get_mut(id.strip_prefix('F')?.parse::<usize>().ok()?)
    }
}
