//! Every answer but success.

use http::{HeaderValue, Response, StatusCode, header};
use serde_json::json;

/// Never repeats anything from the request, so it is safe in an answer and in a log.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    #[error("no such route")]
    NoSuchRoute,
    #[error("this route takes POST only")]
    NotPost,
    #[error("{0}")]
    Unauthenticated(&'static str),
    #[error("the request is too large: the limit is 1 MiB")]
    TooLarge,
    #[error("{0}")]
    Malformed(&'static str),
    #[error("reviews are paused")]
    Paused,
    #[error("the job could not be queued; try again")]
    NotQueued,
    #[error("the service cannot read its secret; try again")]
    SecretUnreadable,
}

impl Refusal {
    fn status(self) -> StatusCode {
        match self {
            Self::NoSuchRoute => StatusCode::NOT_FOUND,
            Self::NotPost => StatusCode::METHOD_NOT_ALLOWED,
            Self::Unauthenticated(_) => StatusCode::UNAUTHORIZED,
            Self::TooLarge => StatusCode::PAYLOAD_TOO_LARGE,
            Self::Malformed(_) => StatusCode::BAD_REQUEST,
            Self::Paused | Self::NotQueued | Self::SecretUnreadable => {
                StatusCode::SERVICE_UNAVAILABLE
            }
        }
    }

    /// Logs the refusal and gives its answer.
    pub fn into_response(self) -> Response<String> {
        tracing::warn!(status = self.status().as_u16(), reason = %self, "request refused");
        let mut response = crate::json_response(self.status(), &json!({"error": self.to_string()}));
        if self == Self::NotPost {
            response.headers_mut().insert(header::ALLOW, HeaderValue::from_static("POST"));
        }
        response
    }
}
