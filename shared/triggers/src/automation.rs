//! What a Confluence or Jira Automation rule sends.

use std::num::NonZeroU64;

use http::HeaderMap;
use reqreview_settings::{Setting, Settings};
use secrecy::ExposeSecret;
use serde_json::Value;
use sha2::{Digest, Sha256};
use subtle::ConstantTimeEq;

use crate::Refusal;

pub const SECRET_HEADER: &str = "X-Webhook-Secret";

/// Keeps a FIFO group's name within SQS's 128 characters.
const MAX_PROJECT_KEY_CHARS: usize = 80;

pub fn authenticate(headers: &HeaderMap, settings: &Settings) -> Result<(), Refusal> {
    let refusal = Refusal::Unauthenticated("the X-Webhook-Secret header is missing or wrong");
    let secret = settings.secret(Setting::ATLASSIAN_WEBHOOK_SECRET).ok_or(refusal)?;
    let given = headers.get(SECRET_HEADER).ok_or(refusal)?.as_bytes().trim_ascii();
    // Digests have one length, so the time taken does not give away the secret's.
    let matches = Sha256::digest(given).ct_eq(&Sha256::digest(secret.expose_secret()));
    if matches.into() { Ok(()) } else { Err(refusal) }
}

/// In one spelling, so that one page has one FIFO group.
pub fn page_id(body: &Value) -> Result<String, Refusal> {
    let id = match &body["pageId"] {
        Value::String(text) => positive_number(text.trim()),
        other => other.as_u64().and_then(NonZeroU64::new),
    };
    id.map(|id| id.to_string())
        .ok_or(Refusal::Malformed(r#"pageId must be a page's numeric id, as in {"pageId":"123"}"#))
}

/// From custom data, or from either of Automation's built-in bodies. In one spelling, too.
pub fn issue_key(body: &Value) -> Result<String, Refusal> {
    let given = ["/issueKey", "/issue/key", "/key"].iter().find_map(|path| body.pointer(path));
    given
        .and_then(Value::as_str)
        .and_then(canonical_key)
        .ok_or(Refusal::Malformed(r#"issueKey must be a ticket's key, as in {"issueKey":"PAY-7"}"#))
}

/// Automation's smart values render as text, so a quoted boolean counts.
pub fn force(body: &Value) -> Result<bool, Refusal> {
    let force = match &body["force"] {
        Value::Null => Some(false),
        Value::String(text) if text.trim().is_empty() => Some(false),
        Value::String(text) => text.trim().to_ascii_lowercase().parse().ok(),
        other => other.as_bool(),
    };
    force.ok_or(Refusal::Malformed("force must be true or false"))
}

fn canonical_key(text: &str) -> Option<String> {
    let (project, number) = text.trim().split_once('-')?;
    let is_project = project.len() <= MAX_PROJECT_KEY_CHARS
        && project.starts_with(|c: char| c.is_ascii_alphabetic())
        && project.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    let number = positive_number(number).filter(|_| is_project)?;
    Some(format!("{}-{number}", project.to_ascii_uppercase()))
}

fn positive_number(text: &str) -> Option<NonZeroU64> {
    text.parse().ok().filter(|_| !text.starts_with('+'))
}
