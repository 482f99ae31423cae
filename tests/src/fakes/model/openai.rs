//! Chat Completions, as OpenAI and as Ollama serve it.

use axum::http::HeaderMap;
use serde::Deserialize;
use serde_json::{Value, json};

use super::wire::{Protocol, Stop, holds_key, require};
use super::{Exchange, Failure, Prompt, schema};

pub(super) struct OpenAi;
pub(super) struct Ollama;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Body {
    model: String,
    messages: Vec<Message>,
    response_format: Value,
    max_tokens: Option<usize>,
    max_completion_tokens: Option<usize>,
    temperature: Option<f64>,
}

#[derive(Deserialize)]
struct Message {
    role: String,
    content: String,
}

impl Body {
    fn into_prompt(self, max_output_tokens: Option<usize>) -> Result<Prompt, String> {
        let said_by = |role: &str| -> String {
            let messages = self.messages.iter().filter(|message| message.role == role);
            messages.map(|message| message.content.as_str()).collect()
        };
        require(self.response_format["type"] == "json_schema", "unknown response_format")?;
        let schema = self.response_format["json_schema"]["schema"].clone();
        let (system, user) = (said_by("system"), said_by("user"));
        Ok(Prompt { model: self.model, system, user, schema, max_output_tokens })
    }
}

impl Protocol for OpenAi {
    type Body = Body;

    fn is_authorized(headers: &HeaderMap, key: &str) -> bool {
        holds_key(headers, "api-key", key)
    }

    fn read(body: Body, _: &HeaderMap, _: &str) -> Result<Prompt, String> {
        if ["gpt-5", "gpt-6", "o3"].iter().any(|family| body.model.starts_with(family)) {
            require(
                body.max_tokens.is_none(),
                "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.",
            )?;
            require(body.temperature.is_none(), "Unsupported parameter: 'temperature'.")?;
        }
        let format = &body.response_format["json_schema"];
        require(format["name"].is_string(), "json_schema.name is required")?;
        require(format["strict"] == true, "without strict, the schema is not enforced")?;
        schema::OPENAI.check(&format["schema"])?;
        let limit = body.max_completion_tokens.or(body.max_tokens);
        body.into_prompt(limit)
    }

    fn answer(exchange: &Exchange, stop: Stop) -> Value {
        let (content, refusal) = match stop {
            Stop::Refused => (None, Some(&exchange.answer)),
            _ => (Some(&exchange.answer), None),
        };
        json!({
            "object": "chat.completion",
            "model": exchange.prompt.model,
            "choices": [{
                "index": 0,
                "message": {"role": "assistant", "content": content, "refusal": refusal},
                "finish_reason": stop.named(["stop", "length", "stop"]),
            }],
            "usage": {
                "prompt_tokens": exchange.input_tokens,
                "completion_tokens": exchange.output_tokens,
            },
        })
    }

    fn error(failure: &Failure) -> (u16, Value) {
        let invalid = "invalid_request_error";
        let (status, kind, code, message) = match failure {
            Failure::BadKey => (401, invalid, "invalid_api_key", "Incorrect API key provided"),
            Failure::Forbidden => (403, invalid, "model_not_found", "Project lacks access"),
            Failure::UnknownModel => (404, invalid, "model_not_found", "The model does not exist"),
            Failure::Invalid(message) => (400, invalid, "invalid_value", message.as_str()),
            Failure::TooLong => {
                (400, invalid, "context_length_exceeded", "Over the maximum context length")
            }
            Failure::OutOfCredit => {
                (429, "insufficient_quota", "insufficient_quota", "You exceeded your quota")
            }
            Failure::Throttled { .. } => (429, "tokens", "rate_limit_exceeded", "Slow down"),
            Failure::Overloaded => (503, "server_error", "overloaded", "The engine is overloaded"),
        };
        (status, json!({"error": {"type": kind, "code": code, "message": message}}))
    }
}

impl Protocol for Ollama {
    type Body = Body;
    const CUTS_LONG_PROMPTS: bool = true;

    fn is_authorized(_: &HeaderMap, _: &str) -> bool {
        true
    }

    fn read(body: Body, _: &HeaderMap, _: &str) -> Result<Prompt, String> {
        let limit = body.max_tokens;
        body.into_prompt(limit)
    }

    fn answer(exchange: &Exchange, stop: Stop) -> Value {
        OpenAi::answer(exchange, stop)
    }

    fn error(failure: &Failure) -> (u16, Value) {
        OpenAi::error(failure)
    }
}
