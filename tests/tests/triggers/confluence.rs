use reqreview_tests::fakes::atlassian::{Page, Person, Token};

use crate::team::*;

#[tokio::test]
async fn a_blog_post_is_reviewed() {
    let team = Team::start().await;
    let blog_post = team.atlassian.add(Page { kind: "blogpost", ..Page::new(&storage("blog")) });
    let ticket = team.ticket_for(&blog_post);
    team.review(&blog_post).await;
    team.review(&ticket).await;
    assert_reviews(&team.only_post(&blog_post).text(), "blog");
    assert_reviews(&team.only_post(&ticket).text(), "blog");
}

#[tokio::test]
async fn an_empty_draft_trashed_or_missing_page_is_said_to_be_so() {
    let team = Team::start().await;
    let with_status = |status| team.atlassian.add(Page { status, ..Page::new(&storage("hidden")) });
    let template = "<p><ac:placeholder>List the goals here.</ac:placeholder></p>";
    let (empty, draft) = (team.atlassian.add_page(template), with_status("draft"));
    for (page, word) in [(&empty, "empty"), (&draft, "draft")] {
        team.review(page).await;
        assert_says(&team.only_post(page).text(), &[word]);
    }
    let gone = [
        (with_status("trashed"), "trash"),
        (with_status("archived"), "archived"),
        ("404".into(), "does not exist"),
    ];
    for (page, word) in [(empty, "empty"), (draft, "draft")].into_iter().chain(gone) {
        let ticket = team.ticket_for(&page);
        team.review(&ticket).await;
        assert_says(&team.only_post(&ticket).text(), &[word]);
        assert_omits(&team.only_post(&ticket).everything(), &["hidden orders", "Refund policy"]);
    }
    assert_eq!(team.prompts(), "");
}

#[tokio::test]
async fn each_kind_of_token_reviews_and_knows_its_own_posts() {
    for token in [Token::Classic, Token::Scoped, Token::ServiceAccount] {
        let team = Team::with_token(token).await;
        let page = team.atlassian.add_page(&storage("gift"));
        let ticket = team.ticket_for(&page);
        team.atlassian.site().page_size = 2;
        for place in [&page, &ticket].repeat(3) {
            team.atlassian.say(place, Person::TOKEN_OWNER, "A comment of my own.");
        }
        team.review(&ticket).await;
        team.review(&ticket).await;
        for place in [&page, &ticket] {
            assert_reviews(&team.only_post(place).text(), "gift");
            assert_says(&team.only_post(place).text().to_lowercase(), &["checked again"]);
        }
        assert_says(&team.only_post(&ticket).everything(), &[&team.atlassian.page_url(&page)]);
    }
}

#[tokio::test]
async fn a_persons_copy_of_our_comment_is_not_ours() {
    let team = Team::start().await;
    let page = team.atlassian.add_page(&storage("gift"));
    team.review(&page).await;
    let ours = team.only_post(&page);
    let copy = team.atlassian.say_formatted(&page, Person::AUTHOR, ours.body);
    team.atlassian.delete_comment(&ours.id);
    team.review(&page).await;
    assert_reviews(&team.only_post(&page).text(), "gift");
    assert_eq!(team.atlassian.site().comments[&copy].version, 1);
}

#[tokio::test]
async fn a_missing_scope_is_named_where_a_comment_can_still_go() {
    let team = Team::with_token(Token::Scoped).await;
    team.atlassian.site().missing_scopes = vec!["read:page:confluence"];
    let ticket = team.ticket_for(&team.atlassian.add_page(&storage("gift")));
    team.press_ticket(&ticket).await;
    team.drain().await;
    assert_says(&team.only_post(&ticket).text(), &["read:page:confluence", "ATLASSIAN_API_TOKEN"]);
}
