//! A function's secret, cached, laid over its environment.

use std::time::Duration;

use async_trait::async_trait;
use aws_config::SdkConfig;
use reqreview_settings::{Setting, SettingError, Settings};
use tokio::time::{Instant, timeout};

/// The pause between refreshes that a refusal caused, which anyone can cause, and after a failure.
const PAUSE: Duration = Duration::from_secs(5);
/// With a value in hand, a request waits no longer than this for a newer one. Slack allows 3 s.
const REFRESH_TIMEOUT: Duration = Duration::from_secs(1);

/// Says why in words fit for a log.
#[derive(Debug, thiserror::Error)]
#[error("the secret could not be read: {0}")]
pub struct SecretError(String);

#[async_trait]
trait Store: Send + Sync {
    async fn read(&self, id: &str) -> Result<String, SecretError>;
}

#[async_trait]
impl Store for aws_sdk_secretsmanager::Client {
    async fn read(&self, id: &str) -> Result<String, SecretError> {
        let output = self.get_secret_value().secret_id(id).send().await;
        let output = output.map_err(|error| SecretError(crate::cause(&error)))?;
        Ok(output.secret_string.unwrap_or_default())
    }
}

pub struct CachedSecret {
    store: Box<dyn Store>,
    id: String,
    environment: Settings,
    time_to_live: Duration,
    cached: Option<Settings>,
    expires: Instant,
    next_forced_refresh: Instant,
}

impl CachedSecret {
    pub(crate) fn new(
        config: &SdkConfig,
        environment: Settings,
        time_to_live: Duration,
    ) -> Result<Self, SettingError> {
        Self::over(Box::new(aws_sdk_secretsmanager::Client::new(config)), environment, time_to_live)
    }

    fn over(
        store: Box<dyn Store>,
        environment: Settings,
        time_to_live: Duration,
    ) -> Result<Self, SettingError> {
        let id = environment.require(Setting::SECRET_ID)?.to_owned();
        let now = Instant::now();
        Ok(Self {
            store,
            id,
            environment,
            time_to_live,
            cached: None,
            expires: now,
            next_forced_refresh: now,
        })
    }

    /// The environment with the secret's values. Fails only when the secret was never read.
    pub async fn settings(&mut self) -> Result<Settings, SecretError> {
        if self.cached.is_some() && Instant::now() >= self.expires {
            self.refresh().await;
        }
        match &self.cached {
            Some(settings) => Ok(settings.clone()),
            None => {
                let settings = self.read().await.inspect_err(|error| tracing::error!("{error}"))?;
                self.keep(settings.clone());
                Ok(settings)
            }
        }
    }

    /// Looks for a rotation after a credential was refused. Gives the settings if they changed.
    pub async fn after_refusal(&mut self) -> Option<Settings> {
        if Instant::now() < self.next_forced_refresh {
            return None;
        }
        let before = self.cached.clone();
        self.refresh().await;
        self.next_forced_refresh = Instant::now() + PAUSE;
        self.cached.clone().filter(|_| self.cached != before)
    }

    async fn refresh(&mut self) {
        let read = timeout(REFRESH_TIMEOUT, self.read()).await;
        match read.unwrap_or_else(|_| Err(SecretError("no answer in time".into()))) {
            Ok(settings) => self.keep(settings),
            Err(error) => {
                tracing::warn!("{error}; using the cached value");
                self.expires = Instant::now() + PAUSE;
                self.next_forced_refresh = self.expires;
            }
        }
    }

    async fn read(&self) -> Result<Settings, SecretError> {
        let json = self.store.read(&self.id).await?;
        self.environment.with_secret(&json).map_err(|error| SecretError(error.to_string()))
    }

    fn keep(&mut self, settings: Settings) {
        self.cached = Some(settings);
        self.expires = Instant::now() + self.time_to_live;
    }
}

#[cfg(test)]
mod tests;
