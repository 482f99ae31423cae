//! Redeliveries, retries, double clicks and presses on unchanged text.

use reqreview_pipeline::Ending;
use reqreview_tests::fakes::atlassian::Person;
use reqreview_tests::fakes::model::{Failure, Reply};
use reqreview_tests::fakes::reviewer::{Grading, Reviewer};
use reqreview_tests::fakes::server::round_trips;
use reqreview_tests::fakes::slack::{BOT, CHANNEL, DM};

use crate::posts::{CHECKED_AGAIN, VERIFIED, assert_one_split_review, assert_says, wordings};
use crate::world::{
    LONG_PAGE_FINDINGS, Mishap, PAGE, Step, TEXT, World, faulty_sentences, long_page, reviewer,
};

fn lose_state(world: &World, place: &str) {
    for post in world.atlassian.posts(place) {
        world.atlassian.change_comment(&post.id, |comment| {
            comment.properties.retain(|key, _| !key.contains("state"));
        });
    }
}

#[tokio::test(start_paused = true)]
async fn a_redelivery_changes_nothing_even_after_an_edit() {
    let world = World::start().await;
    let page = world.atlassian.add_page(PAGE);
    let job = world.force(&page).await;
    world.drain().await;
    let review = world.only_text(&page);

    world.atlassian.edit_page(&page, "<p>Invoices shall be sent promptly.</p>");
    world.redeliver(&job).await;
    world.drain().await;
    assert_eq!(world.only_text(&page), review);
    assert_eq!(world.endings(), [Ending::Reviewed, Ending::AlreadyAnswered]);
}

#[tokio::test(start_paused = true)]
async fn a_double_click_costs_one_review_and_marks_it_checked_again() {
    let world = World::start().await;
    let page = world.atlassian.add_page(PAGE);
    world.press(&page).await;
    world.press(&page).await;
    world.drain().await;
    assert_says(&world.only_text(&page), &[VERIFIED, CHECKED_AGAIN, " UTC"]);
    assert_eq!(world.model_reviews(), 1);
}

#[tokio::test(start_paused = true)]
async fn ten_tickets_that_link_one_page_cost_one_review() {
    let world = World::start().await;
    let page = world.atlassian.add_page(PAGE);
    let keys: Vec<String> = (1..=10).map(|number| format!("PAY-{number}")).collect();
    for key in &keys {
        world.link_ticket(key, &page);
        world.press(key).await;
    }
    world.drain_with(4).await;
    assert_eq!(world.model_reviews(), 1);
    for key in &keys {
        let text = world.only_text(key);
        assert_says(&text, &[VERIFIED, TEXT]);
        assert!(!text.contains(CHECKED_AGAIN));
        assert_eq!(wordings(&text), wordings(&world.only_text(&page)));
    }

    world.press_and_drain("PAY-1").await;
    assert_says(&world.only_text("PAY-1"), &[CHECKED_AGAIN]);
}

#[tokio::test(start_paused = true)]
async fn a_slack_event_delivered_three_times_gets_one_review() {
    let world = World::start().await;
    let said = world.slack.say(CHANNEL, format!("{BOT} {TEXT}"));
    let job = world.mention(&said).await;
    world.mention(&said).await;
    world.drain().await;
    world.redeliver(&job).await;
    world.drain().await;
    let replies = world.replies(&said);
    assert_eq!((replies.len(), world.slack.uploads(&said).len()), (2, 1), "{replies:#?}");
    assert_says(&replies[0], &["Reviewing your message"]);
    assert_says(&replies[1], &[VERIFIED]);
    assert_eq!(world.model_reviews(), 1);
}

#[tokio::test(start_paused = true)]
async fn a_second_mention_is_reviewed_only_when_there_is_something_new() {
    let world = World::start().await;
    let parent = world.slack.say(CHANNEL, TEXT);
    let mention = async || {
        world.mention(&world.slack.reply(&parent, BOT)).await;
        world.drain().await;
        (world.replies(&parent).pop().unwrap(), world.model_reviews())
    };
    mention().await;
    let (reply, reviews) = mention().await;
    assert_says(&reply, &["unchanged"]);
    assert_eq!(reviews, 1);

    world.slack.reply(&parent, "Finance says that this means two days.");
    let (reply, reviews) = mention().await;
    assert_says(&reply, &[VERIFIED]);
    assert_eq!(reviews, 2);
}

#[tokio::test(start_paused = true)]
async fn a_link_under_any_title_shows_the_standing_review_of_its_page() {
    let world = World::start().await;
    let page = world.atlassian.add_page(PAGE);
    world.press_and_drain(&page).await;
    let link = format!("<{}|Refunds must be fast>", world.atlassian.page_url(&page));
    let said = world.slack.say(CHANNEL, format!("{BOT} can you review this spec? {link}"));
    world.mention(&said).await;
    world.drain().await;
    assert_says(&world.replies(&said)[1], &[VERIFIED, "Only counts"]);
    assert_eq!(world.model_reviews(), 1);
}

