//! Dismissals across reviews that did not go well, and on crowded pages.

use reqreview_tests::fakes::atlassian::Person;
use reqreview_tests::fakes::model::{Failure, Reply};

use crate::posts::{assert_says, open_id};
use crate::world::{Mishap, PAGE, World, reviewer};

const READY: &str = "verified, ready";

fn dismiss_under(world: &World, page: &str, post: usize) -> String {
    let post = &world.atlassian.posts(page)[post];
    format!("dismiss {}: the SLA sets it", open_id(&post.text(), "“promptly”").unwrap())
}

#[tokio::test(start_paused = true)]
async fn a_dismissal_typed_under_an_unverified_review_or_a_fallback_holds() {
    for (status, is_model_down) in [("unverified", false), ("rules only", true)] {
        let world = World::start().await;
        let page = world.atlassian.add_page(PAGE);
        world.press_and_drain(&page).await;
        world.atlassian.edit_page(&page, "<p>All refunds shall be paid promptly.</p>");
        world.fail_always(|step| step.asks_grader(), Mishap::Error);
        if is_model_down {
            world.model.always(Reply::Fail(Failure::OutOfCredit));
        }
        world.press_and_drain(&page).await;
        let post = &world.atlassian.posts(&page)[1];
        assert_says(&post.text(), &[status]);
        world.atlassian.say(&post.id, Person::AUTHOR, &dismiss_under(&world, &page, 1));

        world.heal();
        world.model.set_reviewer(reviewer());
        world.press_and_drain(&page).await;
        assert_says(&world.texts(&page)[2], &[READY, "0 fixed, 0 still open, 0 new, 1 dismissed"]);
    }
}

#[tokio::test(start_paused = true)]
async fn a_dismissal_counts_however_old_its_post_and_however_deep_its_reply() {
    let world = World::start().await;
    let page = world.atlassian.add_page(PAGE);
    world.press_and_drain(&page).await;
    let first = world.atlassian.posts(&page).remove(0);
    let discussion = (0..6).fold(first.id, |above, _| {
        world.atlassian.say(&above, Person::AUTHOR, "Does the SLA cover this?")
    });
    world.atlassian.say(&discussion, Person::AUTHOR, &dismiss_under(&world, &page, 0));
    for number in 0..200 {
        let review = format!("A review\nreqreview/1 r{number} final here hash e{number} 1 l 1/1");
        world.atlassian.say(&page, Person::TOKEN_OWNER, &review);
    }
    world.press_and_drain(&page).await;
    assert_says(&world.texts(&page)[1], &[READY, "1 dismissed"]);
}

#[tokio::test(start_paused = true)]
async fn too_many_replies_get_a_notice_and_no_review_without_their_commands() {
    let world = World::start().await;
    let page = world.atlassian.add_page(PAGE);
    world.press_and_drain(&page).await;
    let post = world.atlassian.posts(&page).remove(0);
    for _ in 0..5_000 {
        world.atlassian.say(&post.id, Person::AUTHOR, "Agreed.");
    }
    world.press_and_drain(&page).await;
    assert_says(&world.texts(&page)[1], &["No review was posted", "limit of 5000"]);
}

#[tokio::test(start_paused = true)]
async fn mending_a_typo_in_a_dismissal_does_not_undo_a_later_reopening() {
    for is_nested in [false, true] {
        let world = World::start().await;
        let page = world.atlassian.add_page(PAGE);
        world.press_and_drain(&page).await;
        let post = world.atlassian.posts(&page).remove(0).id;
        let command = dismiss_under(&world, &page, 0);
        let dismissal = world.atlassian.say(&post, Person::AUTHOR, &command);
        let above = if is_nested { &dismissal } else { &post };
        world.atlassian.say(above, Person::AUTHOR, &command.replace("dismiss", "reopen"));
        world.atlassian.change_comment(&dismissal, |reply| (reply.version, reply.minute) = (2, 5));
        world.press_and_drain(&page).await;
        assert_says(&world.texts(&page)[0], &["not ready", "checked again"]);
    }
}

#[tokio::test(start_paused = true)]
async fn a_dismissal_in_a_restricted_comment_counts_and_keeps_its_words_there() {
    let world = World::start().await;
    world.atlassian.add_ticket("PAY-7", "Refunds", "Refunds shall be paid promptly.");
    world.press_and_drain("PAY-7").await;
    let text = dismiss_under(&world, "PAY-7", 0) + "\ndismiss giraffe: ask legal";
    let comment = world.atlassian.say("PAY-7", Person::AUTHOR, &text);
    world.atlassian.change_comment(&comment, |it| it.role = Some("Administrators"));
    world.press_and_drain("PAY-7").await;
    let review = world.atlassian.posts("PAY-7").remove(0);
    assert_says(&review.text(), &[READY, "the reason is in a restricted comment"]);
    assert!(!["SLA", "giraffe"].iter().any(|word| review.text().contains(word)));
}
