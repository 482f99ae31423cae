//! One Slack workspace with our app installed.

mod blocks;
mod files;
mod methods;
mod workspace;

use std::sync::{Arc, Mutex, MutexGuard};

use reqreview_triggers::SlackMessage;
use serde_json::{Value, json};

pub use workspace::{Post, Upload, Workspace};

use super::api::router;
use super::server::{Network, Server};

pub const BOT_TOKEN: &str = "xoxb-fake-8d2a71";
pub const TEAM: &str = "T0ACME";
pub const BOT_USER: &str = "U0REVIEWER";
pub const BOT_ID: &str = "B0REVIEWER";
/// How a mention of the bot looks in a message's text.
pub const BOT: &str = "<@U0REVIEWER>";
pub const PERSON: &str = "U0ADA";
pub const CHANNEL: &str = "C0SPECS";
pub const DM: &str = "D0ADA";

/// A message that someone sent.
#[derive(Debug, Clone)]
pub struct Said {
    pub channel: String,
    pub ts: String,
    /// The root of its thread, which may be the message itself.
    pub root: String,
    pub message: Value,
}

impl Said {
    /// What the Events API sends for it: `message` in a DM, `app_mention` elsewhere.
    pub fn event(&self) -> Value {
        let mut event = self.message.clone();
        event["channel"] = json!(self.channel);
        event["event_ts"] = json!(self.ts);
        if self.channel.starts_with('D') {
            event["channel_type"] = json!("im");
        } else {
            event["type"] = json!("app_mention");
        }
        json!({
            "type": "event_callback", "team_id": TEAM, "api_app_id": "A0REVIEWER",
            "event_id": format!("Ev{}", self.ts.replace('.', "")), "event": event,
            "authorizations": [{ "team_id": TEAM, "user_id": BOT_USER, "is_bot": true }],
            "is_ext_shared_channel": false,
        })
    }

    /// What ingress would queue for it.
    pub fn queued(&self) -> SlackMessage {
        SlackMessage {
            channel: self.channel.clone(),
            ts: self.ts.clone(),
            thread_ts: (self.root != self.ts).then(|| self.root.clone()),
            is_retry: false,
            message: self.message.clone(),
        }
    }
}

pub struct FakeSlack {
    workspace: Arc<Mutex<Workspace>>,
    server: Server,
}

impl FakeSlack {
    pub async fn start(network: &Network) -> Self {
        let workspace = Arc::default();
        let server = Server::start("slack", router(&workspace, methods::route), network).await;
        Self { workspace, server }
    }

    pub fn url(&self) -> String {
        self.server.url()
    }

    pub fn settings(&self) -> Vec<(&'static str, String)> {
        let token = self.workspace().token.clone();
        vec![("SLACK_API_URL", format!("{}/api", self.url())), ("SLACK_BOT_TOKEN", token)]
    }

    /// The whole state, to read or change. Don't hold it across an `await`.
    pub fn workspace(&self) -> MutexGuard<'_, Workspace> {
        self.workspace.lock().expect("no handler panicked")
    }

    pub fn revoke_token(&self) {
        self.workspace().token = "xoxb-fake-renewed".into();
    }

    pub fn remove_scope(&self, scope: &str) {
        self.workspace().scopes.retain(|held| *held != scope);
    }

    /// Someone starts a thread. `message` is its text, or an object with fields such as `text`,
    /// `files`, `user`, `bot_id` and `ts`.
    pub fn say(&self, channel: &str, message: impl Into<Value>) -> Said {
        self.send(channel, None, message.into())
    }

    pub fn reply(&self, to: &Said, message: impl Into<Value>) -> Said {
        self.send(&to.channel, Some(&to.root), message.into())
    }

    /// Stores a file and returns the object that a message carries for it.
    pub fn add_file(&self, name: &str, bytes: impl Into<Vec<u8>>) -> Value {
        files::add(&mut self.workspace(), &self.url(), name, bytes.into())
    }

    /// The bot's posts in the thread of `said`, oldest first.
    pub fn posts(&self, said: &Said) -> Vec<Post> {
        let workspace = self.workspace();
        let thread = workspace.thread(&said.channel, &said.root).unwrap_or_default();
        let ours =
            thread.iter().filter(|one| one["bot_id"] == BOT_ID && one.get("files").is_none());
        ours.map(Post::new).collect()
    }

    /// The files that the bot attached to the thread of `said`.
    pub fn uploads(&self, said: &Said) -> Vec<Upload> {
        let place = Some((said.channel.clone(), said.root.clone()));
        self.workspace().files.iter().filter(|file| file.shared_in == place).cloned().collect()
    }

    fn send(&self, channel: &str, root: Option<&str>, fields: Value) -> Said {
        let mut message = json!({ "type": "message", "user": PERSON, "team": TEAM });
        match fields {
            Value::Object(fields) => message.as_object_mut().expect("an object").extend(fields),
            text => message["text"] = text,
        }
        if message.get("files").is_some() && channel.starts_with('D') {
            message["subtype"] = json!("file_share");
        }
        let message = self.workspace().add_message(channel, root, message);
        let ts = super::api::text(&message["ts"]).to_owned();
        Said { channel: channel.into(), root: root.unwrap_or(&ts).into(), ts, message }
    }
}
