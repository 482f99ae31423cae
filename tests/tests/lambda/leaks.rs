//! Marker strings in every secret and in the document, sought wherever they could land.

use base64::prelude::*;
use reqreview_tests::fakes::server::{Answer, Call, Fault};
use reqreview_tests::fakes::slack::{BOT, BOT_TOKEN, CHANNEL};
use reqreview_tests::fakes::{atlassian, model};
use reqreview_tests::harness::{Options, SIGNING_SECRET, Stack, WEBHOOK_SECRET, events};
use reqreview_triggers::Route;
use serde_json::json;

const DOCUMENT: &str = "Zanzibar";
const RAW_RESPONSE: &str = "Timbuktu";
const UNUSED_KEY: &str = "sk-ant-unused-71c3";

fn whole(call: &Call) -> String {
    format!("{} {} {:?} {}", call.path, call.query, call.headers, call.text())
}

#[tokio::test]
async fn markers_are_found_only_where_they_belong() {
    let verbose = Options::default().set("RUST_LOG", "trace").set("AWS_LAMBDA_LOG_LEVEL", "TRACE");
    let stack = Stack::with(verbose.set("ANTHROPIC_API_KEY", UNUSED_KEY)).await;
    let login = BASE64_STANDARD.encode(format!("{}:{}", atlassian::EMAIL, atlassian::API_TOKEN));
    // Each secret, with the one service whose requests may carry it in a header.
    let secrets = [
        (WEBHOOK_SECRET, None),
        (SIGNING_SECRET, None),
        (UNUSED_KEY, None),
        (atlassian::EMAIL, None),
        (atlassian::API_TOKEN, None),
        (&login, Some("atlassian")),
        (BOT_TOKEN, Some("slack")),
        (model::API_KEY, Some("model")),
    ];
    let text = format!("Refunds to {DOCUMENT} must be paid promptly.");
    // Services do echo what they were sent.
    let echo = format!("{RAW_RESPONSE} {text} {}", secrets.map(|(secret, _)| secret).join(" "));
    let error = json!({"ok": false, "error": {"message": echo}, "errorMessages": [echo]});
    let mut troubles = vec![None];
    for (service, status) in [("model", 401), ("model", 400), ("model", 200), ("atlassian", 400)] {
        troubles.push(Some((service, Fault::Answer(Answer::new(status).body(&error)))));
    }
    troubles.push(Some(("slack", Fault::Answer(Answer::new(400).body(&echo)))));

    for (number, trouble) in (1..).zip(troubles) {
        stack.network.clear_faults();
        stack.network.on_call(move |call| {
            trouble.clone().filter(|(service, _)| call.service == *service).map(|(_, fault)| fault)
        });
        let (page, ticket) =
            (stack.atlassian.add_page(&format!("<p>{text}</p>")), format!("PAY-{number}"));
        stack.atlassian.add_ticket(&ticket, "Refunds", "");
        stack.atlassian.link(&ticket, &page);
        stack.press_ticket(&ticket).await;
        stack.send_slack(&stack.slack.say(CHANNEL, format!("{BOT} {text}")).event()).await;
        stack.drain().await;
    }
    stack.queue.send("page:1", &echo).await;
    stack.drain().await;
    let malformed = stack.press(Route::Jira, json!({"issueKey": echo})).await;
    let wrong = [("x-webhook-secret", BOT_TOKEN)];
    let refused = stack.request(&events::post(Route::Jira.path(), &wrong, &echo)).await;

    let logs = format!("{}{}{malformed:?}{refused:?}", stack.ingress.logs(), stack.worker.logs());
    for marker in secrets.map(|(secret, _)| secret).into_iter().chain([DOCUMENT, RAW_RESPONSE]) {
        assert_eq!(logs.lines().find(|line| line.contains(marker)), None);
    }
    let calls = [stack.network.calls(), stack.aws.calls()].concat();
    for call in &calls {
        assert!(!whole(call).contains(RAW_RESPONSE), "{}", whole(call));
        for (secret, home) in secrets {
            let searched =
                if home == Some(call.service) { call.text() + &call.query } else { whole(call) };
            assert!(!searched.contains(secret), "{}", whole(call));
        }
    }
    // The search can find what is there.
    for (secret, _) in secrets.iter().filter(|(_, home)| home.is_some()) {
        assert!(calls.iter().any(|call| whole(call).contains(secret)), "{secret}");
    }
    assert!(stack.atlassian.posts("PAY-1")[0].text().contains(DOCUMENT));
    assert!(logs.contains("job queued") && logs.contains("_aws"));
}
