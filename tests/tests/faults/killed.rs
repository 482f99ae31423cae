//! The real worker binary, killed with SIGKILL at the worst moments, on moto's queue.

use reqreview_tests::fakes::server::{Call, Fault, Pause};
use reqreview_tests::fakes::slack::DM;
use reqreview_tests::harness::Stack;

use crate::posts::{VERIFIED, assert_one_split_review, assert_says, wordings};
use crate::world::{LONG_PAGE_FINDINGS, Mishap, PAGE, Step, TEXT, long_page, reviewer};

async fn stack() -> Stack {
    let stack = Stack::start().await;
    stack.model.set_reviewer(reviewer());
    stack
}

/// Delivers messages until the worker makes the `nth` such call, and kills it there.
async fn kill_at(stack: &Stack, nth: usize, is_hit: fn(Step) -> bool, hold: fn(Pause) -> Fault) {
    let (pause, mut seen) = (Pause::default(), 0);
    let fault = hold(pause.clone());
    stack.network.on_call(move |call: &Call| {
        seen += usize::from(is_hit(Step::Http(call)));
        (seen == nth && is_hit(Step::Http(call))).then(|| fault.clone())
    });
    loop {
        let batch = stack.queue.receive(1).await;
        assert!(!batch.is_empty(), "the call was never made");
        tokio::select! {
            _ = stack.deliver(&batch) => {}
            () = pause.reached() => {
                stack.worker.kill();
                return stack.queue.make_visible(&batch[0]).await;
            }
        }
    }
}

async fn finish(stack: &Stack) {
    stack.drain().await;
    assert!(stack.queue.dead_letters().await.is_empty());
}

fn texts(stack: &Stack, place: &str) -> Vec<String> {
    stack.atlassian.posts(place).iter().map(|post| post.text()).collect()
}

#[tokio::test]
async fn killed_mid_review_and_after_posting_a_thread_gets_one_review() {
    let stack = stack().await;
    let said = stack.slack.say(DM, TEXT);
    stack.send_slack(&said.event()).await;
    kill_at(&stack, 1, |step| step.asks_grader(), Fault::PauseBefore).await;
    let posts_review = |step: Step| matches!(step, Step::Http(call) if call.text().contains("verified, not ready"));
    kill_at(&stack, 1, posts_review, Fault::PauseAfter).await;
    finish(&stack).await;

    let posts = stack.slack.posts(&said);
    assert_eq!(posts.len(), 2, "{posts:#?}");
    assert_says(&posts[1].text(), &[VERIFIED]);
}

#[tokio::test]
async fn killed_between_the_parts_both_destinations_get_the_same_whole_review() {
    let stack = stack().await;
    let page = stack.atlassian.add_page(&long_page());
    stack.atlassian.add_ticket("PAY-7", "Refunds", "");
    stack.atlassian.link("PAY-7", &page);
    stack.press_ticket("PAY-7").await;
    kill_at(&stack, 2, |step| step.posts_on_page(), Fault::PauseBefore).await;
    stack.model.take_exchanges();
    finish(&stack).await;

    let (on_page, on_ticket) = (texts(&stack, &page), texts(&stack, "PAY-7"));
    assert_one_split_review(&on_page, LONG_PAGE_FINDINGS);
    assert_one_split_review(&on_ticket, LONG_PAGE_FINDINGS);
    assert_eq!(wordings(&on_page.concat()), wordings(&on_ticket.concat()));
    assert!(stack.model.exchanges().is_empty());
}

#[tokio::test]
async fn killed_in_a_delivery_job_before_and_after_its_post_the_page_gets_one_review() {
    let stack = stack().await;
    let page = stack.atlassian.add_page(PAGE);
    stack.press_page(&page).await;
    stack.network.fail_always("POST", "/footer-comments", Mishap::Error.into());
    assert!(stack.deliver(&stack.queue.receive(1).await).await[0].succeeded);
    stack.network.clear_faults();
    stack.model.take_exchanges();

    kill_at(&stack, 1, |step| step.posts_on_page(), Fault::PauseBefore).await;
    kill_at(&stack, 1, |step| step.posts_on_page(), Fault::PauseAfter).await;
    finish(&stack).await;
    let [review] = &texts(&stack, &page)[..] else { panic!("not one comment") };
    assert_says(review, &[VERIFIED]);
    assert!(stack.model.exchanges().is_empty());
}
