//! One small call to each model.

use std::time::Duration;

use reqreview_models::Providers;
use reqreview_review::{Call, Model, ModelError, Purpose};
use reqreview_settings::Settings;
use serde_json::{Value, json};
use tokio::time::Instant;

use super::Check;

/// Bedrock can take 90 s to compile a schema, and a local server as long to load its model.
const TIME_LIMIT: Duration = Duration::from_secs(120);

pub async fn check(settings: &Settings) -> Vec<Check> {
    let models = match Providers::from_settings(settings).await {
        Ok(Some(providers)) => providers.until(Instant::now() + TIME_LIMIT),
        Ok(None) => return vec![Check::skip("Model", "rules only; set REVIEW_MODEL to use one")],
        Err(error) => return vec![Check::fail("Model", error)],
    };
    let reviewer = probe("Model", &*models.reviewer);
    if models.grader.name() == models.reviewer.name() {
        return vec![reviewer.await];
    }
    <[Check; 2]>::from(tokio::join!(reviewer, probe("Grader", &*models.grader))).into()
}

/// Only the schema holds the expected answer, so a server that ignores schemas cannot give it.
async fn probe(subject: &'static str, model: &dyn Model) -> Check {
    let call = Call {
        purpose: Purpose::Draft,
        system: "This is a connection test. Answer briefly, in JSON.".into(),
        user: "Are you there?".into(),
        schema: json!({
            "type": "object",
            "properties": {"probe": {"type": "string", "enum": ["structured"]}},
            "required": ["probe"],
            "additionalProperties": false,
        }),
        max_output_tokens: 2_000,
    };
    let is_expected = |text: &str| {
        serde_json::from_str::<Value>(text).is_ok_and(|json| json == json!({"probe": "structured"}))
    };
    let name = model.name();
    let fix = match model.answer(&call).await {
        Ok(answer) if is_expected(&answer.text) => {
            return Check::ok(subject, format!("{name} answers in structured output"));
        }
        Ok(_) | Err(ModelError::Malformed(_) | ModelError::CutOff(_) | ModelError::Refused(_)) => {
            "did not answer in the JSON schema; choose a model and a server that support \
             structured output"
                .to_owned()
        }
        Err(error @ ModelError::Unavailable { .. }) => {
            format!("{error}; check that the service is up and reachable from here")
        }
        Err(error) => error.to_string(),
    };
    Check::fail(subject, format!("{name}: {fix}"))
}
