//! Amazon Bedrock's Converse API. The signature's scope is checked, not its value.

use axum::http::HeaderMap;
use serde::Deserialize;
use serde_json::{Value, json};

use super::wire::{Protocol, Stop, header_text, require};
use super::{Exchange, Failure, Prompt, schema};

pub(super) struct Bedrock;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub(super) struct Body {
    system: [Value; 1],
    messages: [Value; 1],
    inference_config: Value,
    output_config: Value,
}

impl Protocol for Bedrock {
    type Body = Body;

    fn is_authorized(headers: &HeaderMap, _: &str) -> bool {
        let signature = header_text(headers, "authorization");
        signature.starts_with("AWS4-HMAC-SHA256 ") && signature.contains("/bedrock/aws4_request")
    }

    fn read(body: Body, _: &HeaderMap, path: &str) -> Result<Prompt, String> {
        let text = |block: &Value| match block["text"].as_str() {
            Some(text) if !text.is_empty() => Ok(text.to_owned()),
            _ => Err("a text block must not be blank"),
        };
        let ([message], format) = (&body.messages, &body.output_config["textFormat"]);
        require(message["role"] == "user", "a conversation must start with a user message")?;
        require(format["type"] == "json_schema", "unknown text format")?;
        let schema = format["structure"]["jsonSchema"]["schema"].as_str();
        let schema = serde_json::from_str(schema.ok_or("the schema must be a string")?)
            .map_err(|_| "the schema is not JSON")?;
        schema::BEDROCK.check(&schema)?;
        let id = path.trim_start_matches("/model/").trim_end_matches("/converse");
        Ok(Prompt {
            model: url::form_urlencoded::parse(id.as_bytes()).map(|(id, _)| id).collect(),
            system: text(&body.system[0])?,
            user: text(&message["content"][0])?,
            schema,
            max_output_tokens: body.inference_config["maxTokens"].as_u64().map(|n| n as usize),
        })
    }

    fn answer(exchange: &Exchange, stop: Stop) -> Value {
        json!({
            "output": {"message": {"role": "assistant", "content": [
                {"reasoningContent": {"reasoningText": {"text": "First, the clauses."}}},
                {"text": exchange.answer},
            ]}},
            "stopReason": stop.named(["end_turn", "max_tokens", "guardrail_intervened"]),
            "usage": {
                "inputTokens": exchange.input_tokens,
                "outputTokens": exchange.output_tokens,
                "totalTokens": exchange.input_tokens + exchange.output_tokens,
            },
            "metrics": {"latencyMs": 1},
        })
    }

    fn error(failure: &Failure) -> (u16, Value) {
        let invalid = "ValidationException";
        let (status, kind, message) = match failure {
            Failure::BadKey => (403, "UnrecognizedClientException", "The token is invalid"),
            Failure::Forbidden => (403, "AccessDeniedException", "Not authorized"),
            Failure::UnknownModel => (400, invalid, "The provided model identifier is invalid."),
            Failure::Invalid(message) => (400, invalid, message.as_str()),
            Failure::TooLong => (400, invalid, "Input is too long for requested model."),
            // Bedrock bills afterwards: it has quotas, but no credit to run out of.
            Failure::OutOfCredit | Failure::Throttled { .. } => {
                (429, "ThrottlingException", "Too many requests")
            }
            Failure::Overloaded => (503, "ServiceUnavailableException", "Unavailable"),
        };
        (status, json!({"__type": kind, "message": message}))
    }
}
