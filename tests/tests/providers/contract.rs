//! What the loop may expect of any provider.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use reqreview_document::{Format, read};
use reqreview_review::{Call, ModelError, Request, Standards, Status, review};
use reqreview_tests::fakes::model::{Failure, Provider, Reply, UNKNOWN_MODEL};
use reqreview_tests::fakes::reviewer::Reviewer;
use reqreview_tests::fakes::server::{Answer, Fault, Pause};
use serde_json::json;
use tokio::time::Instant;

use crate::rig::{AMPLE_TIME, ANSWER, Rig, call};

macro_rules! contract {
    ($($test:ident),+ $(,)?) => {
        contract!(@for openai OpenAi: $($test)+);
        contract!(@for anthropic Anthropic: $($test)+);
        contract!(@for bedrock Bedrock: $($test)+);
    };
    (@for $module:ident $provider:ident: $($test:ident)+) => {
        mod $module {
            $(#[tokio::test]
            async fn $test() {
                super::$test(super::Rig::new(super::Provider::$provider).await).await;
            })+
        }
    };
}

contract![
    carries_the_prompt_and_returns_the_text_and_usage,
    keeps_colons_and_slashes_in_a_model_id,
    the_loops_own_schemas_give_a_verified_review,
    a_schema_outside_the_portable_subset_is_rejected,
    only_a_finished_answer_counts,
    a_lasting_fault_names_its_fix_and_is_not_retried,
    a_passing_fault_is_retried_twice,
    a_short_retry_after_is_waited_out,
    a_long_retry_after_goes_back_to_the_caller,
    a_silent_model_is_given_up_by_the_deadline,
    a_hung_attempt_is_retried_while_time_remains,
    no_call_is_made_after_the_deadline,
    a_redirect_is_not_followed,
    a_providers_words_are_never_repeated,
];

async fn carries_the_prompt_and_returns_the_text_and_usage(rig: Rig) {
    let answer = rig.ask(&call()).await.unwrap();
    let [exchange] = &rig.model.exchanges()[..] else { panic!("one exchange") };
    assert_eq!(answer.text, ANSWER);
    assert_eq!(answer.usage.input_tokens, exchange.input_tokens as u64);
    assert_eq!(answer.usage.output_tokens, exchange.output_tokens as u64);
    assert_eq!(exchange.prompt.system, call().system);
    assert_eq!(exchange.prompt.user, call().user);
    assert_eq!(exchange.prompt.schema, call().schema);
    assert_eq!(exchange.prompt.max_output_tokens, Some(100));
    assert_eq!(rig.model.totals().calls, 1);
}

async fn keeps_colons_and_slashes_in_a_model_id(mut rig: Rig) {
    let id = "arn:aws:bedrock:us-east-1:123456789012:inference-profile/us.vendor.model-v1:0";
    rig.set_model_id(id);
    rig.ask(&call()).await.unwrap();
    assert_eq!(rig.model.exchanges()[0].prompt.model, id);
}

async fn the_loops_own_schemas_give_a_verified_review(rig: Rig) {
    rig.model.set_reviewer(Reviewer::default());
    let text = b"Refunds must be paid promptly.\n\nThe service must keep receipts for 7 years.\n";
    let (document, standards) = (read(text, Format::Markdown).unwrap(), Standards::default());
    let models = rig.models().await;
    let request = Request { models: Some(&models), ..Request::new("a.md", &document, &standards) };

    assert_eq!(review(request).await.unwrap().status, Status::Verified);
    assert_eq!(rig.model.exchanges().len(), rig.model.totals().calls);
    for exchange in rig.model.exchanges() {
        let answer = serde_json::from_str(&exchange.answer).unwrap();
        jsonschema::validate(&exchange.prompt.schema, &answer).unwrap();
    }
}

async fn a_schema_outside_the_portable_subset_is_rejected(rig: Rig) {
    let (mut open, mut bounded) = (call(), call());
    open.schema["additionalProperties"] = json!(true);
    bounded.schema["properties"]["verdict"]["maxLength"] = json!(9);
    for call in [open, bounded] {
        let error = rig.ask(&call).await.unwrap_err();
        assert!(matches!(&error, ModelError::NeedsFix(fix) if fix.contains("structured output")));
    }
}

async fn only_a_finished_answer_counts(rig: Rig) {
    let cut_off = rig.ask(&Call { max_output_tokens: 2, ..call() }).await.unwrap_err();
    assert!(matches!(cut_off, ModelError::CutOff(usage) if usage.output_tokens == 2));
    assert_eq!(rig.network.take_calls().len(), 1);

    let stopped = |reason| Reply::Stopped(ANSWER.into(), reason);
    let (declined, cut_off, malformed) = ("declined", "cut off", "not in the requested form");
    for (reply, words) in [
        (Reply::Refusal, declined),
        (stopped("content_filter"), declined),
        (stopped("content_filtered"), declined),
        (stopped("model_context_window_exceeded"), cut_off),
        (stopped("schema_enforcement_failed"), malformed),
        (stopped("malformed_model_output"), malformed),
        (stopped("a_reason_from_next_year"), malformed),
        (Reply::Text(String::new()), malformed),
    ] {
        rig.model.always(reply.clone());
        let (error, calls) = rig.failure().await;
        assert!(error.to_string().contains(words) && calls == 1, "{reply:?}: {error}");
    }
}

