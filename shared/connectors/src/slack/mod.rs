//! Slack's Web API.

mod files;
mod messages;
mod refusals;

use std::sync::{Arc, OnceLock};

use reqreview_settings::{Setting, SettingError, Settings};
use reqwest::RequestBuilder;
use secrecy::{ExposeSecret, SecretString};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use url::Url;

pub use files::{Download, File};
pub use messages::{Message, Metadata, Thread};

use crate::transport::{Repeat, Reply, Transport};
use crate::{Error, limits};

/// The scopes without which some requests cannot be answered.
pub const REQUIRED_SCOPES: &[&str] = &[
    "app_mentions:read",
    "channels:history",
    "chat:write",
    "files:read",
    "groups:history",
    "im:history",
];

pub(crate) struct Bot {
    api: Url,
    token: SecretString,
    identity: OnceLock<Identity>,
}

impl Bot {
    pub fn from_settings(settings: &Settings) -> Result<Self, SettingError> {
        let slack = || Url::parse("https://slack.com/api").expect("a valid URL");
        let token = settings.secret(Setting::SLACK_BOT_TOKEN);
        Ok(Self {
            token: token.ok_or(SettingError::Missing(Setting::SLACK_BOT_TOKEN))?,
            api: settings.service_url(Setting::SLACK_API_URL)?.unwrap_or_else(slack),
            identity: OnceLock::new(),
        })
    }
}

/// Who the token belongs to.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
pub struct Identity {
    pub user_id: String,
    /// Absent when the token is a person's.
    pub bot_id: Option<String>,
    /// The workspace's name.
    pub team: Option<String>,
    /// `None` when Slack did not list them.
    #[serde(skip)]
    pub scopes: Option<Vec<String>>,
}

impl Identity {
    /// Only true when Slack listed the scopes and this one was not among them.
    pub fn lacks(&self, scope: &str) -> bool {
        self.scopes.as_ref().is_some_and(|scopes| !scopes.iter().any(|held| held == scope))
    }

    pub fn wrote(&self, message: &Message) -> bool {
        message.user() == Some(&self.user_id)
            || self.bot_id.as_ref().is_some_and(|bot_id| message.json["bot_id"] == *bot_id)
    }
}

#[derive(Clone)]
pub struct Slack {
    bot: Arc<Bot>,
    transport: Transport,
}

impl Slack {
    pub(crate) fn new(bot: Arc<Bot>, transport: Transport) -> Self {
        Self { bot, transport }
    }

    /// Asked once for each [`crate::Connectors`].
    pub async fn identity(&self) -> Result<Identity, Error> {
        if let Some(identity) = self.bot.identity.get() {
            return Ok(identity.clone());
        }
        let reply = self.send(self.method("auth.test"), Repeat::Harmless).await?;
        let scopes = (reply.header("x-oauth-scopes"))
            .map(|scopes| scopes.split(',').map(|scope| scope.trim().to_owned()).collect());
        let identity = Identity { scopes, ..reply.json()? };
        Ok(self.bot.identity.get_or_init(|| identity).clone())
    }

    fn method(&self, name: &str) -> RequestBuilder {
        let url = format!("{}/{name}", self.bot.api.as_str().trim_end_matches('/'));
        self.transport.client.post(url).bearer_auth(self.bot.token.expose_secret())
    }

    /// Calls a method that is safe to repeat, with a form: several refuse JSON.
    async fn ask<T: DeserializeOwned>(
        &self,
        name: &str,
        form: &[(&str, &str)],
    ) -> Result<T, Error> {
        self.send(self.method(name).form(form), Repeat::Harmless).await?.json()
    }

    async fn send(&self, request: RequestBuilder, repeat: Repeat) -> Result<Reply, Error> {
        self.transport.send(request, repeat, limits::RESPONSE_BYTES, refusals::accepted).await
    }
}
