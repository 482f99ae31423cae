//! What version 1 left in the queue and in comments must keep working.

use std::collections::BTreeMap;

use reqreview_pipeline::{Ending, Outcome};
use reqreview_tests::fakes::atlassian::{Page, Person};
use reqreview_tests::fakes::slack::DM;
use reqreview_triggers::QueueMessage;
use serde_json::{Value, json};

use crate::posts::{VERIFIED, assert_says};
use crate::world::{PAGE, TEXT, World};

const PAGE_ID: &str = "123";

async fn world() -> World {
    let world = World::start().await;
    world.atlassian.site().pages.insert(PAGE_ID.into(), Page::new(PAGE));
    world.link_ticket("PAY-7", PAGE_ID);
    world
}

async fn send(world: &World, body: &str) {
    let (group, deduplication_id) = ("page:123".into(), String::new());
    world.resend(QueueMessage { group, deduplication_id, body: body.into() }).await;
}

#[tokio::test(start_paused = true)]
async fn version_1_jobs_from_ingress_are_answered() {
    let world = world().await;
    let said = world.slack.say(DM, json!({ "ts": "1798900000.000100", "text": TEXT }));
    for job in include_str!("fixtures/jobs-v1.jsonl").lines() {
        send(&world, job).await;
    }
    world.drain().await;
    for text in [world.only_text(PAGE_ID), world.only_text("PAY-7"), world.replies(&said).concat()]
    {
        assert_says(&text, &[VERIFIED]);
    }
}

#[tokio::test(start_paused = true)]
async fn a_version_1_hop_is_answered_at_each_of_its_places() {
    let world = world().await;
    let said = world.slack.say(DM, json!({ "ts": "1798900000.000100", "text": "PAY-7" }));
    send(&world, include_str!("fixtures/hop-v1.json")).await;
    world.drain().await;
    assert_says(&world.only_text(PAGE_ID), &[TEXT]);
    assert_says(&world.only_text("PAY-7"), &[TEXT, "not reviewed: Confluence page 456"]);
    assert_says(&world.replies(&said).concat(), &["Only counts"]);
}

#[tokio::test(start_paused = true)]
async fn a_version_1_delivery_is_posted() {
    let world = world().await;
    send(&world, include_str!("fixtures/delivery-v1.json")).await;
    world.drain().await;
    assert_says(&world.only_text(PAGE_ID), &[VERIFIED, TEXT]);
    assert!(world.network.calls_to("model").is_empty());
}

#[tokio::test(start_paused = true)]
async fn a_version_1_comment_and_its_state_are_built_upon() {
    let world = world().await;
    let stored: Value = serde_json::from_str(include_str!("fixtures/comment-v1.json")).unwrap();
    world.atlassian.add_ticket("PAY-8", "Refunds", "Refunds shall be paid within 2 days.");
    let id = world.atlassian.say("PAY-8", Person::TOKEN_OWNER, "An earlier review");
    let properties: BTreeMap<String, Value> = serde_json::from_value(stored).unwrap();
    world.atlassian.change_comment(&id, |comment| comment.properties = properties);
    world.press_and_drain("PAY-8").await;
    assert_says(&world.only_text("PAY-8"), &["1 fixed"]);
}

#[tokio::test(start_paused = true)]
async fn an_unreadable_or_newer_job_fails_alone_and_is_not_quoted() {
    let world = world().await;
    let newer = include_str!("fixtures/hop-v1.json").replace("\"version\": 1", "\"version\": 2");
    for body in ["Secret plan", r#"{"version":1,"id":"a","accepted_at":"Secret plan"}"#, &newer] {
        send(&world, body).await;
    }
    world.press_and_drain(PAGE_ID).await;

    assert_eq!(
        world.endings(),
        [Ending::Unreadable, Ending::Unreadable, Ending::Unreadable, Ending::Reviewed]
    );
    let handled = world.handled();
    assert_eq!(handled[0].outcome, Outcome::Unreadable);
    assert!(handled.iter().all(|handled| !format!("{:?}", handled.report).contains("Secret")));
    assert_says(handled[2].report.failure.as_ref().unwrap(), &["has version 2", "only version 1"]);
}
