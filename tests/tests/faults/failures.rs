//! Failures that pass, failures that someone must fix, and jobs that cannot be read.

use std::time::Duration;

use reqreview_pipeline::{Ending, Outcome};
use reqreview_tests::fakes::model::{Failure, Reply};
use reqreview_tests::fakes::reviewer::{Grading, Reviewer};
use reqreview_tests::fakes::server::{Answer, Fault};
use reqreview_tests::fakes::slack::{BOT, CHANNEL, DM};
use serde_json::Value;

use crate::posts::{VERIFIED, assert_one_split_review, assert_says, wordings};
use crate::world::{Mishap, PAGE, Step, TEXT, World, faulty_sentences, paragraphs, reviewer};

fn retry_in(seconds: u64) -> Outcome {
    Outcome::Retry(Duration::from_secs(seconds))
}

#[tokio::test(start_paused = true)]
async fn a_grader_that_is_never_satisfied_or_fails_gives_an_unverified_review() {
    let world = World::start().await;
    let (stubborn, broken) = (world.atlassian.add_page(PAGE), world.atlassian.add_page(PAGE));
    world.model.set_reviewer(Reviewer { grading: Grading::NeverPasses, ..reviewer() });
    world.press_and_drain(&stubborn).await;
    assert_says(&world.only_text(&stubborn), &["unverified", "not met (depth)"]);

    world.model.set_reviewer(reviewer());
    world.fail_always(|step| step.asks_grader(), Mishap::Error);
    world.press_and_drain(&broken).await;
    assert_says(&world.only_text(&broken), &["unverified", "503"]);
}

#[tokio::test(start_paused = true)]
async fn a_model_out_of_credit_is_not_retried_and_the_comment_says_who_must_act() {
    let world = World::start().await;
    let page = world.atlassian.add_page(PAGE);
    world.model.always(Reply::Fail(Failure::OutOfCredit));
    world.press_and_drain(&page).await;
    assert_says(&world.only_text(&page), &["rules only", "credit", "must", "promptly"]);
    assert_eq!(world.endings(), [Ending::Reviewed]);
}

#[tokio::test(start_paused = true)]
async fn a_model_that_stays_down_is_retried_in_seconds_and_then_the_rules_stand_in() {
    let world = World::start().await;
    let page = world.atlassian.add_page(PAGE);
    world.fail_always(|step| step.asks_model(), Mishap::Error);
    world.press_and_drain(&page).await;
    let outcomes: Vec<Outcome> = world.handled().iter().map(|it| it.outcome).collect();
    assert_eq!(outcomes, [retry_in(5), retry_in(10), Outcome::Done]);
    assert_says(&world.only_text(&page), &["rules only", "could not be used", "503"]);
}

#[tokio::test(start_paused = true)]
async fn a_refused_model_key_asks_for_a_fresh_secret() {
    let world = World::start().await;
    let page = world.atlassian.add_page(PAGE);
    world.model.rotate_key("sk-another");
    world.press(&page).await;
    assert!(world.receive_one().await.unwrap().credential_refused);
    assert_says(&world.only_text(&page), &["rules only", "OPENAI_API_KEY"]);
}

#[tokio::test(start_paused = true)]
async fn a_bad_setting_is_named_to_whoever_asked() {
    let world = World::with(&[("REVIEW_MODEL", "gpt"), ("ATLASSIAN_CLOUD_ID", "")]).await;
    let said = world.slack.say(DM, TEXT);
    world.mention(&said).await;
    world.drain().await;
    assert_says(&world.replies(&said)[1], &["rules only", "openai:"]);
}

#[tokio::test(start_paused = true)]
async fn retry_after_is_honoured_by_a_job_and_by_its_delivery() {
    let world = World::start().await;
    let page = world.atlassian.add_page(PAGE);
    world.press(&page).await;
    world.fail_always(|step| step.is("GET", "/footer-comments"), Mishap::Throttled(90));
    assert_eq!(world.receive_one().await.unwrap().outcome, retry_in(90));

    world.fail_always(|step| step.posts_on_page(), Mishap::Throttled(600));
    assert_eq!(world.receive_one().await.unwrap().report.deferred, 1);
    world.heal();
    let Outcome::Retry(wait) = world.receive_one().await.unwrap().outcome else { panic!("posted") };
    assert!(wait > Duration::from_secs(500) && world.texts(&page).is_empty());
    world.drain().await;
    assert_says(&world.only_text(&page), &[VERIFIED]);
}

#[tokio::test(start_paused = true)]
async fn when_confluence_fails_after_jira_only_its_post_is_retried_with_the_same_review() {
    let world = World::start().await;
    let page = world.linked_page("PAY-7", PAGE);
    world.fail_always(|step| step.posts_on_page(), Mishap::Error);
    world.press("PAY-7").await;
    for _ in ["the ticket's job", "the page's", "the delivery"] {
        world.receive_one().await;
    }
    world.heal();
    world.network.take_calls();
    world.drain().await;

    assert_eq!(
        world.endings(),
        [Ending::HandedOn, Ending::Reviewed, Ending::Retry, Ending::Delivered]
    );
    assert_eq!(wordings(&world.only_text(&page)), wordings(&world.only_text("PAY-7")));
    assert!(world.network.calls().iter().all(|call| call.path.starts_with("/wiki/")));
}

