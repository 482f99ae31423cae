//! Rotation and outages, with no deploy and no restart.

use reqreview_tests::fakes::server::Fault;
use reqreview_tests::harness::{Stack, WEBHOOK_SECRET, events};
use reqreview_triggers::Route;

use crate::{PAGE, aws_actions, eventually, fail_aws, only_post};

async fn status_with(stack: &Stack, secret: &str) -> u16 {
    let headers = [("x-webhook-secret", secret)];
    stack.request(&events::post(Route::Confluence.path(), &headers, r#"{"pageId":1}"#)).await.status
}

#[tokio::test]
async fn a_new_webhook_secret_works_at_first_use_and_retires_the_old() {
    let stack = Stack::start().await;
    assert_eq!(status_with(&stack, WEBHOOK_SECRET).await, 202);

    stack.ingress_secret.set("ATLASSIAN_WEBHOOK_SECRET", "rotated-7c1e").await;

    // A refresh that moto is slow to answer is given up, and made again later.
    eventually(async || status_with(&stack, "rotated-7c1e").await == 202).await;
    assert_eq!(status_with(&stack, WEBHOOK_SECRET).await, 401);
}

#[tokio::test]
async fn a_rotated_atlassian_token_reaches_a_warm_worker() {
    let stack = Stack::start().await;
    let [before, after] = [(); 2].map(|()| stack.atlassian.add_page(PAGE));
    stack.press_page(&before).await;
    stack.drain().await;

    stack.atlassian.expire_token();
    let renewed = stack.atlassian.site().api_token.clone();
    stack.worker_secret.set("ATLASSIAN_API_TOKEN", &renewed).await;
    stack.press_page(&after).await;
    let message = stack.queue.receive(1).await;

    eventually(async || stack.deliver(&message).await[0].succeeded).await;
    assert!(only_post(&stack, &after).text().contains("promptly"));
}

#[tokio::test]
async fn warm_functions_carry_on_while_secrets_manager_is_down() {
    let stack = Stack::start().await;
    let review_a_page = async || {
        let page = stack.atlassian.add_page(PAGE);
        stack.press_page(&page).await;
        stack.drain().await;
        assert!(only_post(&stack, &page).text().contains("promptly"));
    };
    review_a_page().await;

    fail_aws(&stack, "GetSecretValue", Fault::Hang);

    assert_eq!(status_with(&stack, "wrong").await, 401);
    eventually(async || {
        review_a_page().await;
        stack.worker.logs().contains("using the cached value")
    })
    .await;
    assert!(stack.ingress.logs().contains("using the cached value"));
}

#[tokio::test]
async fn cold_functions_without_their_secrets_lose_nothing() {
    let stack = Stack::start().await;
    let page = stack.atlassian.add_page(PAGE);
    stack.press_page(&page).await;
    stack.ingress.kill();
    let message = stack.queue.receive(1).await;

    fail_aws(&stack, "GetSecretValue", Fault::status(403));
    assert_eq!(status_with(&stack, WEBHOOK_SECRET).await, 503);
    assert!(!stack.deliver(&message).await[0].succeeded);
    assert!(aws_actions(&stack).contains(&"ChangeMessageVisibility".to_owned()));
    assert!(stack.worker.logs().contains("the secret could not be read"));

    stack.aws.clear_faults();
    assert_eq!(status_with(&stack, WEBHOOK_SECRET).await, 202);
    assert!(stack.deliver(&message).await[0].succeeded);
    assert!(only_post(&stack, &page).text().contains("promptly"));
}

#[tokio::test]
async fn a_malformed_secret_ends_in_a_dead_letter_and_is_not_logged() {
    let stack = Stack::start().await;
    stack.worker_secret.overwrite("ATLASSIAN_API_TOKEN=pasted-bare-5d1").await;

    stack.press_page("1").await;
    stack.drain().await;

    assert_eq!(stack.queue.dead_letters().await.len(), 1);
    let logs = stack.worker.logs();
    assert!(logs.contains("must be a JSON object") && !logs.contains("pasted-bare-5d1"));
}
