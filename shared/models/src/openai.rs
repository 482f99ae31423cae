//! Chat Completions, as spoken by OpenAI, Azure, Ollama and llama.cpp.

use std::sync::atomic::{AtomicBool, Ordering};

use async_trait::async_trait;
use reqreview_review::{Answer, Call, ModelError, Usage};
use reqreview_settings::{Setting, Settings};
use secrecy::ExposeSecret;
use serde::Deserialize;
use serde_json::json;

use crate::endpoint::{Endpoint, Reply, Vendor};
use crate::{Protocol, fault, stop};

const VENDOR: Vendor = Vendor {
    base_url: "https://api.openai.com/v1",
    url_setting: Setting::OPENAI_BASE_URL,
    key_setting: Setting::OPENAI_API_KEY,
};

pub struct OpenAi {
    endpoint: Endpoint,
    is_azure: bool,
    /// Set once the server has refused `max_tokens`.
    refuses_max_tokens: AtomicBool,
}

impl OpenAi {
    pub fn new(settings: &Settings) -> Result<Self, ModelError> {
        let endpoint = Endpoint::new(&VENDOR, settings)?;
        let host = endpoint.base_url.host_str().unwrap_or_default();
        let is_azure = host.ends_with(".azure.com") || host.ends_with(".azure.us");
        Ok(Self { endpoint, is_azure, refuses_max_tokens: AtomicBool::new(false) })
    }

    /// OpenAI's reasoning models refuse `max_tokens`. Ollama ignores `max_completion_tokens`
    /// without a word and would write with no limit, so other servers get the older field first.
    fn limit_field(&self, model_id: &str) -> &'static str {
        let is_openais_model = model_id.starts_with("gpt-") && !model_id.starts_with("gpt-oss");
        let refused = self.refuses_max_tokens.load(Ordering::Relaxed);
        if self.endpoint.is_vendors || self.is_azure || is_openais_model || refused {
            "max_completion_tokens"
        } else {
            "max_tokens"
        }
    }

    async fn send(&self, model_id: &str, call: &Call, limit: &str) -> Result<Reply, ModelError> {
        let mut request = self.endpoint.post("chat/completions")?.json(&json!({
            "model": model_id,
            "messages": [
                {"role": "system", "content": call.system},
                {"role": "user", "content": call.user},
            ],
            "response_format": {
                "type": "json_schema",
                "json_schema": {"name": call.purpose.name(), "strict": true, "schema": call.schema},
            },
            limit: call.max_output_tokens,
        }));
        if let Some(key) = self.endpoint.key.as_ref().filter(|_| self.is_azure) {
            request = request.header("api-key", key.expose_secret());
        }
        self.endpoint.send(request).await
    }
}

#[async_trait]
impl Protocol for OpenAi {
    async fn attempt(&self, model_id: &str, call: &Call) -> Result<Answer, ModelError> {
        let limit = self.limit_field(model_id);
        let mut reply = self.send(model_id, call, limit).await?;
        if limit == "max_tokens" && asks_for_max_completion_tokens(&reply) {
            self.refuses_max_tokens.store(true, Ordering::Relaxed);
            reply = self.send(model_id, call, self.limit_field(model_id)).await?;
        }
        if is_billing(&reply) {
            return Err(fault::out_of_credit());
        }
        // Azure's filter answers a prompt that it blocks with 400.
        if reply.text_at("/error/code") == "content_filter" {
            return Err(ModelError::Refused(Usage::default()));
        }
        let completion: Completion = self.endpoint.read(reply, model_id)?;
        let tokens_read = completion.usage.as_ref().and_then(|usage| usage.prompt_tokens);
        let may_cut_prompts = !self.endpoint.is_vendors && !self.is_azure;
        if may_cut_prompts && tokens_read.is_some_and(|tokens| prompt_was_cut(call, tokens)) {
            return Err(fault::context_too_small());
        }
        completion.into_answer(call)
    }
}

fn asks_for_max_completion_tokens(reply: &Reply) -> bool {
    let message = reply.text_at("/error/message");
    reply.status == 400
        && (reply.text_at("/error/param") == "max_tokens"
            || message.contains("max_tokens")
            || message.contains("max_completion_tokens"))
}

fn is_billing(reply: &Reply) -> bool {
    [reply.text_at("/error/type"), reply.text_at("/error/code")].iter().any(|code| {
        ["insufficient_quota", "credit_balance_exhausted", "organization_usage_limit_exceeded"]
            .contains(code)
            || code.ends_with("spend_limit_exceeded")
    })
}

/// Ollama drops what does not fit its context window and answers as if it had read it all.
/// Only the token count gives that away: it is below one a word, or exactly a window's size.
fn prompt_was_cut(call: &Call, tokens_read: u64) -> bool {
    // No window is this small: a lower count leaves out cached tokens or is made up.
    const SMALLEST_WINDOW: u64 = 2000;
    let parts = [&call.system, &call.user];
    let words = parts.iter().map(|part| part.split_whitespace().count() as u64).sum();
    let fills_a_window =
        tokens_read.is_power_of_two() || tokens_read.saturating_add(1).is_power_of_two();
    let looks_short = tokens_read < estimate_tokens(call.system.len() + call.user.len());
    tokens_read >= SMALLEST_WINDOW && looks_short && (tokens_read < words || fills_a_window)
}

fn estimate_tokens(bytes: usize) -> u64 {
    bytes as u64 / 4
}

#[derive(Deserialize)]
struct Completion {
    choices: [Candidate; 1],
    usage: Option<TokenCounts>,
}

#[derive(Deserialize)]
struct Candidate {
    #[serde(default)]
    message: Message,
    finish_reason: Option<String>,
}

#[derive(Default, Deserialize)]
struct Message {
    content: Option<String>,
    refusal: Option<String>,
}

#[derive(Default, Deserialize)]
struct TokenCounts {
    prompt_tokens: Option<u64>,
    completion_tokens: Option<u64>,
}

impl Completion {
    fn into_answer(self, call: &Call) -> Result<Answer, ModelError> {
        let [Candidate { message, finish_reason }] = self.choices;
        let text = message.content.unwrap_or_default();
        // Estimates keep the review's token cap in force on a server that reports no usage.
        let counts = self.usage.unwrap_or_default();
        let prompt_bytes = call.system.len() + call.user.len();
        let usage = Usage {
            input_tokens: counts.prompt_tokens.unwrap_or(estimate_tokens(prompt_bytes)),
            output_tokens: counts.completion_tokens.unwrap_or(estimate_tokens(text.len())),
        };
        if message.refusal.is_some_and(|refusal| !refusal.is_empty()) {
            return Err(ModelError::Refused(usage));
        }
        stop::conclude(finish_reason.as_deref().unwrap_or("stop"), text, usage)
    }
}
