use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use reqreview_triggers::MAX_REQUEST_BYTES;
use serde_json::json;

use super::*;

const PAGE: &str = r#"{"pageId":"123"}"#;

#[test]
fn a_page_has_one_spelling_and_one_group() {
    for id in [json!("123"), json!(123), json!(" 123\n"), json!("0123")] {
        let outcome = send(press(Route::Confluence, json!({"pageId": id})));

        assert_eq!(outcome.status, 202);
        assert_eq!(outcome.body, json!({"status": "started", "pageId": "123"}));
        assert_eq!(outcome.job().trigger, Trigger::Confluence { page_id: "123".into() });
        assert_eq!(outcome.queued.unwrap().group, "page:123");
    }
}

#[test]
fn a_ticket_comes_from_custom_data_or_either_built_in_body() {
    let bodies = [
        json!({"issueKey": "PAY-7"}),
        json!({"issueKey": " pay-7 "}),
        json!({"issue": {"id": 10001, "key": "PAY-7", "fields": {}}, "user": {"key": "ada"}}),
        json!({"id": 10001, "key": "PAY-7", "fields": {"project": {"key": "PAY"}}}),
    ];
    for body in bodies {
        let outcome = send(press(Route::Jira, body));

        assert_eq!(outcome.status, 202);
        assert_eq!(outcome.body, json!({"status": "started", "issueKey": "PAY-7"}));
        assert_eq!(outcome.queued.unwrap().group, "ticket:PAY-7");
    }
}

#[test]
fn a_malformed_field_gets_400_that_names_it() {
    let neither = json!([null, true, ["PAY-7"], {}, "", "../x", "{{page.id}}", -1, 1.5, 0, "+1"]);
    let pages = json!(["PAY-7", "1/2", "1 2", "99999999999999999999999", "١٢٣"]);
    let tickets = json!([7, "PAY", "PAY-", "-7", "7-7", "PAY-7/..", "PAY-7-8", "P Y-7", "PÄY-7"]);
    for (route, field, own) in
        [(Route::Confluence, "pageId", pages), (Route::Jira, "issueKey", tickets)]
    {
        for value in neither.as_array().unwrap().iter().chain(own.as_array().unwrap()) {
            let outcome = send(press(route, json!({field: value})));
            outcome.assert_refused(400);
            assert!(outcome.body["error"].as_str().unwrap().starts_with(field));
        }
    }
}

#[test]
fn a_body_that_is_no_object_gets_400() {
    for body in ["", "{}", "pageId=1", r#"[{"issueKey":"PAY-7"}]"#, "null", &"[".repeat(100_000)] {
        send(press(Route::Confluence, body)).assert_refused(400);
        send(press(Route::Jira, body)).assert_refused(400);
    }
}

#[test]
fn force_may_be_quoted_but_not_guessed() {
    let press = |force| send(press(Route::Confluence, json!({"pageId": 1, "force": force})));
    let values = [json!(true), json!("True"), json!(false), json!("false"), json!(""), json!(null)];

    assert_eq!(values.map(|it| press(it).job().force), [true, true, false, false, false, false]);
    press(json!("yes")).assert_refused(400);
}

#[test]
fn two_identical_presses_are_two_jobs() {
    let [first, second] = [(); 2].map(|()| send(press(Route::Confluence, PAGE)));

    assert_ne!(first.job().id, second.job().id);
    assert_eq!(first.job().id.len(), 16);
    assert_eq!(first.job().id, first.queued.unwrap().deduplication_id);
}

#[test]
fn the_secret_is_checked_before_anything_else() {
    let paused = Ingress::with("REVIEWS_ENABLED", "false");
    for route in [Route::Confluence, Route::Jira] {
        for body in [PAGE, "not JSON", &" ".repeat(MAX_REQUEST_BYTES + 1)] {
            paused.send(Request::post(route.path()).body(body.into()).unwrap()).assert_refused(401);
            for wrong in ["", &SECRET[1..], &format!("{SECRET}0"), &SECRET.to_uppercase()] {
                paused.send(press_with(wrong, route.path(), body)).assert_refused(401);
            }
        }
    }
}

#[test]
fn an_empty_or_placeholder_secret_opens_nothing() {
    for secret in ["", " ", "CHANGE_ME", "<your secret>"] {
        let request = press_with(secret, Route::Confluence.path(), PAGE);
        Ingress::with("ATLASSIAN_WEBHOOK_SECRET", secret).send(request).assert_refused(401);
        let request = signed_with(secret, 0, "{}");
        Ingress::with("SLACK_SIGNING_SECRET", secret).send(request).assert_refused(401);
    }
}

#[test]
fn the_size_limit_is_exact() {
    let padded = |size| press(Route::Confluence, " ".repeat(size - PAGE.len()) + PAGE);

    assert_eq!(send(padded(MAX_REQUEST_BYTES)).status, 202);
    send(padded(MAX_REQUEST_BYTES + 1)).assert_refused(413);
}

#[test]
fn a_press_that_cannot_start_gets_503() {
    let down =
        Ingress { queue: Recorder { is_down: true, ..Recorder::default() }, settings: vec![] };

    down.send(press(Route::Confluence, PAGE)).assert_refused(503);
    Ingress::with("REVIEWS_ENABLED", "false")
        .send(press(Route::Confluence, PAGE))
        .assert_refused(503);
}

#[test]
fn routes_allow_a_stage_and_nothing_but_post() {
    assert_eq!(send(press_with(SECRET, "/Prod/confluence/webhook/analyze/", PAGE)).status, 202);
    send(press_with(SECRET, "/confluence/webhook", PAGE)).assert_refused(404);
    send(Request::get(Route::Slack.path()).body(String::new()).unwrap()).assert_refused(405);
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_accepted_key_is_safe_in_a_path_and_as_a_group(
        key in r"[A-Za-z_]{1,130}[./é ]?-[+0-9]{1,22}|\PC{0,12}"
    ) {
        let outcome = send(press(Route::Jira, json!({"issueKey": key})));
        match outcome.queued {
            Some(QueueMessage { group, .. }) => {
                prop_assert!(group.len() <= 128);
                prop_assert!(group.chars().all(|c| c.is_ascii_alphanumeric() || ":_-".contains(c)));
            }
            None => prop_assert_eq!(outcome.status, 400),
        }
    }
}
