//! Batches, retries and the deadline.

use reqreview_pipeline::MAX_RECEIVES;
use reqreview_tests::fakes::server::Fault;
use reqreview_tests::harness::{Delivery, Message, Options, Stack};

use crate::{PAGE, only_post};

fn successes(deliveries: &[Delivery]) -> Vec<bool> {
    deliveries.iter().map(|delivery| delivery.succeeded).collect()
}

/// Everything that is queued, as one batch in the order sent.
async fn batch(stack: &Stack, expected: usize) -> Vec<Message> {
    let batch = stack.queue.receive(10).await;
    assert_eq!(batch.len(), expected);
    batch
}

#[tokio::test]
async fn an_unreadable_job_fails_alone_and_becomes_a_dead_letter() {
    let stack = Stack::start().await;
    let page = stack.atlassian.add_page(PAGE);
    stack.queue.send(&format!("page:{page}"), "not JSON").await;
    stack.press_page(&page).await;
    stack.queue.send("page:2", r#"{"version":2}"#).await;
    let batch = batch(&stack, 3).await;

    assert_eq!(successes(&stack.deliver(&batch).await), [false, true, false]);

    only_post(&stack, &page);
    for failed in [&batch[0], &batch[2]] {
        stack.queue.make_visible(failed).await;
    }
    assert_eq!(stack.drain().await.len() as u32, 2 * (MAX_RECEIVES - 1));
    assert_eq!(stack.queue.dead_letters().await.len(), 2);
}

#[tokio::test]
async fn a_failure_holds_back_the_rest_of_its_group_and_no_other() {
    let stack = Stack::start().await;
    let [failing, other] = [(); 2].map(|()| stack.atlassian.add_page(PAGE));
    for page in [&failing, &failing, &other] {
        stack.press_page(page).await;
    }
    stack.network.fail_always("GET", &format!("/pages/{failing}"), Fault::throttled(45));
    let batch = batch(&stack, 3).await;

    assert_eq!(successes(&stack.deliver(&batch).await), [false, false, true]);

    let held_back: serde_json::Value = serde_json::from_str(&batch[1].body).unwrap();
    assert!(!stack.worker.logs().contains(held_back["id"].as_str().unwrap()));
    let delays = stack.retry_delays();
    assert!(
        delays.len() >= 2 && delays.iter().all(|delay| (45..120).contains(delay)),
        "{delays:?}"
    );
    only_post(&stack, &other);
}

#[tokio::test]
async fn a_silent_model_is_given_up_before_lambdas_deadline() {
    let stack = Stack::with(Options::default().timeout_seconds(10)).await;
    let page = stack.atlassian.add_page(PAGE);
    stack.network.fail_always("POST", "/chat/completions", Fault::Hang);
    stack.press_page(&page).await;
    let message = batch(&stack, 1).await;

    let is_answered = stack.deliver(&message).await[0].succeeded;

    // Killed at its deadline, the worker would have done neither.
    assert_eq!(stack.atlassian.posts(&page).len(), usize::from(is_answered));
    assert_eq!(stack.retry_delays().is_empty(), is_answered);
}
