use serde_json::json;

use super::*;

/// A colleague's mention, with `changes` laid over its event.
fn mention(changes: Value) -> Value {
    let mut event = json!({
        "type": "app_mention", "user": "U1", "team": "T1", "channel": "C1", "ts": "100.2",
        "text": "<@UBOT> Refunds are paid promptly.",
    });
    event.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    json!({
        "type": "event_callback", "team_id": "T1", "event": event, "is_ext_shared_channel": false,
        "authorizations": [{"team_id": "T1", "user_id": "UBOT", "is_bot": true}],
    })
}

fn is_queued(ingress: &Ingress, envelope: &Value) -> bool {
    let outcome = ingress.send(signed(envelope));
    assert_eq!(outcome.status, 200);
    outcome.queued.is_some()
}

#[test]
fn a_wrong_stale_or_misplaced_credential_gets_401() {
    let body = mention(json!({}));
    let mut altered = signed(&body);
    altered.body_mut().push(' ');

    send(altered).assert_refused(401);
    send(signed_with("another secret", 0, &body)).assert_refused(401);
    send(signed_with(SECRET, 400, &body)).assert_refused(401);
    send(signed_with(SECRET, -400, &body)).assert_refused(401);
    send(press(Route::Slack, &body)).assert_refused(401);
}

#[test]
fn the_challenge_is_echoed() {
    let outcome = send(signed(json!({"type": "url_verification", "challenge": "abc"})));

    assert_eq!((outcome.status, outcome.body), (200, json!({"challenge": "abc"})));
}

#[test]
fn a_reply_is_queued_with_its_content_under_its_thread() {
    let content = json!({"files": [{"id": "F1"}], "attachments": [{"blocks": []}], "blocks": []});
    let mut envelope = mention(content.clone());
    envelope["event"]["thread_ts"] = json!("100.1");

    let outcome = send(signed(envelope));

    let Trigger::Slack(queued) = outcome.job().trigger else { panic!("not a Slack job") };
    assert_eq!((&*queued.ts, queued.thread_ts.as_deref()), ("100.2", Some("100.1")));
    for (field, value) in content.as_object().unwrap() {
        assert_eq!(&queued.message[field], value);
    }
    assert_eq!(outcome.queued.unwrap().group, "thread:C1:100.1");
}

#[test]
fn a_direct_message_that_also_arrives_as_a_mention_is_one_job() {
    let ids = |changes| {
        let queued = send(signed(mention(changes))).queued.unwrap();
        (queued.deduplication_id, queued.group)
    };
    let direct = ids(json!({"channel": "D1", "type": "message", "channel_type": "im"}));

    assert_eq!(direct, ids(json!({"channel": "D1"})));
    assert_ne!(direct.0, ids(json!({"channel": "D2"})).0);
    assert_ne!(direct.0, ids(json!({"channel": "D1", "ts": "100.3"})).0);
}

#[test]
fn only_a_colleagues_new_message_to_us_costs_a_job() {
    let cases = [
        (true, json!({"subtype": "thread_broadcast"})),
        (
            true,
            json!({"type": "message", "channel_type": "im", "subtype": "file_share", "team": null}),
        ),
        (false, json!({"type": "message", "channel_type": "channel"})),
        (false, json!({"type": "message", "channel_type": "im", "subtype": "message_changed"})),
        (false, json!({"type": "reaction_added"})),
        (false, json!({"edited": {"ts": "101.0"}})),
        (false, json!({"bot_id": "B1"})),
        (false, json!({"user": "UBOT"})),
        (false, json!({"user": "USLACKBOT"})),
        (false, json!({"user": null})),
        (false, json!({"team": "T2"})),
        (false, json!({"user_team": "T2"})),
        (false, json!({"ts": null})),
        (false, json!({"channel": "C1 é"})),
    ];
    for (expected, changes) in cases {
        assert_eq!(
            is_queued(&Ingress::default(), &mention(changes.clone())),
            expected,
            "{changes}"
        );
    }
}

#[test]
fn on_enterprise_grid_a_sibling_workspace_is_ours_and_a_partner_is_not() {
    let cases = [
        (true, false, json!({"user_team": "T2"})),
        (true, true, json!({"user_team": "E1"})),
        (true, true, json!({"team": null, "files": [{"user_team": "T1"}]})),
        (false, true, json!({"user_team": "T2"})),
        (false, true, json!({"team": null})),
    ];
    for (expected, is_shared, changes) in cases {
        let mut envelope = mention(changes);
        envelope["authorizations"][0]["enterprise_id"] = json!("E1");
        envelope["is_ext_shared_channel"] = json!(is_shared);
        assert_eq!(is_queued(&Ingress::default(), &envelope), expected, "{envelope}");
    }
}

#[test]
fn the_channel_list_leaves_direct_messages_alone() {
    let ingress = Ingress::with("SLACK_CHANNELS", "C1, C2");
    let queued = |channel| is_queued(&ingress, &mention(json!({"channel": channel})));

    assert_eq!(["C1", "C2", "C3", "C12", "D1"].map(queued), [true, true, false, false, true]);
}

#[test]
fn a_request_is_queued_while_paused_so_that_it_gets_its_notice() {
    assert!(is_queued(&Ingress::with("REVIEWS_ENABLED", "false"), &mention(json!({}))));
}

#[test]
fn slacks_retry_is_queued_after_a_failure() {
    let mut ingress = Ingress::default();
    ingress.queue.is_down = true;
    ingress.send(signed(mention(json!({})))).assert_refused(503);

    ingress.queue.is_down = false;
    let mut retry = signed(mention(json!({})));
    retry.headers_mut().insert("x-slack-retry-num", 1.into());
    assert!(matches!(ingress.send(retry).job().trigger, Trigger::Slack(it) if it.is_retry));
}

#[test]
fn characters_that_sqs_refuses_are_escaped_within_its_size_limit() {
    let body = send(signed(mention(json!({"text": "\u{0}\u{fffe}\u{ffff}"})))).queued.unwrap().body;
    assert!(body.contains(r"\u0000\ufffe\uffff"));

    send(signed(mention(json!({"text": "\u{ffff}".repeat(300_000)})))).assert_refused(413);
}
