//! What differs between providers, and between the servers that speak Chat Completions.

use reqreview_review::{Call, ModelError};
use reqreview_tests::fakes::model::{Failure, Provider, Reply};
use reqreview_tests::fakes::server::{Answer, Fault};
use serde_json::json;

use crate::rig::{ANSWER, Rig, call};

fn needs_fix(error: &ModelError, words: &str) -> bool {
    matches!(error, ModelError::NeedsFix(fix) if fix.contains(words))
}

fn answer_once(rig: &Rig, status: u16, body: impl ToString) {
    rig.network.fail_once("POST", "", Fault::Answer(Answer::new(status).body(body)));
}

#[tokio::test]
async fn no_credit_is_not_retried_and_names_who_must_act() {
    for provider in [Provider::OpenAi, Provider::Anthropic] {
        let rig = Rig::new(provider).await;
        rig.model.always(Reply::Fail(Failure::OutOfCredit));
        let (error, calls) = rig.failure().await;
        assert!(needs_fix(&error, "billing owner must") && calls == 1, "{error}");
    }
    let rig = Rig::new(Provider::OpenAi).await;
    for code in [
        "credit_balance_exhausted",
        "organization_usage_limit_exceeded",
        "project_spend_limit_exceeded",
    ] {
        answer_once(&rig, 429, json!({"error": {"type": "billing", "code": code}}));
        let (error, calls) = rig.failure().await;
        assert!(needs_fix(&error, "billing owner must") && calls == 1, "{code}");
    }
}

#[tokio::test]
async fn a_wrong_missing_or_mangled_key_names_its_setting() {
    for (provider, setting) in
        [(Provider::OpenAi, "OPENAI_API_KEY"), (Provider::Anthropic, "ANTHROPIC_API_KEY")]
    {
        let mut rig = Rig::new(provider).await;
        for (key, fault) in [("old", "was refused"), ("a\nb", "was refused"), ("", "is not set")] {
            rig.set(setting, key);
            let (ModelError::Credentials(fix), _) = rig.failure().await else { panic!("{key}") };
            assert!(fix.starts_with(&format!("{setting} {fault}")), "{fix}");
        }
    }
}

#[tokio::test]
async fn ollama_needs_no_key_and_gets_the_limit_that_it_honours() {
    let rig = Rig::new(Provider::Ollama).await;
    rig.ask(&call()).await.unwrap();
    let prompt = &rig.model.exchanges()[0].prompt;
    assert_eq!((prompt.model.as_str(), prompt.max_output_tokens), ("llama3.3:70b", Some(100)));
    assert!(!rig.network.calls()[0].headers.contains_key("authorization"));
}

#[tokio::test]
async fn a_gateway_that_refuses_max_tokens_is_sent_it_only_once() {
    let mut rig = Rig::new(Provider::OpenAi).await;
    rig.set_model_id("o3");
    let models = rig.models().await;
    models.reviewer.answer(&call()).await.unwrap();
    models.grader.answer(&call()).await.unwrap();
    assert_eq!(rig.model.totals().calls, 3);
    assert_eq!(rig.model.exchanges()[1].prompt.max_output_tokens, Some(100));
}

#[tokio::test]
async fn an_answer_to_a_silently_cut_prompt_is_no_answer() {
    let rig = Rig::new(Provider::Ollama).await;
    let sentences = |count| Call { user: "Refunds are paid promptly. ".repeat(count), ..call() };
    for (window, count, is_cut) in [(4096, 600, false), (4096, 640, true), (5000, 2000, true)] {
        rig.model.set_context_tokens(window);
        let answer = rig.ask(&sentences(count)).await;
        assert_eq!(answer.is_err_and(|error| needs_fix(&error, "OLLAMA_CONTEXT_LENGTH")), is_cut);
    }
}

#[tokio::test]
async fn usage_is_estimated_when_a_server_reports_none() {
    let rig = Rig::new(Provider::Ollama).await;
    answer_once(&rig, 200, json!({"choices": [{"message": {"content": ANSWER}}]}));
    let usage = rig.ask(&call()).await.unwrap().usage;
    assert_eq!((usage.input_tokens, usage.output_tokens), (11, 6));
}

#[tokio::test]
async fn azures_filter_is_a_refusal_and_its_query_is_kept() {
    let mut rig = Rig::new(Provider::OpenAi).await;
    rig.set("OPENAI_BASE_URL", format!("{}/v1/?api-version=preview", rig.model.url()));
    answer_once(&rig, 400, json!({"error": {"code": "content_filter"}}));
    assert!(matches!(rig.ask(&call()).await, Err(ModelError::Refused(_))));
    let sent = &rig.network.calls()[0];
    assert_eq!((&*sent.path, &*sent.query), ("/v1/chat/completions", "api-version=preview"));
}

#[tokio::test]
async fn an_endless_response_is_refused() {
    let rig = Rig::new(Provider::OpenAi).await;
    answer_once(&rig, 200, " ".repeat(5 << 20));
    assert!(needs_fix(&rig.failure().await.0, "larger than 4 MiB"));
}

#[tokio::test]
async fn the_grader_may_be_another_providers() {
    let mut rig = Rig::new(Provider::OpenAi).await;
    rig.set("GRADER_MODEL", "Anthropic: claude-haiku-5-5");
    rig.set("ANTHROPIC_BASE_URL", format!("{}/v1", rig.model.url()));
    rig.set("ANTHROPIC_API_KEY", reqreview_tests::fakes::model::API_KEY);
    let models = rig.models().await;
    models.grader.answer(&call()).await.unwrap();
    assert_eq!(models.reviewer.name(), "openai:gpt-5.5");
    assert_eq!(models.grader.name(), "anthropic:claude-haiku-5-5");
    assert_eq!(rig.network.calls()[0].path, "/v1/messages");
}

#[tokio::test]
async fn only_the_chosen_providers_settings_are_read() {
    let mut rig = Rig::new(Provider::OpenAi).await;
    rig.set("ANTHROPIC_BASE_URL", "not a URL");
    assert!(rig.providers().await.unwrap().is_some());
    rig.set("OPENAI_BASE_URL", "http://models.invalid/v1");
    assert!(needs_fix(&rig.providers().await.err().unwrap(), "OPENAI_BASE_URL must be an https"));
    rig.set("REVIEW_MODEL", "rules");
    assert!(rig.providers().await.unwrap().is_none());
}

#[tokio::test]
async fn a_bad_name_says_which_setting_and_what_is_allowed() {
    for setting in ["REVIEW_MODEL", "GRADER_MODEL"] {
        let mut rig = Rig::new(Provider::OpenAi).await;
        for name in ["gpt-5.5", "openai:", "ollama:llama3"] {
            rig.set(setting, name);
            let error = rig.providers().await.err().unwrap();
            assert!(needs_fix(&error, &format!("({setting}) must be openai:ID")), "{error}");
        }
    }
}
