//! Jira, Confluence and Slack clients.
//!
//! Build [`Connectors`] once, then take a client for each job: it shares the connection pool and
//! ends every call by the job's deadline.

mod atlassian;
pub mod confluence;
mod error;
pub mod jira;
pub mod limits;
mod links;
pub mod slack;
mod transport;

use std::sync::Arc;

use reqreview_settings::{Setting, SettingError, Settings};
use tokio::time::Instant;

pub use confluence::Confluence;
pub use error::{Error, Service};
pub use jira::Jira;
pub use links::{Link, PageLink, Site};
pub use slack::Slack;

use atlassian::{Api, Login};
use transport::Transport;

/// Atlassian and Slack are each optional, and a bad setting for one leaves the other working.
#[derive(Clone)]
pub struct Connectors {
    atlassian_client: reqwest::Client,
    slack_client: reqwest::Client,
    atlassian: Result<Arc<Login>, SettingError>,
    slack: Result<Arc<slack::Bot>, SettingError>,
}

impl Connectors {
    pub fn new(settings: &Settings) -> Result<Self, Error> {
        let is_plain = |setting| {
            settings.service_url(setting).ok().flatten().is_some_and(|url| url.scheme() == "http")
        };
        let is_atlassian_plain =
            is_plain(Setting::ATLASSIAN_SITE_URL) || is_plain(Setting::ATLASSIAN_API_URL);
        let atlassian_client = transport::client(is_atlassian_plain)?;
        // Building a client reads the root certificates, so one serves both where it can.
        let slack_client = match is_plain(Setting::SLACK_API_URL) {
            is_plain if is_plain == is_atlassian_plain => atlassian_client.clone(),
            is_plain => transport::client(is_plain)?,
        };
        Ok(Self {
            atlassian_client,
            slack_client,
            atlassian: Login::from_settings(settings).map(Arc::new),
            slack: slack::Bot::from_settings(settings).map(Arc::new),
        })
    }

    /// Our Atlassian site, when one is set up.
    pub fn site(&self) -> Option<&Site> {
        self.atlassian.as_ref().ok().map(|login| &login.site)
    }

    pub fn confluence(&self, deadline: Instant) -> Result<Confluence, Error> {
        self.atlassian(Service::Confluence, deadline).map(Confluence)
    }

    pub fn jira(&self, deadline: Instant) -> Result<Jira, Error> {
        self.atlassian(Service::Jira, deadline).map(Jira)
    }

    pub fn slack(&self, deadline: Instant) -> Result<Slack, Error> {
        let bot = self.slack.clone().map_err(|cause| Error::not_set_up(Service::Slack, &cause))?;
        Ok(Slack::new(bot, self.transport(Service::Slack, deadline)))
    }

    fn atlassian(&self, service: Service, deadline: Instant) -> Result<Api, Error> {
        let login = self.atlassian.clone().map_err(|cause| Error::not_set_up(service, &cause))?;
        Ok(Api { login, transport: self.transport(service, deadline) })
    }

    fn transport(&self, service: Service, deadline: Instant) -> Transport {
        let client = match service {
            Service::Confluence | Service::Jira => &self.atlassian_client,
            Service::Slack => &self.slack_client,
        };
        Transport { client: client.clone(), service, deadline }
    }
}
