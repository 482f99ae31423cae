use axum::Router;
use reqreview_connectors::slack::{File, Metadata};
use reqreview_tests::fakes::server::{Answer, Fault, Server};
use reqreview_tests::fakes::slack::CHANNEL;
use serde_json::{Value, from_value, json};

use crate::{assert_fails, slack};

fn metadata() -> Metadata {
    Metadata { event_type: "ours".into(), event_payload: json!({ "part": 1 }) }
}

fn file(json: Value) -> File {
    from_value(json).unwrap()
}

#[tokio::test]
async fn a_thread_comes_whole_and_in_order_with_our_metadata() {
    let (slack, workspace, _) = slack().await;
    workspace.workspace().page_size = 2;
    let root = workspace.say(CHANNEL, "0");
    let replies = ["1", "2", "3", "4"].map(|text| workspace.reply(&root, text));
    let ts = slack.post(CHANNEL, &root.ts, &json!({ "text": "draft" }), &metadata()).await.unwrap();
    slack.update(CHANNEL, &ts, &json!({ "text": "5" }), &metadata()).await.unwrap();

    let thread = slack.thread(CHANNEL, &root.ts, None).await.unwrap();
    assert_eq!(String::from_iter(thread.messages.iter().map(|one| one.text())), "012345");
    assert_eq!(thread.messages[5].metadata(), Some(metadata()));
    let identity = slack.identity().await.unwrap();
    assert!(identity.wrote(&thread.messages[5]) && !identity.wrote(&thread.messages[4]));

    for _ in 0..20 {
        workspace.reply(&replies[3], "more");
    }
    assert!(!slack.thread(CHANNEL, &root.ts, None).await.unwrap().is_complete);
    let last = workspace.reply(&root, "last");
    assert!(slack.thread(CHANNEL, &root.ts, Some(&last.ts)).await.unwrap().is_complete);
}

#[tokio::test]
async fn ok_false_is_a_failure_that_names_its_fix() {
    let (slack, workspace, network) = slack().await;
    let root = workspace.say(CHANNEL, "root");
    let post = async |content| slack.post(CHANNEL, &root.ts, &content, &metadata()).await;
    let refuse = |error: &str| {
        let answer = Answer::new(200).body(json!({ "ok": false, "error": error }));
        network.fail_once("POST", "/chat.postMessage", Fault::Answer(answer));
    };
    let hello = || json!({ "text": "Hello" });

    refuse("fatal_error");
    assert!(post(hello()).await.unwrap_err().is_outcome_unknown());
    refuse("<!channel> Raw words");
    assert_fails(post(hello()).await, "NeedsAction", "(no reason given)");
    let headed = json!([{ "type": "markdown", "text": "# Heading\nText\n".repeat(30) }]);
    assert_fails(post(json!({ "blocks": headed })).await, "NeedsAction", "invalid_blocks");
    workspace.workspace().left_channels.push(CHANNEL.into());
    assert_fails(post(hello()).await, "NeedsAction", "/invite");
    workspace.remove_scope("chat:write");
    assert_fails(post(hello()).await, "NeedsAction", "the scope chat:write");
    assert!(slack.identity().await.unwrap().lacks("chat:write"));
    workspace.revoke_token();
    assert_fails(post(hello()).await, "Credentials", "SLACK_BOT_TOKEN");
}

#[tokio::test]
async fn files_stubs_and_canvases_are_downloaded() {
    let (slack, workspace, _) = slack().await;
    for (name, expected) in
        [("a.html", "a.html"), ("Untitled", "Untitled.txt"), ("a.canvas", "a.canvas.md")]
    {
        let whole = workspace.add_file(name, "<p>Post it to Slack.</p>");
        let stub = json!({ "id": whole["id"], "file_access": "check_file_info" });
        for shared in [whole, stub] {
            let download = slack.download(&file(shared), 100).await.unwrap();
            assert_eq!(
                (&*download.name, &*download.bytes),
                (expected, &b"<p>Post it to Slack.</p>"[..])
            );
        }
    }
}

#[tokio::test]
async fn the_sign_in_page_is_never_taken_for_the_file() {
    let (slack, workspace, _) = slack().await;
    workspace.remove_scope("files:read");
    for name in ["spec.md", "spec.html"] {
        let shared = file(workspace.add_file(name, "Text"));
        assert_fails(slack.download(&shared, 1_000).await, "NeedsAction", "files:read");
    }
}

#[tokio::test]
async fn the_size_limit_holds_whatever_size_is_claimed() {
    let (slack, workspace, network) = slack().await;
    let mut shared = workspace.add_file("spec.md", "x".repeat(101));
    assert_fails(slack.download(&file(shared.clone()), 100).await, "TooLarge", "100 bytes");
    assert!(network.calls().is_empty());
    shared["size"] = json!(1);
    assert_fails(slack.download(&file(shared), 100).await, "TooLarge", "100 bytes");
}

#[tokio::test]
async fn the_token_goes_to_no_other_host() {
    let (slack, workspace, network) = slack().await;
    let other = Server::start("other", Router::new().fallback(async || "Text"), &network).await;
    let elsewhere = json!({ "id": "F9", "name": "a.md", "url_private": other.url() });
    assert_fails(slack.download(&file(elsewhere), 100).await, "NeedsAction", "not stored in Slack");
    assert!(network.calls().is_empty());

    let redirect = |to: String| Fault::Answer(Answer::new(302).header("location", to));
    let shared = file(workspace.add_file("a.md", "Text"));
    network.fail_once("GET", "/download", redirect(other.url()));
    assert_eq!(slack.download(&shared, 100).await.unwrap().bytes, b"Text");
    assert!(!network.calls_to("other")[0].headers.contains_key("authorization"));

    network.fail_always("GET", "/download", redirect("download".into()));
    assert_fails(slack.download(&shared, 100).await, "NotFound", "redirected");
}

#[tokio::test]
async fn an_upload_lands_in_the_thread() {
    let (slack, workspace, _) = slack().await;
    let root = workspace.say(CHANNEL, "root");
    slack.upload(CHANNEL, &root.ts, "review.md", "Café".into()).await.unwrap();
    assert_eq!(workspace.uploads(&root)[0].bytes, "Café".as_bytes());
}
