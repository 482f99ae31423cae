use std::collections::BTreeMap;
use std::time::Duration;

use reqreview_connectors::limits;
use reqreview_tests::fakes::atlassian::adf;
use reqreview_tests::fakes::server::{Answer, Fault};
use tokio::time::Instant;

use crate::{assert_fails, connectors, deadline, jira};

#[tokio::test]
async fn a_read_is_tried_again_after_each_kind_of_passing_failure() {
    let (jira, _site, network) = jira().await;
    for fault in [Fault::status(502), Fault::throttled(0), Fault::HangUp] {
        network.fail_once("GET", "/PAY-7", fault);
        assert_eq!(jira.issue("PAY-7").await.unwrap().summary, "Refunds");
        assert_eq!(network.take_calls().len(), 2);
    }
}

#[tokio::test]
async fn retries_are_bounded_and_repeat_nothing_of_the_response() {
    let (jira, _site, network) = jira().await;
    network.fail_always("GET", "/PAY-7", Fault::Answer(Answer::new(500).body("stack trace")));
    let error = jira.issue("PAY-7").await.unwrap_err();
    assert_eq!(error.to_string(), "Jira is failing (HTTP 500).");
    assert_eq!(network.calls().len(), 1 + limits::RETRIES);
}

#[tokio::test]
async fn a_long_retry_after_is_handed_on_instead_of_waited_out() {
    let (jira, _site, network) = jira().await;
    network.fail_once("GET", "/PAY-7", Fault::throttled(90));
    let error = jira.issue("PAY-7").await.unwrap_err();
    assert_eq!(error.retry_after(), Some(Duration::from_secs(90)));
    assert_eq!(network.calls().len(), 1);
}

#[tokio::test]
async fn a_post_is_repeated_only_when_it_surely_was_not_stored() {
    let (jira, site, network) = jira().await;
    let (body, none) = (adf::document("A review"), BTreeMap::new());
    let unknown = [
        Fault::StoreThenHangUp,
        Fault::StoreThenAnswer(Answer::new(503)),
        Fault::StoreThenAnswer(Answer::new(201).body("{\"id")),
    ];
    for fault in unknown {
        network.fail_once("POST", "/comment", fault);
        assert!(jira.post_comment("PAY-7", &body, &none).await.unwrap_err().is_outcome_unknown());
        assert_eq!(network.take_calls().len(), 1);
    }
    network.fail_once("POST", "/comment", Fault::throttled(0));
    jira.post_comment("PAY-7", &body, &none).await.unwrap();
    assert_eq!(site.posts("PAY-7").len(), 4);
}

#[tokio::test]
async fn a_hung_post_ends_by_the_deadline_and_nothing_is_sent_after_it() {
    let (_, site, network) = jira().await;
    let connectors = connectors(&site.settings());
    let (body, none) = (adf::document("A review"), BTreeMap::new());

    let late = connectors.jira(Instant::now()).unwrap();
    assert!(!late.post_comment("PAY-7", &body, &none).await.unwrap_err().is_outcome_unknown());
    assert!(network.calls().is_empty());

    network.fail_once("POST", "/comment", Fault::Hang);
    let hurried = connectors.jira(Instant::now() + Duration::from_secs(2)).unwrap();
    let error = hurried.post_comment("PAY-7", &body, &none).await.unwrap_err();
    assert!(error.is_outcome_unknown(), "{error:?}");
}

#[tokio::test]
async fn an_answer_past_a_limit_is_refused() {
    let (jira, _site, network) = jira().await;
    let answer = |body| Fault::Answer(Answer::new(200).body(body));
    network.fail_once("GET", "/PAY-7", answer(" ".repeat(limits::RESPONSE_BYTES + 1)));
    assert_fails(jira.issue("PAY-7").await, "TooLarge", "24 MB");
    network.fail_once("GET", "/PAY-7", answer(format!("{{\"fields\":{}", "[".repeat(10_000))));
    assert_fails(jira.issue("PAY-7").await, "TooLarge", "nested too deeply");
}

#[tokio::test]
async fn a_redirect_from_atlassian_is_not_followed() {
    let (jira, site, network) = jira().await;
    let moved = Answer::new(302).header("location", format!("{}/login", site.url()));
    network.fail_once("GET", "/PAY-7", Fault::Answer(moved));
    assert_fails(jira.issue("PAY-7").await, "NeedsAction", "ATLASSIAN_SITE_URL");
    assert_eq!(network.calls().len(), 1);
}

#[tokio::test]
async fn a_service_that_is_not_set_up_names_the_setting_and_leaves_the_other_working() {
    let (_, site, _) = jira().await;
    let connectors = connectors(&site.settings());
    assert_fails(
        connectors.slack(deadline()).map(drop),
        "Credentials",
        "SLACK_BOT_TOKEN is not set",
    );
    connectors.jira(deadline()).unwrap().account().await.unwrap();
}
