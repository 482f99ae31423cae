//! From a press to a comment.

use futures::future::join_all;
use reqreview_tests::fakes::reviewer::{FIRST_DRAFT, Grading, REVISED, Reviewer};
use reqreview_tests::fakes::slack::{BOT, CHANNEL};
use reqreview_tests::harness::{Stack, events};
use reqreview_triggers::Route;
use serde_json::json;

use crate::{PAGE, only_post};

#[tokio::test]
async fn a_press_ends_in_one_comment_that_holds_the_approved_revision() {
    let stack = Stack::start().await;
    stack.model.set_reviewer(Reviewer::graded(Grading::RejectsFirstDraft));
    let page = stack.atlassian.add_page(PAGE);
    let body = json!({"pageId": page});

    let unsigned = events::post(Route::Confluence.path(), &[], &body.to_string());
    assert_eq!(stack.request(&unsigned).await.status, 401);
    assert_eq!(stack.press(Route::Confluence, json!({})).await.status, 400);
    let answer = stack.press(Route::Confluence, body).await;
    assert_eq!((answer.status, answer.body), (202, json!({"status": "started", "pageId": page})));
    assert_eq!(stack.drain().await.len(), 1);

    let comment = only_post(&stack, &page).text().to_lowercase();
    assert!(comment.contains("verified") && !comment.contains("unverified"), "{comment}");
    assert!(comment.contains(&REVISED.to_lowercase()), "{comment}");
    assert!(!comment.contains(&FIRST_DRAFT.to_lowercase()), "{comment}");
}

#[tokio::test]
async fn a_grader_that_never_passes_gives_a_comment_that_says_so() {
    let stack = Stack::start().await;
    stack.model.set_reviewer(Reviewer::graded(Grading::NeverPasses));
    let page = stack.atlassian.add_page(PAGE);

    stack.press_page(&page).await;
    stack.drain().await;

    let comment = only_post(&stack, &page).text();
    assert!(comment.to_lowercase().contains("unverified"), "{comment}");
    assert!(!comment.contains(FIRST_DRAFT) && !comment.contains(REVISED), "{comment}");
}

#[tokio::test]
async fn a_job_id_runs_from_ingress_through_one_line_of_metrics_to_the_comment() {
    let stack = Stack::start().await;
    let page = stack.atlassian.add_page(PAGE);

    stack.press_page(&page).await;
    stack.drain().await;

    let id = stack.ingress.log_lines().last().unwrap()["job"].clone();
    let mut lines = stack.worker.log_lines();
    lines.retain(|line| line["_aws"].is_object());
    let [line] = &lines[..] else { panic!("{lines:?}") };
    assert_eq!((&line["job"], &line["status"]), (&id, &json!("verified")));
    assert_eq!(line["InputTokens"], stack.model.totals().input_tokens);
    assert_eq!(line["_aws"]["CloudWatchMetrics"][0]["Dimensions"], json!([["Function"]]));
    assert_eq!(line["Function"], "test_function", "the emulator's name for any function");
    for metric in line["_aws"]["CloudWatchMetrics"][0]["Metrics"].as_array().unwrap() {
        assert!(line[metric["Name"].as_str().unwrap()].is_number(), "{metric}");
    }
    assert!(only_post(&stack, &page).text().contains(id.as_str().unwrap()));
}

#[tokio::test]
async fn the_kill_switch_refuses_presses_and_tells_those_already_waiting() {
    let stack = Stack::start().await;
    let page = stack.atlassian.add_page(PAGE);
    stack.press_page(&page).await;

    stack.ingress.set("REVIEWS_ENABLED", "false");
    stack.worker.set("REVIEWS_ENABLED", "false");
    let said = stack.slack.say(CHANNEL, format!("{BOT} Refunds must be paid promptly."));
    assert_eq!(stack.press(Route::Confluence, json!({"pageId": page})).await.status, 503);
    assert_eq!(stack.send_slack(&said.event()).await.status, 200);
    stack.drain().await;

    assert!(only_post(&stack, &page).text().contains("paused"));
    let [reply] = &stack.slack.posts(&said)[..] else { panic!("not one reply") };
    assert!(reply.text().contains("paused"));
    assert_eq!(stack.model.totals().calls, 0);
}

#[tokio::test(flavor = "multi_thread")]
async fn two_hundred_presses_at_once_each_reach_their_own_page() {
    let stack = Stack::start().await;
    let text = |number| format!("Refund {number}-marker must be paid promptly.");
    let pages: Vec<String> = (0..200)
        .map(|number| stack.atlassian.add_page(&format!("<p>{}</p>", text(number))))
        .collect();

    join_all(pages.iter().map(|page| stack.press_page(page))).await;
    stack.drain_concurrently().await;

    let marker = regex::Regex::new(r"(\d+)-marker").unwrap();
    for (number, page) in pages.iter().enumerate() {
        let comment = only_post(&stack, page).text();
        assert!(comment.contains(&text(number)), "{comment}");
        assert!(marker.captures_iter(&comment).all(|found| found[1] == number.to_string()));
    }
}
