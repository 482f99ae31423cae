//! `reqreview setup`, against a stack on moto.

use std::process::{Output, Stdio};

use reqreview_tests::harness::{
    Stack, WEBHOOK_SECRET, aws_environment, binary, create_stack, events, moto_url,
};
use reqreview_triggers::Route;
use serde_json::{Value, json};

use crate::read_json;

const API: &str = "https://api.example.com";

async fn setup(arguments: &[&str], environment: &[(&str, &str)]) -> Output {
    let mut command = tokio::process::Command::new(binary("reqreview"));
    command.arg("setup").args(arguments).stdin(Stdio::null()).env_clear();
    command.envs(aws_environment(moto_url())).envs(environment.iter().copied());
    command.output().await.unwrap()
}

#[track_caller]
fn printed(output: Output) -> String {
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[track_caller]
fn assert_fails(output: Output, naming: &str) {
    let error = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.code() == Some(2) && error.contains(naming), "{error}");
}

async fn deployed() -> (Stack, String) {
    let stack = Stack::start().await;
    let outputs = [
        ("SlackUrl", &*format!("{API}/slack/events")),
        ("IngressSecretName", &stack.ingress_secret.id),
        ("WorkerSecretName", &stack.worker_secret.id),
    ];
    let name = create_stack(&[], &outputs).await;
    (stack, name)
}

#[tokio::test]
async fn the_printed_bodies_and_secret_are_what_ingress_accepts() {
    let (stack, name) = deployed().await;

    let steps = printed(setup(&["--stack", &name], &[]).await);
    let secret = printed(setup(&["--stack", &name, "--show-webhook-secret"], &[]).await);

    assert!(!steps.contains(WEBHOOK_SECRET));
    assert!(Route::ALL.iter().all(|route| steps.contains(&format!("{API}{}", route.path()))));
    let steps = steps.replace("{{page.id}}", "123").replace("{{issue.key}}", "PAY-7");
    for body in steps.split_whitespace().filter(|word| word.starts_with("{\"")) {
        let route = if body.contains("pageId") { Route::Confluence } else { Route::Jira };
        let event = events::post(route.path(), &[("X-Webhook-Secret", secret.trim_end())], body);
        assert_eq!(stack.request(&event).await.status, 202, "{body}");
    }
    let lines = stack.ingress.log_lines();
    let forced: Vec<&Value> = lines.iter().map(|line| &line["force"]).collect();
    assert_eq!(forced, [false, false, true, true]);
}

#[tokio::test]
async fn storing_puts_each_token_in_its_own_secret_and_keeps_the_rest() {
    let (stack, name) = deployed().await;
    stack.worker_secret.overwrite(r#"{"ATLASSIAN_API_TOKEN":"kept","NOTE":"also kept"}"#).await;
    let given = [
        ("SLACK_BOT_TOKEN", " xoxb-new\n"),
        ("SLACK_SIGNING_SECRET", "signing-new"),
        ("ATLASSIAN_API_TOKEN", ""),
    ];

    let said = printed(setup(&["--stack", &name, "--store-from-env"], &given).await);

    assert!(said.contains("SLACK_BOT_TOKEN") && !said.contains("xoxb-new"), "{said}");
    let parsed = |json: String| serde_json::from_str::<Value>(&json).unwrap();
    assert_eq!(
        parsed(stack.worker_secret.stored().await),
        json!({"ATLASSIAN_API_TOKEN": "kept", "NOTE": "also kept", "SLACK_BOT_TOKEN": "xoxb-new"})
    );
    assert_eq!(
        parsed(stack.ingress_secret.stored().await),
        json!({"ATLASSIAN_WEBHOOK_SECRET": WEBHOOK_SECRET, "SLACK_SIGNING_SECRET": "signing-new"})
    );
}

#[tokio::test]
async fn a_refusal_names_its_cause_and_changes_nothing() {
    let (stack, name) = deployed().await;
    let before = stack.ingress_secret.stored().await;
    stack.worker_secret.overwrite("not JSON").await;
    let store = ["--stack", &name, "--store-from-env"];
    let with = |token| [("SLACK_SIGNING_SECRET", "new"), ("SLACK_BOT_TOKEN", token)];

    assert_fails(setup(&store, &[]).await, "nothing to store");
    assert_fails(setup(&store, &with("<token>")).await, "SLACK_BOT_TOKEN is a placeholder");
    assert_fails(setup(&store, &with("Bearer xoxb-1")).await, "SLACK_BOT_TOKEN holds a space");
    assert_fails(setup(&store, &with("xoxb-1")).await, "holds no JSON object");
    assert_fails(setup(&["--stack", &name, "--store"], &[]).await, "--store-from-env");
    assert_fails(setup(&["--stack", "absent"], &[]).await, "sam deploy");
    assert_fails(setup(&["--url", "http://tunnel.example"], &[]).await, "https://");

    assert_eq!(stack.ingress_secret.stored().await, before);
    assert_eq!(stack.worker_secret.stored().await, "not JSON");
}

async fn manifest(url: &str) -> Value {
    serde_json::from_str(&printed(setup(&["--url", url, "--manifest"], &[]).await)).unwrap()
}

#[tokio::test]
async fn the_manifest_gets_its_request_url_from_any_form_of_the_address() {
    for end in ["", "/", "/slack/events", "/jira/webhook/analyze"] {
        let manifest = manifest(&format!("{API}{end}")).await;
        let request_url = &manifest["settings"]["event_subscriptions"]["request_url"];
        assert_eq!(*request_url, format!("{API}/slack/events"));
    }
}

#[tokio::test]
#[ignore = "needs CORPUS_DIR"]
async fn the_manifest_passes_slacks_schema() {
    let folder = std::env::var("CORPUS_DIR").unwrap() + "/slack/slack-manifest";
    let schema = read_json(format!("{folder}/manifest.schema.1.0.0.json"));

    jsonschema::validate(&schema, &manifest(API).await).unwrap();
    assert!(!jsonschema::is_valid(&schema, &read_json(format!("{folder}/manifest.invalid.json"))));
}
