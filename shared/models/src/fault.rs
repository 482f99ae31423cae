//! Failures in our own words. A provider's message may echo the prompt or the key.

use std::time::Duration;

use reqreview_review::ModelError;

/// Who must act, for an author who reads the failure in a comment.
pub const OPERATOR: &str = "whoever runs reqreview";

pub fn passing(reason: impl Into<String>, retry_after: Option<Duration>) -> ModelError {
    ModelError::Unavailable { reason: reason.into(), retry_after }
}

/// Throttling or a server's error, if `status` is one.
pub fn passing_status(status: u16, retry_after: Option<Duration>) -> Option<ModelError> {
    let what = match status {
        429 => "is limiting our requests",
        408 | 409 | 424 | 500.. => "failed",
        _ => return None,
    };
    Some(passing(format!("the model service {what} (HTTP {status})"), retry_after))
}

pub fn out_of_credit() -> ModelError {
    ModelError::NeedsFix(
        "the model account is out of credit or at its spending limit; the account's billing \
         owner must add credit or raise the limit"
            .into(),
    )
}

pub fn context_too_small() -> ModelError {
    ModelError::NeedsFix(format!(
        "the request does not fit the model's context window; {OPERATOR} must choose a larger \
         model or raise the window (Ollama: OLLAMA_CONTEXT_LENGTH; llama.cpp: -c)"
    ))
}

pub fn rejected(model_id: &str, status: u16) -> ModelError {
    ModelError::NeedsFix(format!(
        "the model service rejected the request (HTTP {status}); {OPERATOR} must check that \
         {model_id} is a chat model that supports structured output (JSON schema)"
    ))
}

/// Whether a provider's message says that the prompt is too long. Few give this a code.
pub fn mentions_length(message: &str) -> bool {
    let message = message.to_ascii_lowercase();
    ["is too long", "context length", "context size", "context window"]
        .iter()
        .any(|phrase| message.contains(phrase))
}
