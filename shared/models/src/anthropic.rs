//! Anthropic's Messages API.

use async_trait::async_trait;
use reqreview_review::{Answer, Call, ModelError, Usage};
use reqreview_settings::{Setting, Settings};
use serde::Deserialize;
use serde_json::json;

use crate::endpoint::{Endpoint, Reply, Vendor};
use crate::{Protocol, fault, stop};

/// This version refuses `temperature`, `top_p` and `top_k`.
const API_VERSION: &str = "2026-10-21";

const VENDOR: Vendor = Vendor {
    base_url: "https://api.anthropic.com",
    url_setting: Setting::ANTHROPIC_BASE_URL,
    key_setting: Setting::ANTHROPIC_API_KEY,
};

pub struct Anthropic {
    endpoint: Endpoint,
}

impl Anthropic {
    pub fn new(settings: &Settings) -> Result<Self, ModelError> {
        Ok(Self { endpoint: Endpoint::new(&VENDOR, settings)? })
    }
}

#[async_trait]
impl Protocol for Anthropic {
    async fn attempt(&self, model_id: &str, call: &Call) -> Result<Answer, ModelError> {
        // Anthropic's SDKs leave /v1 out of the base URL and OpenAI's put it in: take either.
        let has_version = self.endpoint.base_url.path().trim_end_matches('/').ends_with("/v1");
        let request = self.endpoint.post(if has_version { "messages" } else { "v1/messages" })?;
        let request = request.header("anthropic-version", API_VERSION).json(&json!({
            "model": model_id,
            "max_tokens": call.max_output_tokens,
            "system": call.system,
            "messages": [{"role": "user", "content": call.user}],
            "output_config": {"format": {"type": "json_schema", "schema": call.schema}},
        }));
        let reply = self.endpoint.send(request).await?;
        if is_billing(&reply) {
            return Err(fault::out_of_credit());
        }
        let Message { content, stop_reason, usage } = self.endpoint.read(reply, model_id)?;
        let text = content.into_iter().filter(|block| block.r#type == "text");
        let text = text.filter_map(|block| block.text).collect();
        stop::conclude(&stop_reason.unwrap_or_default(), text, usage.total())
    }
}

fn is_billing(reply: &Reply) -> bool {
    reply.text_at("/error/details/error_code").ends_with("spend_limit_reached")
        || reply.text_at("/error/type") == "billing_error"
        || reply.text_at("/error/message").contains("credit balance")
}

#[derive(Deserialize)]
struct Message {
    content: Vec<Block>,
    stop_reason: Option<String>,
    #[serde(default)]
    usage: TokenCounts,
}

#[derive(Deserialize)]
struct Block {
    r#type: String,
    text: Option<String>,
}

#[derive(Default, Deserialize)]
struct TokenCounts {
    input_tokens: Option<u64>,
    cache_creation_input_tokens: Option<u64>,
    cache_read_input_tokens: Option<u64>,
    output_tokens: Option<u64>,
}

impl TokenCounts {
    fn total(&self) -> Usage {
        let input =
            [self.input_tokens, self.cache_creation_input_tokens, self.cache_read_input_tokens];
        Usage {
            input_tokens: input.into_iter().flatten().fold(0, u64::saturating_add),
            output_tokens: self.output_tokens.unwrap_or_default(),
        }
    }
}
