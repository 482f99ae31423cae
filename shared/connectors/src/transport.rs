//! One HTTP exchange: within the deadline, capped in size, and repeated only when that is safe.

use std::time::Duration;

use backon::{ExponentialBuilder, Retryable};
use reqwest::header::{AsHeaderName, HeaderMap, RETRY_AFTER};
use reqwest::{Client, RequestBuilder, StatusCode};
use serde::de::DeserializeOwned;
use tokio::time::{Instant, timeout};

use crate::error::OPERATOR;
use crate::{Error, Service, limits};

pub(crate) fn client(is_plain: bool) -> Result<Client, Error> {
    reqreview_http::client(is_plain)
        // A frozen Lambda cannot see its idle connections close, and a post sent on a dead one
        // has an unknown outcome.
        .pool_idle_timeout(Duration::from_secs(20))
        .build()
        .map_err(|_| {
            Error::NeedsAction(format!(
                "HTTPS cannot be used. {OPERATOR} must install the system's root certificates."
            ))
        })
}

/// What sending a request twice would do.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Repeat {
    Harmless,
    Duplicates,
}

#[derive(Clone)]
pub(crate) struct Transport {
    pub client: Client,
    pub service: Service,
    pub deadline: Instant,
}

/// An answer that is neither throttling nor an outage.
pub(crate) struct Reply {
    pub status: StatusCode,
    pub body: Vec<u8>,
    headers: HeaderMap,
    service: Service,
    repeat: Repeat,
}

impl Reply {
    pub fn header(&self, name: impl AsHeaderName) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }

    pub fn mentions(&self, lower_case_phrase: &str) -> bool {
        String::from_utf8_lossy(&self.body).to_ascii_lowercase().contains(lower_case_phrase)
    }

    pub fn json<T: DeserializeOwned>(&self) -> Result<T, Error> {
        serde_json::from_slice(&self.body).map_err(|cause| {
            if cause.to_string().starts_with("recursion limit") {
                Error::TooLarge(format!("{} sent content that is nested too deeply.", self.service))
            } else {
                self.passing("sent an answer that could not be read")
            }
        })
    }

    /// A failure after which the service may or may not have acted.
    pub fn passing(&self, what_happened: &str) -> Error {
        let message = format!("{} {what_happened}.", self.service);
        Error::passing(message, self.repeat == Repeat::Duplicates)
    }

    /// A refusal to act just now.
    pub fn throttled(&self) -> Error {
        let message = format!("{} is limiting our requests.", self.service);
        Error::Passing { message, retry_after: self.retry_after(), outcome_unknown: false }
    }

    fn outage(&self) -> Error {
        Error::Passing {
            message: format!("{} is failing (HTTP {}).", self.service, self.status.as_u16()),
            retry_after: self.retry_after(),
            outcome_unknown: self.repeat == Repeat::Duplicates,
        }
    }

    fn retry_after(&self) -> Option<Duration> {
        reqreview_http::retry_after(self.header(RETRY_AFTER)?)
    }
}

impl Transport {
    /// `judge` sees each reply, so that a passing failure inside a 200 is retried too.
    pub async fn send<T>(
        &self,
        request: RequestBuilder,
        repeat: Repeat,
        max_bytes: usize,
        judge: impl Fn(Reply) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let backoff = ExponentialBuilder::new()
            .with_min_delay(Duration::from_millis(100))
            .with_max_times(limits::RETRIES)
            .with_jitter();
        (|| async { judge(self.attempt(&request, repeat, max_bytes).await?) })
            .retry(backoff)
            .when(|error| error.is_passing() && !error.is_outcome_unknown())
            .adjust(|error, delay| {
                let wait = delay?.max(error.retry_after().unwrap_or_default());
                (wait <= limits::RETRY_WAIT && wait < self.time_left() / 2).then_some(wait)
            })
            .await
    }

    fn time_left(&self) -> Duration {
        self.deadline.saturating_duration_since(Instant::now())
    }

    async fn attempt(
        &self,
        request: &RequestBuilder,
        repeat: Repeat,
        max_bytes: usize,
    ) -> Result<Reply, Error> {
        let service = self.service;
        // Half is kept back, so that a call which hangs leaves time to find out what it did.
        let allowed = limits::ATTEMPT_TIME.min(self.time_left() / 2);
        if allowed.is_zero() {
            return Err(Error::passing(format!("No time was left to call {service}."), false));
        }
        // With bodies in memory, only a token that cannot be a header makes this fail.
        let request = request.try_clone().ok_or_else(|| {
            Error::Credentials(format!(
                "The {service} token holds characters that no token has. \
                 {OPERATOR} must store it again."
            ))
        })?;
        let Ok(reply) = timeout(allowed, self.exchange(request, repeat, max_bytes)).await else {
            let message = format!("{service} did not answer in time.");
            return Err(Error::passing(message, repeat == Repeat::Duplicates));
        };
        let reply = reply?;
        match reply.status.as_u16() {
            429 => Err(reply.throttled()),
            408 | 500.. => Err(reply.outage()),
            _ => Ok(reply),
        }
    }

    async fn exchange(
        &self,
        request: RequestBuilder,
        repeat: Repeat,
        max_bytes: usize,
    ) -> Result<Reply, Error> {
        let service = self.service;
        let broken = |cause: reqwest::Error| {
            if cause.is_connect() {
                Error::passing(format!("{service} could not be reached."), false)
            } else {
                let message = format!("The connection to {service} broke.");
                Error::passing(message, repeat == Repeat::Duplicates)
            }
        };
        let mut response = request.send().await.map_err(broken)?;
        let body = reqreview_http::body_within(&mut response, max_bytes).await;
        let body = body.map_err(broken)?.ok_or_else(|| {
            Error::TooLarge(format!("{service} sent more than the limit of {}.", size(max_bytes)))
        })?;
        let headers = std::mem::take(response.headers_mut());
        Ok(Reply { status: response.status(), body, headers, service, repeat })
    }
}

pub(crate) fn size(bytes: usize) -> String {
    match bytes >> 20 {
        0 => format!("{bytes} bytes"),
        megabytes => format!("{megabytes} MB"),
    }
}