#[tokio::test(start_paused = true)]
async fn a_delivery_yields_to_a_newer_review() {
    let world = World::start().await;
    let page = world.atlassian.add_page(PAGE);
    world.press_and_drain(&page).await;
    world.atlassian.edit_page(&page, "<p>Invoices shall be sent promptly.</p>");
    world.fail_nth(1, |step| step.posts_on_page(), Mishap::Throttled(30));
    world.press(&page).await;
    world.press(&page).await;
    world.receive_one().await;
    world.atlassian.edit_page(&page, PAGE);
    world.drain().await;
    assert_says(&world.only_text(&page), &[TEXT]);
    assert_eq!(world.endings().last(), Some(&Ending::Superseded));
}

#[tokio::test(start_paused = true)]
async fn a_delivery_checks_again_who_may_read_the_page() {
    let world = World::start().await;
    let page = world.linked_page("PAY-7", PAGE);
    world.fail_nth(1, |step| step.posts_on_ticket(), Mishap::Throttled(30));
    world.press("PAY-7").await;
    world.receive_one().await;
    world.receive_one().await;
    world.atlassian.change_page(&page, |page| page.restricted_to = Some("user"));
    world.drain().await;
    assert_says(&world.only_text("PAY-7"), &["Only counts"]);
}

#[tokio::test(start_paused = true)]
async fn a_post_that_was_stored_before_the_connection_dropped_is_not_repeated() {
    let world = World::start().await;
    let (empty, page) = (world.linked_page("PAY-1", ""), world.linked_page("PAY-2", PAGE));
    let said = world.slack.say(DM, TEXT);
    world.fail_always(
        |step| step.posts_on_page() || step.posts_on_ticket() || step.is("POST", "postMessage"),
        Mishap::StoredThenHungUp,
    );
    world.press("PAY-1").await;
    world.force("PAY-2").await;
    world.mention(&said).await;
    world.drain().await;

    for (place, phrase) in
        [(&*empty, "is empty"), ("PAY-1", "is empty"), (&page, VERIFIED), ("PAY-2", VERIFIED)]
    {
        assert_says(&world.only_text(place), &[phrase]);
    }
    assert_eq!(world.replies(&said).len(), 2);
    // Its state was kept all the same.
    world.press_and_drain(&page).await;
    assert_eq!(world.model_reviews(), 2);
}

#[tokio::test(start_paused = true)]
async fn a_page_that_cannot_be_read_is_told_why_after_three_attempts() {
    let world = World::start().await;
    let page = world.atlassian.add_page(PAGE);
    world.network.fail_always("GET", &format!("/pages/{page}"), Fault::status(502));
    world.press_and_drain(&page).await;
    assert_eq!(world.endings(), [Ending::Retry, Ending::Retry, Ending::Notice]);
    assert_says(&world.only_text(&page), &["Confluence is failing (HTTP 502)", "Ask again"]);
}

#[tokio::test(start_paused = true)]
async fn a_page_that_takes_no_comments_is_explained_on_the_ticket_and_not_retried() {
    let world = World::start().await;
    let page = world.linked_page("PAY-7", PAGE);
    world.atlassian.change_page(&page, |page| page.may_comment = false);
    world.press_and_drain("PAY-7").await;
    assert_says(&world.only_text("PAY-7"), &[TEXT, "could not be posted", "administrator must"]);
    assert_eq!(world.endings(), [Ending::HandedOn, Ending::Reviewed]);
    assert_eq!(world.handled()[1].report.undelivered, 1);
}

#[tokio::test(start_paused = true)]
async fn with_no_destination_the_review_waits_as_a_dead_letter_and_can_be_redriven() {
    let world = World::start().await;
    let page = world.atlassian.add_page(PAGE);
    world.atlassian.change_page(&page, |page| page.may_comment = false);
    world.press_and_drain(&page).await;
    let [dead_letter] = &world.queue.take_dead_letters()[..] else { panic!("not one dead letter") };

    world.atlassian.change_page(&page, |page| page.may_comment = true);
    world.resend(dead_letter.clone()).await;
    world.drain().await;
    assert_says(&world.only_text(&page), &[VERIFIED]);
    assert_eq!(world.model_reviews(), 1);
}

