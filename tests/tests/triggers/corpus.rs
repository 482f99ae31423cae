//! Public samples of what Slack and Atlassian really send.

use std::path::{Path, PathBuf};

use reqreview_tests::fakes::slack::{DM, Said};
use reqreview_tests::harness::Options;
use serde_json::{Value, json};

use crate::team::*;

fn corpus(folder: &str) -> PathBuf {
    Path::new(&std::env::var_os("CORPUS_DIR").unwrap()).join(folder)
}

fn files(folder: PathBuf) -> Vec<PathBuf> {
    let mut paths: Vec<_> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths.retain(|path| !path.ends_with("LICENSE"));
    paths
        .into_iter()
        .flat_map(|path| if path.is_dir() { files(path) } else { vec![path] })
        .collect()
}

/// Each sample by name, with its files moved to the fake.
fn slack_samples(team: &Team) -> Vec<(String, Value)> {
    let paths = ["slack/slack-events", "slack/slack-event-shapes"].map(corpus).map(files).concat();
    let sample = |path: &PathBuf| {
        let text = std::fs::read_to_string(path).unwrap();
        let json: Value =
            serde_json::from_str(&text.replace("https://files.slack.com", &team.slack.url()))
                .unwrap();
        let name = path.file_stem().unwrap().to_string_lossy().into_owned();
        let envelope = if name.ends_with("inner-event") { in_its_own_team(json) } else { json };
        (name, envelope)
    };
    paths.iter().map(sample).collect()
}

fn in_its_own_team(event: Value) -> Value {
    json!({ "type": "event_callback", "team_id": event["team"], "event": event })
}

/// Puts an event's message into the workspace, in a thread of its own if it names one.
fn plant(team: &Team, event: &Value) -> Option<Said> {
    let channel = event["channel"].as_str()?;
    event["ts"].as_str()?;
    Some(match event["thread_ts"].as_str() {
        Some(root) => team
            .slack
            .reply(&team.slack.say(channel, json!({ "ts": root, "text": "Hello" })), event.clone()),
        None => team.slack.say(channel, event.clone()),
    })
}

#[tokio::test]
#[ignore = "needs CORPUS_DIR"]
async fn every_slack_event_is_acknowledged_and_only_requests_are_answered() {
    let team = Team::start().await;
    let mut answered = Vec::new();
    for (name, envelope) in slack_samples(&team) {
        let said = plant(&team, &envelope["event"]);
        let answer = team.send_slack(&envelope).await;
        assert_eq!(answer.status, 200, "{name}");
        if name == "url_verification" {
            assert_eq!(answer.body["challenge"], envelope["challenge"]);
        }
        if team.settle().await > 0 {
            assert_thread_hears(&team.answers(&said.unwrap()), &[]);
            answered.push(name);
        }
    }
    assert_eq!(answered, ["app_mention_plain", "app_mention_rich_text", "message_im.inner-event"]);
    assert_eq!(team.prompts(), "");
}

/// Most samples are not addressed to us, so the worker would otherwise never meet their shapes.
#[tokio::test]
#[ignore = "needs CORPUS_DIR"]
async fn the_content_of_every_slack_event_gets_an_answer_as_a_direct_message() {
    let team = Team::start().await;
    for (name, envelope) in slack_samples(&team) {
        let content = ["text", "blocks", "attachments", "files"].into_iter();
        let content =
            content.filter_map(|field| Some((field, envelope["event"].get(field)?.clone())));
        let said = team.slack.say(DM, Value::from_iter(content));
        let answers = team.ask(&said).await;
        assert_eq!(answers.len(), 1, "{name}: {answers:#?}");
    }
}

#[tokio::test]
#[ignore = "needs CORPUS_DIR"]
async fn every_storage_and_adf_document_gets_one_comment_in_valid_markup() {
    let team = Team::with(Options::default().set("REVIEW_MODEL", "rules")).await;
    let read = |path: &Path| std::fs::read_to_string(path).unwrap();
    let schema: Value =
        serde_json::from_str(&read(&corpus("atlassian/adf-schema/full.json"))).unwrap();
    let schema = jsonschema::validator_for(&schema).unwrap();
    let mut tickets = Vec::new();
    for path in files(corpus("atlassian/storage")) {
        tickets.push((team.ticket_for(&team.atlassian.add_page(&read(&path))), path));
    }
    for (number, path) in files(corpus("atlassian/adf")).into_iter().enumerate() {
        let key = format!("ADF-{}", number + 1);
        team.atlassian.add_ticket(&key, "Refunds", "");
        team.atlassian
            .change_ticket(&key, |ticket| ticket.description = read(&path).parse().unwrap());
        tickets.push((key, path));
    }
    for (ticket, path) in tickets {
        team.review(&ticket).await;
        let post = team.only_post(&ticket);
        assert!(schema.is_valid(&post.body), "{}", path.display());
        assert_omits(&post.text(), &["refused", "could not be read"]);
    }
}
