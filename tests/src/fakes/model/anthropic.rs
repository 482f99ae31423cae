//! Anthropic's Messages API, in the version that has no sampling parameters.

use axum::http::HeaderMap;
use serde::Deserialize;
use serde_json::{Value, json};

use super::wire::{Protocol, Stop, header_text, holds_key, require};
use super::{Exchange, Failure, Prompt, schema};

pub(super) struct Anthropic;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Body {
    model: String,
    max_tokens: usize,
    #[serde(default)]
    system: String,
    messages: [Value; 1],
    output_config: Value,
}

impl Protocol for Anthropic {
    type Body = Body;

    fn is_authorized(headers: &HeaderMap, key: &str) -> bool {
        holds_key(headers, "x-api-key", key)
    }

    fn read(body: Body, headers: &HeaderMap, _: &str) -> Result<Prompt, String> {
        require(header_text(headers, "anthropic-version") == "2026-10-21", "unknown version")?;
        let ([message], format) = (&body.messages, &body.output_config["format"]);
        require(message["role"] == "user", "the last message must be the user's")?;
        require(format["type"] == "json_schema", "unknown output format")?;
        schema::ANTHROPIC.check(&format["schema"])?;
        Ok(Prompt {
            model: body.model,
            system: body.system,
            user: message["content"].as_str().ok_or("content is required")?.into(),
            schema: format["schema"].clone(),
            max_output_tokens: Some(body.max_tokens),
        })
    }

    fn answer(exchange: &Exchange, stop: Stop) -> Value {
        json!({
            "type": "message",
            "role": "assistant",
            "model": exchange.prompt.model,
            "content": [
                {"type": "thinking", "thinking": "First, the clauses.", "signature": "c2ln"},
                {"type": "text", "text": exchange.answer},
            ],
            "stop_reason": stop.named(["end_turn", "max_tokens", "refusal"]),
            "usage": {
                "input_tokens": exchange.input_tokens,
                "cache_read_input_tokens": null,
                "output_tokens": exchange.output_tokens,
            },
        })
    }

    fn error(failure: &Failure) -> (u16, Value) {
        let (status, kind, message) = match failure {
            Failure::BadKey => (401, "authentication_error", "invalid x-api-key"),
            Failure::Forbidden => (403, "permission_error", "no permission for this resource"),
            Failure::UnknownModel => (404, "not_found_error", "model not found"),
            Failure::Invalid(message) => (400, "invalid_request_error", message.as_str()),
            Failure::TooLong => (400, "invalid_request_error", "prompt is too long"),
            Failure::OutOfCredit | Failure::Throttled { .. } => (429, "rate_limit_error", "limit"),
            Failure::Overloaded => (529, "overloaded_error", "Overloaded"),
        };
        let mut error = json!({"type": kind, "message": message});
        if *failure == Failure::OutOfCredit {
            error["details"] = json!({"error_code": "enforced_spend_limit_reached"});
        }
        (status, json!({"type": "error", "error": error}))
    }
}
