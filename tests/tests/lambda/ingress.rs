//! What Lambda and SQS add to the routes' own tests.

use base64::prelude::*;
use reqreview_tests::fakes::server::Fault;
use reqreview_tests::fakes::slack::DM;
use reqreview_tests::harness::{SIGNING_SECRET, Stack, WEBHOOK_SECRET, events};
use reqreview_triggers::{MAX_REQUEST_BYTES, Route};
use serde_json::json;

use crate::{aws_action, aws_actions, fail_aws, read_json};

#[tokio::test]
async fn a_refused_request_gets_a_json_error_and_no_job() {
    let stack = Stack::start().await;
    let press = |secret, body: &str| {
        events::post(Route::Jira.path(), &[("x-webhook-secret", secret)], body)
    };
    let cases = [
        (401, press("wrong", "not JSON")),
        (401, events::signed("wrong", "{}")),
        (400, press(WEBHOOK_SECRET, r#"{"issueKey":["PAY-7"]}"#)),
        (400, press(WEBHOOK_SECRET, "")),
        (413, press(WEBHOOK_SECRET, &" ".repeat(MAX_REQUEST_BYTES + 1))),
        (404, events::post("/", &[], "")),
    ];

    for (status, event) in cases {
        let answer = stack.request(&event).await;
        assert_eq!(answer.status, status, "{}", answer.body);
        assert!(answer.body["error"].is_string());
    }
    assert_eq!(stack.queue.waiting().await, 0);
}

#[tokio::test]
async fn a_signed_body_may_come_in_base64_and_again() {
    let stack = Stack::start().await;
    let body = stack.slack.say(DM, "Les remboursements doivent être rapides.").event().to_string();
    let plain = events::signed(SIGNING_SECRET, &body);
    let mut encoded = plain.clone();
    encoded["body"] = json!(BASE64_STANDARD.encode(&body));
    encoded["isBase64Encoded"] = json!(true);
    let headers = plain["headers"].as_object().unwrap();
    encoded["headers"] =
        headers.iter().map(|(name, it)| (name.to_uppercase(), it.clone())).collect();

    for event in [encoded, plain] {
        assert_eq!(stack.request(&event).await.status, 200);
        assert_eq!(stack.queue.waiting().await, 1);
    }
}

#[tokio::test]
async fn success_is_answered_only_once_sqs_has_the_job() {
    let stack = Stack::start().await;
    let press = || stack.press(Route::Confluence, json!({"pageId": "1"}));

    for fault in [Fault::status(403), Fault::Hang] {
        fail_aws(&stack, "SendMessage", fault);
        assert_eq!(press().await.status, 503);
        stack.aws.clear_faults();
    }
    assert_eq!(stack.queue.waiting().await, 0);

    let mut once = Some(Fault::StoreThenHangUp);
    stack.aws.on_call(move |call| once.take_if(|_| aws_action(call) == "SendMessage"));
    assert_eq!(press().await.status, 202);
    assert_eq!(stack.queue.waiting().await, 1);
}

#[tokio::test]
async fn a_warm_press_makes_one_aws_call() {
    let stack = Stack::start().await;
    stack.press_page("1").await;
    stack.aws.take_calls();

    stack.press_page("1").await;

    assert!(aws_actions(&stack).iter().all(|action| action == "SendMessage"));
    assert_eq!(stack.queue.waiting().await, 2);
}

#[tokio::test]
#[ignore = "needs CORPUS_DIR"]
async fn awss_sample_events_are_understood() {
    let stack = Stack::start().await;
    let sample =
        |name| read_json(format!("{}/aws/{name}.json", std::env::var("CORPUS_DIR").unwrap()));

    for (name, stage) in [
        ("apigw_v2_proxy_request", ""),
        ("apigw_v2_proxy_request_with_stage_in_path", "/Prod"),
        ("lambda_function_url_request", ""),
    ] {
        let mut event = sample(name);
        assert_eq!(stack.request(&event).await.status, 404, "{name}");

        event["rawPath"] = json!(format!("{stage}{}", Route::Jira.path()));
        event["requestContext"]["http"]["method"] = json!("POST");
        event["headers"]["x-webhook-secret"] = json!(WEBHOOK_SECRET);
        event["body"] = json!(r#"{"issueKey":"PAY-7"}"#);
        assert_eq!(stack.request(&event).await.status, 202, "{name}");
    }

    let answer = stack.worker.invoke(&sample("example-sqs-event")).await;
    assert_eq!(answer, Some(json!({"batchItemFailures": [{"itemIdentifier": "MessageID_1"}]})));
}
