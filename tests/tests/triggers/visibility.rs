//! Who may see what.

use reqreview_tests::fakes::atlassian::Page;
use reqreview_tests::fakes::server::Fault;
use reqreview_tests::fakes::slack::{BOT, CHANNEL, Said};
use reqreview_tests::harness::Options;

use crate::team::*;

/// From the title, the text, the finding and the summary.
const PRIVATE: &[&str] = &["Takeover", "zebra", "promptly", "describes a feature"];

fn secret_page() -> Page {
    Page { title: "Takeover plan".into(), ..Page::new(&storage("zebra")) }
}

/// Presses a ticket that links the page. The page gets the review, the ticket counts and a link.
async fn assert_withheld(team: &Team, page: Page, reason: &str) {
    let page = team.atlassian.add(page);
    let ticket = team.ticket_for(&page);
    team.press_ticket(&ticket).await;
    team.drain().await;
    assert_reviews(&team.only_post(&page).text(), "zebra");
    let post = team.only_post(&ticket);
    assert_says(&post.everything(), &[VERDICT, reason, &team.atlassian.page_url(&page)]);
    assert_omits(&post.everything(), PRIVATE);
    // Kept state is compressed, so no search of its text would find the page in it.
    assert_eq!(Vec::from_iter(post.properties.keys()), ["reqreview", "sd.public.comment"]);
}

#[tokio::test]
async fn a_restriction_on_the_page_or_above_it_keeps_its_text_off_the_ticket() {
    let team = Team::start().await;
    assert_withheld(&team, Page { restricted_to: Some("user"), ..secret_page() }, "restrict").await;

    let folder = Page { kind: "folder", restricted_to: Some("group"), ..Page::new("") };
    let parent = Page { parent: Some(team.atlassian.add(folder)), ..Page::new("") };
    let parent = Some(team.atlassian.add(parent));
    assert_withheld(&team, Page { parent, ..secret_page() }, "restrict").await;
}

#[tokio::test]
async fn a_space_is_quoted_only_when_it_is_listed() {
    for (listed, space) in [("PAY, OPS", "HR"), ("", "PAY"), ("*", "~ada")] {
        let team = Team::with(Options::default().set("QUOTABLE_SPACES", listed)).await;
        assert_withheld(&team, Page { space: space.into(), ..secret_page() }, "QUOTABLE_SPACES")
            .await;
        if !listed.is_empty() {
            let ticket =
                team.ticket_for(&team.atlassian.add(Page { space: "OPS".into(), ..secret_page() }));
            team.review(&ticket).await;
            assert_reviews(&team.only_post(&ticket).text(), "zebra");
        }
    }
}

#[tokio::test]
async fn a_failed_check_counts_as_a_restriction() {
    let team = Team::start().await;
    for (path, status) in [("/byOperation/read", 500), ("/ancestors", 404), ("/spaces/1", 403)] {
        team.network.clear_faults();
        team.network.fail_always("GET", path, Fault::status(status));
        assert_withheld(&team, secret_page(), "could not").await;
    }
}

#[tokio::test]
async fn a_page_restricted_since_its_review_is_not_quoted_on_the_next_ticket() {
    let team = Team::start().await;
    let page = team.atlassian.add(secret_page());
    team.review(&team.ticket_for(&page)).await;
    team.atlassian.change_page(&page, |page| page.restricted_to = Some("user"));
    team.atlassian.add_ticket("PAY-2", "Refunds", "");
    team.atlassian.link("PAY-2", &page);
    team.review("PAY-2").await;
    assert_says(&team.only_post("PAY-2").text(), &[VERDICT]);
    assert_omits(&team.only_post("PAY-2").everything(), PRIVATE);
}

#[tokio::test]
async fn another_linked_page_is_not_given_away_by_its_title() {
    let team = Team::start().await;
    let ticket = team.ticket_for(&team.atlassian.add_page(&storage("gift")));
    let secret = team.atlassian.add(Page { restricted_to: Some("user"), ..secret_page() });
    let by_title = format!("{}/wiki/spaces/PAY/pages/{secret}/Takeover+plan", team.atlassian.url());
    team.atlassian.link_url(&ticket, &by_title, None);
    team.review(&ticket).await;
    assert_says(&team.only_post(&ticket).everything(), &[&team.atlassian.page_url(&secret)]);
    assert_omits(&team.only_post(&ticket).everything(), &["Takeover"]);
}

/// Asks in Slack for a review of what the URL names. The thread gets counts and a link.
async fn ask_by_link(team: &Team, url: &str) -> String {
    let said: Said = team.slack.say(CHANNEL, format!("{BOT} please review <{url}>"));
    let answers = team.ask(&said).await;
    assert_eq!(answers.len(), 2, "{answers:#?}");
    assert_says(&answers[1], &[VERDICT]);
    assert!(team.slack.uploads(&said).is_empty());
    let everything =
        team.slack.posts(&said).iter().map(|post| post.everything()).collect::<String>();
    assert_omits(&everything, PRIVATE);
    everything
}

#[tokio::test]
async fn a_slack_thread_gets_only_counts_and_a_link_for_a_page_or_a_ticket() {
    let team = Team::start().await;
    let site = team.atlassian.url();
    let page = team.atlassian.add(secret_page());
    let thread = ask_by_link(&team, &format!("{site}/wiki/display/PAY/Takeover+plan")).await;
    assert_says(&thread, &[&team.atlassian.page_url(&page)]);
    assert_reviews(&team.only_post(&page).text(), "zebra");

    team.atlassian.add_ticket("PAY-7", "Takeover", &requirement("zebra"));
    let thread = ask_by_link(&team, &format!("{site}/browse/PAY-7")).await;
    assert_says(&thread, &["/browse/PAY-7"]);
    assert_reviews(&team.only_post("PAY-7").text(), "zebra");

    let ticket = team.ticket_for(&page);
    ask_by_link(&team, &format!("{site}/browse/{ticket}")).await;
    assert_reviews(&team.only_post(&ticket).text(), "zebra");
    assert_reviews(&team.only_post(&page).text(), "zebra");
}
