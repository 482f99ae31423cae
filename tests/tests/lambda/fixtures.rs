//! The files in events/.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::process::Command;

use reqreview_tests::fakes::slack::CHANNEL;
use reqreview_tests::harness::{Stack, repository, tool};
use reqreview_triggers::Route;
use serde_json::json;

use crate::{PAGE, read_json};

fn fixtures(are_jobs: bool) -> Vec<PathBuf> {
    let entries = repository().join("events").read_dir().unwrap();
    let mut paths: Vec<PathBuf> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| {
        let name = path.file_name().unwrap().to_str().unwrap();
        name.ends_with(".json") && name.starts_with("job-") == are_jobs
    });
    paths.sort();
    paths
}

#[tokio::test]
async fn ingress_accepts_each_request_once_the_slack_ones_are_signed() {
    let stack = Stack::start().await;
    let secret = read_json(repository().join("events/local/ingress-secret.json"));
    stack.ingress_secret.overwrite(&secret.to_string()).await;
    let copy = tempfile::NamedTempFile::new().unwrap();
    let mut paths = BTreeSet::new();

    for fixture in fixtures(false) {
        std::fs::copy(&fixture, &copy).unwrap();
        let path = read_json(&copy)["rawPath"].as_str().unwrap().to_owned();
        let is_slack = path == Route::Slack.path();
        if is_slack {
            let mut sign = Command::new(tool("python"));
            sign.arg(repository().join("events/sign")).arg(copy.path()).env_clear();
            assert!(sign.output().unwrap().status.success());
        }

        let answer = stack.request(&read_json(&copy)).await;

        assert_eq!(answer.status, if is_slack { 200 } else { 202 }, "{fixture:?}");
        assert!(answer.body["status"] == "started" || answer.body["challenge"].is_string());
        paths.insert(path);
    }
    assert_eq!(paths, Route::ALL.map(|route| route.path().to_owned()).into());
}

#[tokio::test]
async fn the_worker_posts_a_review_for_each_job() {
    for fixture in fixtures(true) {
        let stack = Stack::start().await;
        let added = stack.atlassian.add_page(PAGE);
        let page = stack.atlassian.site().pages.remove(&added).unwrap();
        stack.atlassian.site().pages.insert("123".into(), page);
        stack.atlassian.add_ticket("PAY-7", "Refunds", "Refunds must be paid promptly.");
        let said = stack.slack.say(CHANNEL, json!({"ts": "1798761600.000100", "text": ""}));

        let answer = stack.worker.invoke(&read_json(&fixture)).await;

        assert_eq!(answer, Some(json!({"batchItemFailures": []})), "{fixture:?}");
        let comments = [stack.atlassian.posts("123"), stack.atlassian.posts("PAY-7")].concat();
        let mut posts: Vec<String> = comments.iter().map(|comment| comment.text()).collect();
        posts.extend(stack.slack.posts(&said).iter().map(|post| post.text()));
        assert!(posts.iter().any(|post| post.contains("promptly")), "{fixture:?}: {posts:?}");
    }
}
