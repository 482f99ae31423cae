//! Slack's request signature.

use std::time::Duration;

use hmac::{Hmac, KeyInit, Mac};
use http::HeaderMap;
use reqreview_settings::{Setting, Settings};
use secrecy::ExposeSecret;
use sha2::Sha256;

use crate::Refusal;

const MAX_SKEW_SECONDS: u64 = 300;

/// Checks the raw body. `now` counts from the epoch.
pub fn verify(
    headers: &HeaderMap,
    body: &[u8],
    settings: &Settings,
    now: Duration,
) -> Result<(), Refusal> {
    let refusal = Refusal::Unauthenticated("the Slack signature is missing or wrong");
    let header = |name| headers.get(name).and_then(|value| value.to_str().ok()).ok_or(refusal);
    let secret = settings.secret(Setting::SLACK_SIGNING_SECRET).ok_or(refusal)?;
    let timestamp = header("x-slack-request-timestamp")?;
    let signature = header("x-slack-signature")?.strip_prefix("v0=").ok_or(refusal)?;

    Hmac::<Sha256>::new_from_slice(secret.expose_secret().as_bytes())
        .expect("HMAC takes a key of any length")
        .chain_update(format!("v0:{timestamp}:"))
        .chain_update(body)
        .verify_slice(&hex::decode(signature).map_err(|_| refusal)?)
        .map_err(|_| refusal)?;
    match timestamp.parse::<u64>() {
        Ok(sent) if sent.abs_diff(now.as_secs()) <= MAX_SKEW_SECONDS => Ok(()),
        _ => Err(Refusal::Unauthenticated("the Slack timestamp is over five minutes from now")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[ignore = "needs CORPUS_DIR"]
    fn slacks_worked_example_holds_for_five_minutes_either_way() {
        let path = std::env::var("CORPUS_DIR").unwrap() + "/slack/slack-signature-vector.json";
        let vector: serde_json::Value =
            serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
        let field = |name: &str| vector[name].as_str().unwrap();
        let settings = Settings::from_pairs([("SLACK_SIGNING_SECRET", field("signing_secret"))]);
        let mut headers = HeaderMap::new();
        headers.insert("x-slack-request-timestamp", field("timestamp").parse().unwrap());
        headers.insert("x-slack-signature", field("signature").parse().unwrap());
        let sent: u64 = field("timestamp").parse().unwrap();

        let holds_at = |now| {
            verify(&headers, field("body").as_bytes(), &settings, Duration::from_secs(now)).is_ok()
        };

        let times = [sent - 301, sent - 300, sent, sent + 300, sent + 301];
        assert_eq!(times.map(holds_at), [false, true, true, true, false]);
    }
}
