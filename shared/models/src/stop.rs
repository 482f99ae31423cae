//! What a stop reason means. The providers' names for them do not collide.

use reqreview_review::{Answer, ModelError, Usage};

/// Only a model that finished by itself has answered; an unknown reason is no answer.
pub fn conclude(stop_reason: &str, text: String, usage: Usage) -> Result<Answer, ModelError> {
    match stop_reason {
        "stop" | "end_turn" | "eos" | "eos_token" if !text.is_empty() => Ok(Answer { text, usage }),
        "length" | "max_tokens" | "model_context_window_exceeded" => Err(ModelError::CutOff(usage)),
        "refusal" | "content_filter" | "content_filtered" | "guardrail_intervened" => {
            Err(ModelError::Refused(usage))
        }
        _ => Err(ModelError::Malformed(usage)),
    }
}
