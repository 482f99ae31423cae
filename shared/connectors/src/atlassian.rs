//! What Jira and Confluence share: the login, the address, and the ways a token is refused.

use std::sync::{Arc, OnceLock};

use reqreview_settings::{Setting, SettingError, Settings};
use reqwest::{Method, StatusCode};
use secrecy::{ExposeSecret, SecretString};
use serde::Deserialize;
use serde_json::Value;
use url::Url;

use crate::error::OPERATOR;
use crate::links::is_id;
use crate::transport::{Repeat, Reply, Transport};
use crate::{Error, Service, Site, limits};

const GATEWAY: &str = "https://api.atlassian.com";

/// An Atlassian account: a person, a service account or an app.
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Account {
    pub account_id: String,
    pub display_name: Option<String>,
    /// `atlassian`, `app` or `customer`.
    pub account_type: Option<String>,
}

pub(crate) struct Login {
    pub site: Site,
    email: String,
    token: SecretString,
    /// Scoped tokens work only here, and need the site's cloud id.
    gateway: Option<(String, String)>,
    /// Jira and Confluence know the account by the same id, but each needs its own scope to ask.
    pub jira_account: OnceLock<Account>,
    pub confluence_account: OnceLock<Account>,
}

impl Login {
    pub fn from_settings(settings: &Settings) -> Result<Self, SettingError> {
        let missing = SettingError::Missing;
        let site = settings.service_url(Setting::ATLASSIAN_SITE_URL)?;
        let token = settings.secret(Setting::ATLASSIAN_API_TOKEN);
        Ok(Self {
            site: Site::new(site.ok_or(missing(Setting::ATLASSIAN_SITE_URL))?),
            email: settings.require(Setting::ATLASSIAN_EMAIL)?.to_owned(),
            token: token.ok_or(missing(Setting::ATLASSIAN_API_TOKEN))?,
            gateway: gateway(settings)?,
            jira_account: OnceLock::new(),
            confluence_account: OnceLock::new(),
        })
    }
}

fn gateway(settings: &Settings) -> Result<Option<(String, String)>, SettingError> {
    let Some(cloud_id) = settings.get(Setting::ATLASSIAN_CLOUD_ID) else { return Ok(None) };
    if !cloud_id.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '-') {
        let expected = "the cloudId that the site shows at /_edge/tenant_info";
        return Err(SettingError::Invalid(Setting::ATLASSIAN_CLOUD_ID, expected));
    }
    let url = settings.service_url(Setting::ATLASSIAN_API_URL)?;
    let base = url.as_ref().map_or(GATEWAY, Url::as_str).trim_end_matches('/');
    Ok(Some((base.to_owned(), cloud_id.to_owned())))
}

/// One call, with what to tell people when it is refused.
pub(crate) struct Call {
    method: Method,
    path: String,
    body: Option<Value>,
    repeat: Repeat,
    /// Completes "Our account may not …".
    purpose: String,
    scope: &'static str,
}

impl Call {
    pub fn new(method: Method, path: String, purpose: String, scope: &'static str) -> Self {
        Self { method, path, body: None, repeat: Repeat::Harmless, purpose, scope }
    }

    pub fn with(self, body: Value) -> Self {
        Self { body: Some(body), ..self }
    }

    pub fn at_most_once(self) -> Self {
        Self { repeat: Repeat::Duplicates, ..self }
    }

    /// The same call for another page of a listing.
    pub fn at(self, path: String) -> Self {
        Self { path, ..self }
    }
}

#[derive(Clone)]
pub(crate) struct Api {
    pub login: Arc<Login>,
    pub transport: Transport,
}

impl Api {
    /// The reply to a call whose credentials were not plainly refused, whatever its status.
    pub async fn send(&self, call: &Call) -> Result<Reply, Error> {
        let Login { email, token, .. } = &*self.login;
        let mut request = (self.transport.client)
            .request(call.method.clone(), self.url(&call.path))
            .basic_auth(email, Some(token.expose_secret()))
            .header("accept", "application/json");
        if let Some(body) = &call.body {
            request = request.json(body);
        }
        let judge = |reply| self.authenticated(call, reply);
        self.transport.send(request, call.repeat, limits::RESPONSE_BYTES, judge).await
    }

