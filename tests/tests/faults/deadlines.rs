//! Time running out, workers that crash, and pages that change meanwhile.

use std::time::Duration;

use reqreview_pipeline::{Ending, MAX_RECEIVES};
use reqreview_tests::fakes::server::{Fault, Pause};
use reqreview_tests::fakes::slack::DM;

use crate::posts::{VERIFIED, assert_says};
use crate::world::{Mishap, PAGE, Step, TEXT, World};

// The world itself fails any test in which a receive outruns its deadline.

#[tokio::test(start_paused = true)]
async fn a_model_that_never_answers_ends_in_the_rules_findings_within_a_short_deadline() {
    let mut world = World::start().await;
    world.function_time = Duration::from_secs(10);
    let page = world.atlassian.add_page(PAGE);
    world.fail_always(|step| step.asks_model(), Mishap::Timeout);
    world.press_and_drain(&page).await;
    assert_eq!(world.endings(), [Ending::Retry, Ending::Retry, Ending::Reviewed]);
    assert_says(&world.only_text(&page), &["rules only", "in time"]);
    assert!(world.network.calls_to("model").len() <= 18);
}

#[tokio::test(start_paused = true)]
async fn a_model_that_hangs_for_minutes_is_not_waited_for_again() {
    let world = World::start().await;
    let page = world.atlassian.add_page(PAGE);
    world.fail_always(|step| step.asks_model(), Mishap::Timeout);
    world.press_and_drain(&page).await;
    assert_eq!(world.endings(), [Ending::Reviewed]);
    assert_says(&world.only_text(&page), &["rules only"]);
}

#[tokio::test(start_paused = true)]
async fn a_post_that_hangs_leaves_time_to_queue_its_delivery() {
    let mut world = World::start().await;
    world.function_time = Duration::from_secs(10);
    let page = world.atlassian.add_page(PAGE);
    world.fail_always(|step| step.posts_on_page(), Mishap::Timeout);
    world.press(&page).await;
    assert_eq!(world.receive_one().await.unwrap().report.deferred, 1);
    world.heal();
    world.drain().await;
    assert_says(&world.only_text(&page), &[VERIFIED]);
    assert_eq!(world.model_reviews(), 1);
}

#[tokio::test(start_paused = true)]
async fn when_everything_hangs_each_receive_still_ends_in_time() {
    let mut world = World::start().await;
    world.function_time = Duration::from_secs(10);
    world.linked_page("PAY-7", PAGE);
    world.fail_always(|step| matches!(step, Step::Http(_)), Mishap::Timeout);
    world.press_and_drain("PAY-7").await;
    assert_eq!(world.handled().len(), MAX_RECEIVES as usize);
    assert_eq!(world.queue.take_dead_letters().len(), 1);
}

#[tokio::test(start_paused = true)]
async fn a_job_that_crashes_the_worker_is_reported_at_every_destination() {
    let world = World::start().await;
    let page = world.linked_page("PAY-7", PAGE);
    let said = world.slack.say(DM, TEXT);
    world.fail_always(|step| step.asks_model(), Mishap::CrashBefore);
    world.press("PAY-7").await;
    world.mention(&said).await;
    world.drain().await;

    let replies = world.replies(&said);
    assert_eq!(replies.len(), 2, "{replies:#?}");
    for text in [&world.only_text(&page), &world.only_text("PAY-7"), &replies[1]] {
        assert_says(text, &["failed several times"]);
    }
    assert_eq!(world.handled().last().unwrap().report.receive, MAX_RECEIVES - 1);
    assert!(world.queue.take_dead_letters().is_empty());
}

#[tokio::test(start_paused = true)]
async fn a_page_that_changes_during_its_review_is_told_which_version_was_reviewed() {
    let world = World::start().await;
    let page = world.linked_page("PAY-7", PAGE);
    let drafting = Pause::default();
    world.network.fail_once("POST", "/chat/completions", Fault::PauseBefore(drafting.clone()));
    let edit = async {
        drafting.reached().await;
        world.atlassian.edit_page(&page, "<p>Invoices shall be sent promptly.</p>");
        drafting.release();
    };
    tokio::join!(world.press_and_drain("PAY-7"), edit);
    for place in [&page, "PAY-7"] {
        assert_says(&world.only_text(place), &[TEXT, "version 1 was reviewed", "now at version 2"]);
    }
    world.press_and_drain(&page).await;
    assert_says(&world.texts(&page)[1], &["Invoices"]);
}
