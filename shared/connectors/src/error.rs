//! Failures, sorted by who acts.

use std::time::Duration;

use reqreview_settings::SettingError;

/// Who the messages ask to change a token, a scope or a setting.
pub(crate) const OPERATOR: &str = "Whoever runs the reviewer";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Service {
    Confluence,
    Jira,
    Slack,
}

impl std::fmt::Display for Service {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        std::fmt::Debug::fmt(self, formatter)
    }
}

/// Each message is whole sentences in our own words. None holds a response, a secret, a title or
/// a file's name, so all are safe in logs and comments.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// Throttling, an outage or a timeout: try again later.
    #[error("{message}")]
    Passing {
        message: String,
        retry_after: Option<Duration>,
        /// The post may have been stored: look for it before posting again.
        outcome_unknown: bool,
    },
    /// The token is absent, wrong, expired or short of a scope. A new secret may fix it.
    #[error("{0}")]
    Credentials(String),
    /// Someone must grant a permission or change a setting. The message says who and what.
    #[error("{0}")]
    NeedsAction(String),
    /// It does not exist, or our account may not see it: the services do not say which.
    #[error("{0}")]
    NotFound(String),
    /// Past one of our limits, or too large for the service to store.
    #[error("{0}")]
    TooLarge(String),
}

impl Error {
    pub fn is_passing(&self) -> bool {
        matches!(self, Self::Passing { .. })
    }

    pub fn is_outcome_unknown(&self) -> bool {
        matches!(self, Self::Passing { outcome_unknown: true, .. })
    }

    pub fn retry_after(&self) -> Option<Duration> {
        match self {
            Self::Passing { retry_after, .. } => *retry_after,
            _ => None,
        }
    }

    pub(crate) fn passing(message: String, outcome_unknown: bool) -> Self {
        Self::Passing { message, retry_after: None, outcome_unknown }
    }

    pub(crate) fn not_set_up(service: Service, cause: &SettingError) -> Self {
        Self::Credentials(format!("{service} is not set up: {cause}. {OPERATOR} must set it."))
    }
}

/// Treats a thing that is not there as `None`.
pub(crate) fn found<T>(result: Result<T, Error>) -> Result<Option<T>, Error> {
    match result {
        Err(Error::NotFound(_)) => Ok(None),
        other => other.map(Some),
    }
}
