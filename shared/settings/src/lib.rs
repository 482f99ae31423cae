//! Named settings, from the environment and from a function's secret.

use std::collections::BTreeMap;

use secrecy::SecretString;
use url::{Host, Url};

/// Where a deployed function finds a setting.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Home {
    BothEnvironments,
    IngressEnvironment,
    WorkerEnvironment,
    IngressSecret,
    WorkerSecret,
}

/// A setting that the code reads. The template is tested against [`Setting::ALL`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Setting {
    pub name: &'static str,
    pub home: Home,
}

macro_rules! settings {
    ($($home:ident: $($name:ident),+;)+) => {
        impl Setting {
            $($(pub const $name: Self = Self { name: stringify!($name), home: Home::$home };)+)+
            pub const ALL: &[Self] = &[$($(Self::$name),+),+];
        }
    };
}

settings! {
    BothEnvironments: QUEUE_URL, SECRET_ID, REVIEWS_ENABLED;
    IngressEnvironment: SLACK_CHANNELS;
    IngressSecret: ATLASSIAN_WEBHOOK_SECRET, SLACK_SIGNING_SECRET;
    WorkerEnvironment: ATLASSIAN_SITE_URL, ATLASSIAN_CLOUD_ID, ATLASSIAN_API_URL, QUOTABLE_SPACES,
        REVIEW_MODEL, GRADER_MODEL, OPENAI_BASE_URL, ANTHROPIC_BASE_URL, SLACK_API_URL;
    WorkerSecret: ATLASSIAN_EMAIL, ATLASSIAN_API_TOKEN, SLACK_BOT_TOKEN, OPENAI_API_KEY,
        ANTHROPIC_API_KEY;
}

impl std::fmt::Display for Setting {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(self.name)
    }
}

/// Never holds a setting's value, so it is safe in logs and comments.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum SettingError {
    #[error("{0} is not set")]
    Missing(Setting),
    #[error("{0} must be {1}")]
    Invalid(Setting, &'static str),
    #[error("the secret must be a JSON object whose values are strings")]
    MalformedSecret,
}

/// Setting values. Blank ones count as absent.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Settings(BTreeMap<&'static str, String>);

impl Settings {
    pub fn from_env() -> Self {
        Self::default().with(|setting| std::env::var(setting.name).ok())
    }

    pub fn from_pairs<'a>(pairs: impl IntoIterator<Item = (&'a str, &'a str)>) -> Self {
        let pairs: BTreeMap<&str, &str> = pairs.into_iter().collect();
        Self::default().with(|setting| pairs.get(setting.name).map(|value| (*value).to_owned()))
    }

    /// These settings with a Secrets Manager secret's JSON object laid over them.
    pub fn with_secret(&self, json: &str) -> Result<Self, SettingError> {
        let values: BTreeMap<String, Option<String>> =
            serde_json::from_str(json).map_err(|_| SettingError::MalformedSecret)?;
        Ok(self.clone().with(|setting| values.get(setting.name).cloned().flatten()))
    }

    fn with(mut self, lookup: impl Fn(Setting) -> Option<String>) -> Self {
        for &setting in Setting::ALL {
            if let Some(value) = lookup(setting).filter(|value| !value.trim().is_empty()) {
                self.0.insert(setting.name, value.trim().to_owned());
            }
        }
        self
    }

    pub fn get(&self, setting: Setting) -> Option<&str> {
        self.0.get(setting.name).map(String::as_str)
    }

    pub fn require(&self, setting: Setting) -> Result<&str, SettingError> {
        self.get(setting).ok_or(SettingError::Missing(setting))
    }

    /// A credential. A placeholder that anyone could guess counts as absent.
    pub fn secret(&self, setting: Setting) -> Option<SecretString> {
        self.get(setting).filter(|value| !is_placeholder(value)).map(SecretString::from)
    }

    /// The entries of a comma-separated setting.
    pub fn list(&self, setting: Setting) -> Vec<&str> {
        let entries = self.get(setting).unwrap_or_default().split(',');
        entries.map(str::trim).filter(|entry| !entry.is_empty()).collect()
    }

    /// A service's address. Credentials travel to it, so plain HTTP is for loopback only.
    pub fn service_url(&self, setting: Setting) -> Result<Option<Url>, SettingError> {
        let Some(value) = self.get(setting) else { return Ok(None) };
        match Url::parse(value) {
            Ok(url) if is_private_channel(&url) => Ok(Some(url)),
            _ => Err(SettingError::Invalid(setting, "an https:// URL, or http:// on loopback")),
        }
    }

    /// The kill switch. Anything but `true` pauses reviews, so that a typo cannot leave them on.
    pub fn reviews_enabled(&self) -> bool {
        self.get(Setting::REVIEWS_ENABLED).is_none_or(|value| value.eq_ignore_ascii_case("true"))
    }
}

/// Whether a credential may be sent to this URL: HTTPS, or HTTP on loopback.
pub fn is_private_channel(url: &Url) -> bool {
    url.scheme() == "https" || (url.scheme() == "http" && is_loopback(url))
}

pub fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => name == "localhost",
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    }
}

fn is_placeholder(value: &str) -> bool {
    let letters: String =
        value.chars().filter(char::is_ascii_alphanumeric).map(|c| c.to_ascii_lowercase()).collect();
    let is_bracketed = value.starts_with('<') && value.ends_with('>');
    is_bracketed
        || letters.chars().all(|letter| letter == 'x')
        || ["changeme", "replaceme", "placeholder", "todo", "tbd", "unset", "none", "null"]
            .contains(&letters.as_str())
}
