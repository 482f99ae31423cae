//! The two functions, as built, under the Lambda emulator; and the template that deploys them.

mod fixtures;
mod ingress;
mod leaks;
mod review;
mod secrets;
mod setup;
mod template;
mod worker;

use std::path::Path;
use std::time::{Duration, Instant};

use reqreview_tests::fakes::atlassian::Comment;
use reqreview_tests::fakes::server::{Call, Fault};
use reqreview_tests::harness::Stack;
use serde_json::Value;

const PAGE: &str = "<p>Refunds must be paid promptly.</p><p>The fee must be 2 euros.</p>";

#[track_caller]
fn only_post(stack: &Stack, place: &str) -> Comment {
    let mut posts = stack.atlassian.posts(place);
    assert_eq!(posts.len(), 1, "posts at {place}");
    posts.remove(0)
}

fn read_json(path: impl AsRef<Path>) -> Value {
    serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap()
}

/// For what waits on a function's own clock, such as a cache's expiry.
async fn eventually(mut holds: impl AsyncFnMut() -> bool) {
    let start = Instant::now();
    while !holds().await {
        assert!(start.elapsed() < Duration::from_secs(120), "it never came to hold");
        tokio::time::sleep(Duration::from_millis(500)).await;
    }
}

/// The action of each call that the functions have made to AWS, such as `SendMessage`.
fn aws_actions(stack: &Stack) -> Vec<String> {
    stack.aws.calls().iter().map(|call| aws_action(call).to_owned()).collect()
}

fn aws_action(call: &Call) -> &str {
    call.headers["x-amz-target"].to_str().unwrap().split_once('.').unwrap().1
}

fn fail_aws(stack: &Stack, action: &'static str, fault: Fault) {
    stack.aws.on_call(move |call| (aws_action(call) == action).then(|| fault.clone()));
}
