//! One request's course, which is the same in every protocol.

use axum::Json;
use axum::body::Bytes;
use axum::extract::State;
use axum::http::{HeaderMap, StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::{
    CHARACTERS_PER_TOKEN, Exchange, Failure, PACED_CALL, PACED_TOKENS_PER_SECOND, Prompt, Reply,
    Shared, UNKNOWN_MODEL,
};

pub(super) trait Protocol {
    /// Refuses unknown fields where the real service does.
    type Body: DeserializeOwned;
    const CUTS_LONG_PROMPTS: bool = false;

    fn is_authorized(headers: &HeaderMap, key: &str) -> bool;
    fn read(body: Self::Body, headers: &HeaderMap, path: &str) -> Result<Prompt, String>;
    fn answer(exchange: &Exchange, stop: Stop) -> Value;
    fn error(failure: &Failure) -> (u16, Value);
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stop {
    Finished,
    TokenLimit,
    Refused,
    Other(&'static str),
}

impl Stop {
    pub fn named(self, [finished, token_limit, refused]: [&'static str; 3]) -> &'static str {
        match self {
            Self::Finished => finished,
            Self::TokenLimit => token_limit,
            Self::Refused => refused,
            Self::Other(name) => name,
        }
    }
}

pub(super) async fn serve<P: Protocol>(
    State(state): State<Shared>,
    uri: Uri,
    headers: HeaderMap,
    body: Bytes,
) -> Response {
    match generate::<P>(&state, uri.path(), &headers, &body) {
        Ok((exchange, stop)) => {
            if state.lock().is_paced {
                let writing = exchange.output_tokens as f64 / f64::from(PACED_TOKENS_PER_SECOND);
                tokio::time::sleep(PACED_CALL + std::time::Duration::from_secs_f64(writing)).await;
            }
            Json(P::answer(&exchange, stop)).into_response()
        }
        Err(failure) => {
            let (status, body) = P::error(&failure);
            let mut response = (StatusCode::from_u16(status).unwrap(), Json(body)).into_response();
            if let Failure::Throttled { retry_after_seconds } = failure {
                response.headers_mut().insert(header::RETRY_AFTER, retry_after_seconds.into());
            }
            response
        }
    }
}

fn generate<P: Protocol>(
    state: &Shared,
    path: &str,
    headers: &HeaderMap,
    body: &[u8],
) -> Result<(Exchange, Stop), Failure> {
    let (script, context_tokens) = {
        let state = state.lock();
        if !P::is_authorized(headers, &state.key) {
            return Err(Failure::BadKey);
        }
        (state.script.clone(), state.context_tokens)
    };
    let body = serde_json::from_slice(body).map_err(|error| Failure::Invalid(error.to_string()))?;
    let prompt = P::read(body, headers, path).map_err(Failure::Invalid)?;
    if prompt.model == UNKNOWN_MODEL {
        return Err(Failure::UnknownModel);
    }
    let prompt_tokens = tokens(&prompt.system) + tokens(&prompt.user);
    if prompt_tokens > context_tokens && !P::CUTS_LONG_PROMPTS {
        return Err(Failure::TooLong);
    }
    let (mut answer, mut stop) = match script(&prompt) {
        Reply::Text(text) => (text, Stop::Finished),
        Reply::Stopped(text, reason) => (text, Stop::Other(reason)),
        Reply::Refusal => ("I cannot help with that.".into(), Stop::Refused),
        Reply::Fail(failure) => return Err(failure),
    };
    if let Some(limit) = prompt.max_output_tokens.filter(|&limit| tokens(&answer) > limit) {
        answer = answer.chars().take(limit * CHARACTERS_PER_TOKEN).collect();
        stop = Stop::TokenLimit;
    }
    let (input_tokens, output_tokens) = (prompt_tokens.min(context_tokens), tokens(&answer));
    let exchange = Exchange { prompt, answer, input_tokens, output_tokens };
    state.lock().exchanges.push(exchange.clone());
    Ok((exchange, stop))
}

fn tokens(text: &str) -> usize {
    text.chars().count().div_ceil(CHARACTERS_PER_TOKEN)
}

pub(super) fn header_text<'a>(headers: &'a HeaderMap, name: &str) -> &'a str {
    headers.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default()
}

/// The key as a bearer token, or in the provider's own header.
pub(super) fn holds_key(headers: &HeaderMap, own_header: &str, key: &str) -> bool {
    header_text(headers, "authorization").strip_prefix("Bearer ") == Some(key)
        || header_text(headers, own_header) == key
}

pub(super) fn require(condition: bool, complaint: &str) -> Result<(), String> {
    if condition { Ok(()) } else { Err(complaint.into()) }
}