    /// Turns any status but success into an error.
    pub fn accepted(&self, call: &Call, reply: Reply) -> Result<Reply, Error> {
        let (service, purpose) = (self.transport.service, &call.purpose);
        let is_too_long = || reply.mentions("content_limit_exceeded") || reply.mentions("too long");
        let too_large = || Error::TooLarge(format!("{service} found it too large to {purpose}."));
        Err(match reply.status.as_u16() {
            200..300 => return Ok(reply),
            300..400 => Error::NeedsAction(format!(
                "{service} redirected the request. {OPERATOR} must set ATLASSIAN_SITE_URL to the \
                 site's own address, such as https://acme.atlassian.net."
            )),
            403 => self.forbidden(call),
            404 => Error::NotFound(format!(
                "{service} could not {purpose}: it does not exist, or the reviewer's account may \
                 not see it. Check the link, or ask a {service} administrator for access."
            )),
            409 => Error::passing(format!("{service} reported a clash with another edit."), false),
            413 => too_large(),
            400 if is_too_long() => too_large(),
            status => Error::NeedsAction(format!(
                "{service} refused to {purpose} (HTTP {status}). {OPERATOR} must look into it."
            )),
        })
    }

    pub fn forbidden(&self, call: &Call) -> Error {
        Error::NeedsAction(format!(
            "The reviewer's account may not {}. A {} administrator must give it that permission.",
            call.purpose, self.transport.service
        ))
    }

    pub fn token_refused(&self) -> Error {
        let other_cause = match self.login.gateway {
            Some(_) => "ATLASSIAN_EMAIL and ATLASSIAN_CLOUD_ID belong with it",
            None => "ATLASSIAN_EMAIL is its owner's",
        };
        Error::Credentials(format!(
            "{} refused the API token: it has expired, was revoked or is wrong. {OPERATOR} must \
             store a new one as ATLASSIAN_API_TOKEN and check that {other_cause}.",
            self.transport.service
        ))
    }

    fn authenticated(&self, call: &Call, reply: Reply) -> Result<Reply, Error> {
        // Jira carries on anonymously after a failed login, even to a 200, and says so only here.
        let login_failed = (reply.header("x-seraph-loginreason"))
            .is_some_and(|reason| reason.contains("AUTHENTICAT"));
        if !login_failed && reply.status != StatusCode::UNAUTHORIZED {
            return Ok(reply);
        }
        let service = self.transport.service;
        Err(if reply.mentions("scope does not match") {
            Error::Credentials(format!(
                "The API token lacks the scope {}, which it needs to {}. {OPERATOR} must create \
                 one that has it and store it as ATLASSIAN_API_TOKEN.",
                call.scope, call.purpose
            ))
        } else if !login_failed && self.login.gateway.is_none() && reply.mentions("<html") {
            Error::Credentials(format!(
                "{service} refused the API token at the site's own address. For a scoped or \
                 service-account token, set ATLASSIAN_CLOUD_ID. Otherwise the token has expired: \
                 store a new one as ATLASSIAN_API_TOKEN. {OPERATOR} must do this."
            ))
        } else {
            self.token_refused()
        })
    }

    /// Concatenated, because joining URLs would drop the gateway's prefix.
    fn url(&self, path: &str) -> String {
        let product = if self.transport.service == Service::Jira { "jira" } else { "confluence" };
        match &self.login.gateway {
            Some((base, cloud_id)) => format!("{base}/ex/{product}/{cloud_id}{path}"),
            None => format!("{}{path}", self.login.site.origin()),
        }
    }
}

/// An id that is safe to put in a URL.
pub(crate) fn checked_id(id: &str) -> Result<&str, Error> {
    if is_id(id) { Ok(id) } else { Err(Error::NotFound("An Atlassian id is all digits.".into())) }
}

/// Text that is safe as one segment of a path or one value of a query.
pub(crate) fn encoded(text: &str) -> impl std::fmt::Display {
    use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
    const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'.').remove(b'-').remove(b'_');
    utf8_percent_encode(text, RESERVED)
}

/// Reads an id that arrives as a string from some endpoints and as a number from others.
pub(crate) fn id<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    match Value::deserialize(deserializer)? {
        Value::String(id) => Ok(id),
        Value::Number(id) => Ok(id.to_string()),
        _ => Err(serde::de::Error::custom("not an id")),
    }
}

/// The answer to a post.
#[derive(Deserialize)]
pub(crate) struct Created {
    #[serde(deserialize_with = "id")]
    pub id: String,
}
