//! A JSON endpoint that takes an API key: what OpenAI and Anthropic have in common.

use std::time::Duration;

use reqreview_review::ModelError;
use reqreview_settings::{Setting, Settings};
use reqwest::header::RETRY_AFTER;
use reqwest::{Client, RequestBuilder};
use secrecy::{ExposeSecret, SecretString};
use serde::de::DeserializeOwned;
use serde_json::Value;
use url::Url;

use crate::fault::{self, OPERATOR};

const MAX_RESPONSE_BYTES: usize = 4 << 20;
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);

/// Where a provider's own service is, and the settings that point elsewhere and hold the key.
pub struct Vendor {
    pub base_url: &'static str,
    pub url_setting: Setting,
    pub key_setting: Setting,
}

pub struct Endpoint {
    client: Client,
    vendor: &'static Vendor,
    pub base_url: Url,
    pub key: Option<SecretString>,
    /// The vendor's own service, as opposed to a compatible server or a gateway.
    pub is_vendors: bool,
}

pub struct Reply {
    pub status: u16,
    retry_after: Option<Duration>,
    /// Null when the body is not JSON.
    pub body: Value,
}

impl Reply {
    /// The string at a JSON pointer, or an empty one.
    pub fn text_at(&self, pointer: &str) -> &str {
        self.body.pointer(pointer).and_then(Value::as_str).unwrap_or_default()
    }
}

impl Endpoint {
    pub fn new(vendor: &'static Vendor, settings: &Settings) -> Result<Self, ModelError> {
        let vendors_url = Url::parse(vendor.base_url).expect("a vendor's address is a valid URL");
        let base_url = settings
            .service_url(vendor.url_setting)
            .map_err(|error| ModelError::NeedsFix(error.to_string()))?
            .unwrap_or_else(|| vendors_url.clone());
        let is_plain = base_url.scheme() == "http";
        let mut client = reqreview_http::client(is_plain).connect_timeout(CONNECT_TIMEOUT);
        if is_plain {
            // Spares reading the root certificates.
            client = client.tls_certs_only([]);
        }
        let client = client.build().map_err(|_| {
            ModelError::NeedsFix(format!(
                "HTTPS could not be set up; {OPERATOR} must install the system's CA certificates"
            ))
        })?;
        let is_vendors = base_url.host() == vendors_url.host();
        Ok(Self { client, vendor, base_url, key: settings.secret(vendor.key_setting), is_vendors })
    }

    /// A request to `path` under the base URL, whose query (Azure's `api-version`) is kept.
    pub fn post(&self, path: &str) -> Result<RequestBuilder, ModelError> {
        let mut url = self.base_url.clone();
        url.set_path(&format!("{}/{path}", self.base_url.path().trim_end_matches('/')));
        let request = self.client.post(url);
        match &self.key {
            Some(key) => Ok(request.bearer_auth(key.expose_secret())),
            None if self.is_vendors => Err(self.bad_key()),
            None => Ok(request),
        }
    }

    pub async fn send(&self, request: RequestBuilder) -> Result<Reply, ModelError> {
        let mut response = request.send().await.map_err(|error| self.unsent(&error))?;
        let retry_after = response.headers().get(RETRY_AFTER);
        let retry_after =
            retry_after.and_then(|value| reqreview_http::retry_after(value.to_str().ok()?));
        let bytes = reqreview_http::body_within(&mut response, MAX_RESPONSE_BYTES).await;
        let bytes = bytes.map_err(|error| self.unsent(&error))?.ok_or_else(|| {
            ModelError::NeedsFix(format!(
                "the model service's response is larger than {} MiB; {OPERATOR} must check {}",
                MAX_RESPONSE_BYTES >> 20,
                self.vendor.url_setting
            ))
        })?;
        let body = serde_json::from_slice(&bytes).unwrap_or_default();
        Ok(Reply { status: response.status().as_u16(), retry_after, body })
    }

    /// The body of a successful reply, or the failure that its status stands for.
    pub fn read<T: DeserializeOwned>(&self, reply: Reply, model_id: &str) -> Result<T, ModelError> {
        let Vendor { url_setting, key_setting, .. } = self.vendor;
        Err(match reply.status {
            // Passing, because gateways report an upstream failure as 200 with an error body.
            200..300 => {
                return serde_json::from_value(reply.body).map_err(|_| {
                    let reason = format!(
                        "the model service's response holds no answer; if that lasts, {OPERATOR} \
                         must check {url_setting}"
                    );
                    fault::passing(reason, None)
                });
            }
            300..400 => ModelError::NeedsFix(format!(
                "the model service answered with a redirect, which is never followed; {OPERATOR} \
                 must set {url_setting} to the final address"
            )),
            401 => self.bad_key(),
            402 => fault::out_of_credit(),
            403 => ModelError::Credentials(format!(
                "the model service does not let this key use {model_id}; {OPERATOR} must grant \
                 the key access or replace {key_setting}"
            )),
            404 | 405 => ModelError::NeedsFix(format!(
                "the model service has no model {model_id} at that address; {OPERATOR} must \
                 correct the model's name (REVIEW_MODEL, GRADER_MODEL) or {url_setting}"
            )),
            413 => fault::context_too_small(),
            400 if fault::mentions_length(reply.text_at("/error/message")) => {
                fault::context_too_small()
            }
            status => fault::passing_status(status, reply.retry_after)
                .unwrap_or_else(|| fault::rejected(model_id, status)),
        })
    }

    fn bad_key(&self) -> ModelError {
        let setting = self.vendor.key_setting;
        ModelError::Credentials(match self.key {
            Some(_) => {
                format!("{setting} was refused; {OPERATOR} must replace it with a valid key")
            }
            None => format!("{setting} is not set; {OPERATOR} must set it to a valid key"),
        })
    }

    fn unsent(&self, error: &reqwest::Error) -> ModelError {
        if error.is_builder() {
            // The key is the only part of a request that can be unfit for a header.
            self.bad_key()
        } else if !error.is_connect() {
            fault::passing("the connection to the model service broke", None)
        } else if self.is_vendors {
            fault::passing("the model service could not be reached", None)
        } else {
            let setting = self.vendor.url_setting;
            fault::passing(format!("the model service at {setting} could not be reached"), None)
        }
    }
}