#[tokio::test(start_paused = true)]
async fn force_reviews_afresh_in_a_new_comment() {
    let world = World::start().await;
    let page = world.linked_page("PAY-7", PAGE);
    world.press_and_drain("PAY-7").await;
    world.force("PAY-7").await;
    world.drain().await;
    assert_eq!(world.model_reviews(), 2);
    assert_eq!((world.texts(&page).len(), world.texts("PAY-7").len()), (2, 2));
}

#[tokio::test(start_paused = true)]
async fn after_edits_a_b_a_the_newest_comment_describes_a() {
    let world = World::start().await;
    let page = world.atlassian.add_page(PAGE);
    for storage in [PAGE, "<p>Invoices shall be sent promptly.</p>", PAGE] {
        world.atlassian.edit_page(&page, storage);
        world.press_and_drain(&page).await;
    }
    let texts = world.texts(&page);
    assert_eq!(texts.len(), 3);
    assert_says(&texts[2], &[TEXT, "version 4"]);
}

#[tokio::test(start_paused = true)]
async fn after_links_a_b_a_the_tickets_newest_comment_describes_a() {
    let world = World::start().await;
    let a = world.atlassian.add_page(PAGE);
    let b = world.atlassian.add_page("<p>Invoices shall be sent promptly.</p>");
    for page in [&a, &b, &a] {
        world.link_ticket("PAY-7", page);
        world.press_and_drain("PAY-7").await;
    }
    assert_says(&world.texts("PAY-7")[2], &[TEXT]);
    assert_eq!(world.model_reviews(), 2);
}

#[tokio::test(start_paused = true)]
async fn a_notice_a_fallback_and_an_unverified_review_never_block_the_next_press() {
    let world = World::start().await;
    let page = world.atlassian.add_page(PAGE);
    world.fail_always(|step| step.asks_model(), Mishap::CrashBefore);
    world.press_and_drain(&page).await;
    world.heal();
    world.model.always(Reply::Fail(Failure::OutOfCredit));
    let fallback = world.press(&page).await;
    world.drain().await;
    world.model.set_reviewer(Reviewer { grading: Grading::NeverPasses, ..reviewer() });
    world.press_and_drain(&page).await;
    world.model.set_reviewer(reviewer());
    // A redelivery is not a press.
    world.redeliver(&fallback).await;
    world.press_and_drain(&page).await;

    let texts = world.texts(&page);
    let expected = ["failed several times", "rules only", "unverified", VERIFIED];
    assert_eq!(texts.len(), expected.len(), "{texts:#?}");
    texts.iter().zip(expected).for_each(|(text, phrase)| assert_says(text, &[phrase]));
}

#[tokio::test(start_paused = true)]
async fn the_rules_alone_are_not_repeated_either() {
    let world = World::with(&[("REVIEW_MODEL", "rules")]).await;
    world.atlassian.add_ticket("PAY-7", "Refunds", TEXT);
    world.press_and_drain("PAY-7").await;
    world.press_and_drain("PAY-7").await;
    assert_says(&world.only_text("PAY-7"), &["rules only", CHECKED_AGAIN]);
}

#[tokio::test(start_paused = true)]
async fn a_split_review_that_was_cut_off_is_completed_without_the_model() {
    let world = World::start().await;
    let page = world.atlassian.add_page(&long_page());
    world.fail_nth(2, |step| step.posts_on_page(), Mishap::CrashBefore);
    world.press(&page).await;
    assert!(world.receive_one().await.is_none());
    let first = world.only_text(&page);
    world.network.take_calls();

    world.drain().await;
    assert_one_split_review(&world.texts(&page), LONG_PAGE_FINDINGS);
    assert_eq!(world.texts(&page)[0], first);
    assert!(world.network.calls_to("model").is_empty());
}

#[tokio::test(start_paused = true)]
async fn a_cut_off_review_without_state_is_replaced_and_never_mixed() {
    let world = World::start().await;
    let said = world.slack.say(DM, faulty_sentences(20).join("\n"));
    world.fail_nth(3, |step| step.is("POST", "chat.postMessage"), Mishap::CrashBefore);
    world.mention(&said).await;
    assert!(world.receive_one().await.is_none());
    let abandoned = wordings(&world.replies(&said)[1]);

    world.drain().await;
    let replies = world.replies(&said);
    assert_one_split_review(&replies[1..], 20);
    assert!(wordings(&replies.concat()).is_disjoint(&abandoned));
}

#[tokio::test(start_paused = true)]
async fn a_later_press_takes_over_a_review_whose_delivery_waits_behind_it() {
    let world = World::start().await;
    let page = world.atlassian.add_page(&long_page());
    world.fail_nth(2, |step| step.posts_on_page(), Mishap::Throttled(30));
    world.press(&page).await;
    world.press(&page).await;
    world.receive_one().await;
    world.atlassian.edit_page(&page, PAGE);
    world.drain().await;
    assert_says(&world.only_text(&page), &[TEXT, "1 finding"]);
    assert_eq!(world.endings().last(), Some(&Ending::Superseded));
}