#[tokio::test(start_paused = true)]
async fn a_refused_token_or_channel_ends_as_a_dead_letter() {
    let world = World::start().await;
    let page = world.linked_page("PAY-7", PAGE);
    let said = world.slack.say(CHANNEL, format!("{BOT} {TEXT}"));
    world.atlassian.expire_token();
    world.slack.revoke_token();
    world.press(&page).await;
    world.press("PAY-7").await;
    world.mention(&said).await;
    world.drain().await;
    assert_eq!(world.queue.take_dead_letters().len(), 3);
    assert!(world.handled().iter().all(|handled| handled.credential_refused));
    assert!(world.network.calls_to("model").is_empty());
}

#[tokio::test(start_paused = true)]
async fn an_expired_atlassian_token_is_reported_in_the_thread_that_asked() {
    let world = World::start().await;
    let page = world.atlassian.add_page(PAGE);
    let said = world.slack.say(DM, format!("<{}>", world.atlassian.page_url(&page)));
    world.atlassian.expire_token();
    world.mention(&said).await;
    world.drain().await;
    assert_says(&world.replies(&said)[1], &["expired", "ATLASSIAN_API_TOKEN"]);
    assert!(world.queue.take_dead_letters().is_empty());
}

#[tokio::test(start_paused = true)]
async fn a_post_refused_as_too_long_is_split_smaller() {
    let world = World::start().await;
    world.atlassian.add_ticket("PAY-7", "Refunds", &faulty_sentences(12).join("\n"));
    world.network.on_call(|call| {
        let posted: Value = serde_json::from_slice(&call.body).ok()?;
        let is_too_long =
            Step::Http(call).posts_on_ticket() && posted["body"].to_string().len() > 16_000;
        is_too_long.then(|| Fault::Answer(Answer::new(400).body("CONTENT_LIMIT_EXCEEDED")))
    });
    world.press_and_drain("PAY-7").await;
    assert_one_split_review(&world.texts("PAY-7"), 12);
    assert!(world.network.calls().iter().any(|call| matches!(call.answered, Some((_, 400)))));
}

#[tokio::test(start_paused = true)]
async fn a_review_that_stays_cut_off_gives_way_to_a_notice() {
    let world = World::start().await;
    let page = world.atlassian.add_page(&paragraphs(&faulty_sentences(50)));
    world.fail_always(
        |step| matches!(step, Step::Http(call) if step.posts_on_page() && call.text().contains("part 2 of")),
        Mishap::CrashBefore,
    );
    world.press_and_drain(&page).await;
    assert_says(&world.only_text(&page), &["failed several times"]);
}

#[tokio::test(start_paused = true)]
async fn a_thread_that_cannot_be_read_is_answered_from_the_mention() {
    let world = World::start().await;
    let said = world.slack.reply(&world.slack.say(CHANNEL, "Hello"), format!("{BOT} {TEXT}"));
    world.fail_always(|step| step.is("POST", "conversations.replies"), Mishap::Error);
    let job = world.mention(&said).await;
    world.drain().await;
    assert_says(&world.replies(&said)[1], &[VERIFIED, "thread could not be read"]);

    // Slack's retry may be a repeat, so it waits until the thread can be read.
    world.redeliver(&job).await;
    assert_eq!(world.receive_one().await.unwrap().outcome, retry_in(5));
    world.heal();
    world.drain().await;
    assert_eq!(world.replies(&said).len(), 2);
}

#[tokio::test(start_paused = true)]
async fn the_kill_switch_answers_queued_jobs_with_a_notice() {
    let world = World::with(&[("REVIEWS_ENABLED", "false")]).await;
    let page = world.linked_page("PAY-7", PAGE);
    let said = world.slack.say(DM, TEXT);
    let job = world.press(&page).await;
    world.redeliver(&job).await;
    world.press("PAY-7").await;
    world.mention(&said).await;
    world.drain().await;
    for text in [world.only_text(&page), world.only_text("PAY-7"), world.replies(&said).concat()] {
        assert_says(&text, &["are paused"]);
    }
    assert!(world.network.calls_to("model").is_empty());
}

#[tokio::test(start_paused = true)]
async fn a_job_leaves_one_line_with_its_metrics_and_no_text() {
    let world = World::start().await;
    let page = world.atlassian.add_page(PAGE);
    let job = world.press(&page).await;
    let line = world.receive_one().await.unwrap().report.with_metrics("worker").to_string();
    assert!(!line.contains("Refund") && !line.contains('\n'), "{line}");
    assert_says(&world.only_text(&page), &[&job.id]);

    let line: Value = serde_json::from_str(&line).unwrap();
    assert_eq!((&line["job"], &line["status"]), (&job.id.into(), &"verified".into()));
    assert_eq!(
        (&line["Reviews"], &line["Verified"], &line["Unverified"]),
        (&1.into(), &1.into(), &0.into())
    );
    assert_eq!(line["OutputTokens"], world.model.totals().output_tokens);
    let declared = line["_aws"]["CloudWatchMetrics"][0]["Metrics"].as_array().unwrap();
    assert_eq!(declared.len(), reqreview_pipeline::metrics::ALL.len());
    assert!(declared.iter().all(|metric| line[metric["Name"].as_str().unwrap()].is_u64()));
}