async fn a_lasting_fault_names_its_fix_and_is_not_retried(mut rig: Rig) {
    for failure in [Failure::BadKey, Failure::Forbidden] {
        rig.model.always(Reply::Fail(failure));
        let (error, calls) = rig.failure().await;
        assert!(matches!(&error, ModelError::Credentials(fix) if fix.contains(" must ")));
        assert_eq!(calls, 1);
    }
    rig.model.set_context_tokens(5);
    let (error, calls) = rig.failure().await;
    assert!(matches!(&error, ModelError::NeedsFix(fix) if fix.contains("context window")));
    assert_eq!(calls, 1);

    rig.set_model_id(UNKNOWN_MODEL);
    let (error, calls) = rig.failure().await;
    assert!(matches!(&error, ModelError::NeedsFix(fix) if fix.contains("REVIEW_MODEL")));
    assert_eq!(calls, 1);
}

async fn a_passing_fault_is_retried_twice(rig: Rig) {
    rig.network.fail_once("POST", "", Fault::HangUp);
    rig.network.fail_once("POST", "", Fault::status(500));
    assert_eq!(rig.ask(&call()).await.unwrap().text, ANSWER);
    assert_eq!(rig.network.take_calls().len(), 3);

    rig.model.always(Reply::Fail(Failure::Overloaded));
    assert!(matches!(rig.failure().await, (ModelError::Unavailable { .. }, 3)));
}

async fn a_short_retry_after_is_waited_out(rig: Rig) {
    let was_throttled = AtomicBool::new(false);
    rig.model.script(move |_| match was_throttled.swap(true, Ordering::Relaxed) {
        false => Reply::Fail(Failure::Throttled { retry_after_seconds: 1 }),
        true => Reply::Text(ANSWER.into()),
    });
    rig.ask(&call()).await.unwrap();
    let [first, second] = &rig.network.calls()[..] else { panic!("two calls") };
    assert!(second.started - first.started >= Duration::from_secs(1));
}

async fn a_long_retry_after_goes_back_to_the_caller(rig: Rig) {
    rig.model.always(Reply::Fail(Failure::Throttled { retry_after_seconds: 45 }));
    let (ModelError::Unavailable { retry_after, .. }, 1) = rig.failure().await else {
        panic!("one call and a passing fault");
    };
    assert_eq!(retry_after, Some(Duration::from_secs(45)));
}

async fn a_silent_model_is_given_up_by_the_deadline(rig: Rig) {
    let pause = Pause::default();
    rig.network.fail_always("POST", "", Fault::PauseBefore(pause.clone()));
    let deadline = Instant::now() + AMPLE_TIME;
    let models = rig.providers().await.unwrap().unwrap().until(deadline);
    let answer = tokio::spawn(async move { models.reviewer.answer(&call()).await });
    pause.reached().await;
    tokio::time::pause();

    let error = answer.await.unwrap().unwrap_err();
    assert!(Instant::now() < deadline);
    assert!(matches!(&error, ModelError::Unavailable { reason, .. } if reason.contains("in time")));
}

async fn a_hung_attempt_is_retried_while_time_remains(rig: Rig) {
    let pause = Pause::default();
    rig.network.fail_once("POST", "", Fault::PauseBefore(pause.clone()));
    let deadline = Instant::now() + Duration::from_secs(600);
    let models = rig.providers().await.unwrap().unwrap().until(deadline);
    let answer = tokio::spawn(async move { models.reviewer.answer(&call()).await });
    pause.reached().await;
    tokio::time::pause();
    tokio::time::advance(Duration::from_secs(201)).await;
    tokio::time::resume();

    assert_eq!(answer.await.unwrap().unwrap().text, ANSWER);
    assert_eq!(rig.model.totals().calls, 2);
}

async fn no_call_is_made_after_the_deadline(rig: Rig) {
    let models = rig.providers().await.unwrap().unwrap().until(Instant::now());
    let error = models.reviewer.answer(&call()).await.unwrap_err();
    assert!(matches!(error, ModelError::Unavailable { .. }));
    assert_eq!(rig.model.totals().calls, 0);
}

async fn a_redirect_is_not_followed(rig: Rig) {
    let redirect = Answer::new(307).header("location", format!("{}/elsewhere", rig.model.url()));
    rig.network.fail_once("POST", "", Fault::Answer(redirect));
    assert!(matches!(rig.failure().await, (ModelError::NeedsFix(_), 1)));
}

async fn a_providers_words_are_never_repeated(rig: Rig) {
    let echo =
        json!({"__type": "ECHO", "message": "ECHO", "error": {"code": "ECHO", "message": "ECHO"}});
    for status in [200, 400, 401, 403, 404, 429, 500] {
        let answer = Answer::new(status).header("retry-after", 99).body(&echo);
        rig.network.clear_faults();
        rig.network.fail_always("POST", "", Fault::Answer(answer));
        let (error, _) = rig.failure().await;
        assert!(!format!("{error:?}").contains("ECHO"), "{error:?}");
    }
}