#[tokio::test(start_paused = true)]
async fn lost_state_costs_a_review_that_replaces_both_comments_in_place() {
    let world = World::start().await;
    let page = world.linked_page("PAY-7", PAGE);
    world.press_and_drain("PAY-7").await;
    let before = wordings(&world.only_text(&page));
    lose_state(&world, &page);

    world.press_and_drain("PAY-7").await;
    let after = wordings(&world.only_text(&page));
    assert!(after.is_disjoint(&before));
    assert_eq!(wordings(&world.only_text("PAY-7")), after);

    world.press_and_drain(&page).await;
    assert_eq!(world.model_reviews(), 2);
}

#[tokio::test(start_paused = true)]
async fn a_review_rewritten_shorter_leaves_none_of_its_old_parts() {
    let world = World::start().await;
    let page = world.atlassian.add_page(&long_page());
    world.press_and_drain(&page).await;
    lose_state(&world, &page);
    world.model.set_reviewer(Reviewer { faults: Some(Vec::new()), ..reviewer() });
    world.press_and_drain(&page).await;
    world.press_and_drain(&page).await;

    let texts = world.texts(&page);
    assert_says(&texts[0], &["No findings", CHECKED_AGAIN]);
    texts[1..].iter().for_each(|text| assert_says(text, &["no longer needed"]));
    assert_eq!(world.endings().last(), Some(&Ending::Unchanged));
}

#[tokio::test(start_paused = true)]
async fn a_copy_of_our_reference_by_someone_else_is_not_our_post() {
    let world = World::start().await;
    let page = world.atlassian.add_page(PAGE);
    let job = world.press(&page).await;
    world.atlassian.say(&page, Person::AUTHOR, &format!("Done.\nreqreview/1 {} notice", job.id));
    let quoted = format!("reqreview/1 {} notice\nWhat is this?", job.id);
    world.atlassian.say(&page, Person::TOKEN_OWNER, &quoted);
    world.drain().await;
    assert_says(&world.only_text(&page), &[VERIFIED]);
}

#[tokio::test(start_paused = true)]
async fn a_ticket_keeps_no_quote_once_its_page_is_restricted() {
    let world = World::start().await;
    let page = world.linked_page("PAY-7", &long_page());
    world.press_and_drain("PAY-7").await;
    world.atlassian.change_page(&page, |page| page.restricted_to = Some("group"));
    world.press_and_drain("PAY-7").await;

    assert_says(&world.texts("PAY-7")[0], &["Only counts", "restricted"]);
    for post in world.atlassian.posts("PAY-7") {
        let everything = post.everything();
        assert!(!everything.contains("Refund") && !everything.contains("\"data\""), "{everything}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_thousand_comments_cost_only_their_listing() {
    let world = World::start().await;
    let page = world.atlassian.add_page(PAGE);
    world.press_and_drain(&page).await;
    for _ in 1..1000 {
        world.atlassian.say(&page, Person::AUTHOR, "Agreed.");
    }
    world.network.take_calls();
    world.press_and_drain(&page).await;

    assert_says(&world.only_text(&page), &[CHECKED_AGAIN]);
    // The page and four pages of comments; the state and the replies; the edit.
    assert_eq!(world.network.calls().len(), 8);
}

#[tokio::test(start_paused = true)]
async fn independent_calls_are_made_together() {
    let world = World::start().await;
    let page = world.linked_page("PAY-7", PAGE);
    world.network.set_latency(std::time::Duration::from_millis(100));
    world.press_and_drain("PAY-7").await;
    assert_says(&world.only_text(&page), &[VERIFIED]);
    // The ticket; the page; draft; grade; the second look; both posts; the page's state.
    assert_eq!(round_trips(&world.network.calls()), 7);
    assert_eq!(
        world.network.calls().iter().filter(|it| Step::Http(it).is("GET", "/myself")).count(),
        1
    );
}

#[tokio::test(start_paused = true)]
async fn an_old_review_with_a_deleted_part_is_built_on_and_left_as_it_is() {
    let world = World::start().await;
    let page = world.atlassian.add_page(&long_page());
    let mut job = world.press(&page).await;
    world.drain().await;
    world.atlassian.delete_comment(&world.atlassian.posts(&page).last().unwrap().id);
    let earlier = world.texts(&page);

    world.atlassian.edit_page(&page, &(long_page() + "<p>Logs must be kept for 5 days.</p>"));
    (job.id, job.accepted_at) = ("2b".into(), job.accepted_at + 2 * 60 * 60 * 1_000);
    world.redeliver(&job).await;
    world.drain().await;
    let texts = world.texts(&page);
    assert_eq!(texts[..earlier.len()], earlier);
    assert_says(&texts[earlier.len()], &[&format!("{LONG_PAGE_FINDINGS} still open")]);
}
