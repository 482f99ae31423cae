//! Pages and tickets from the terminal.

use reqreview_tests::fakes::atlassian::FakeAtlassian;
use reqreview_tests::fakes::model::FakeModel;
use reqreview_tests::fakes::server::Network;

use crate::shell::{Shell, finding_on, findings};

const PAGE: &str = "<p>Refunds must be paid promptly.</p>";

async fn with_site() -> (Shell, FakeAtlassian) {
    let (mut shell, site) = (Shell::new(), FakeAtlassian::start(&Network::default()).await);
    shell.environment = site.settings();
    (shell, site)
}

#[tokio::test]
async fn a_page_is_posted_on_only_when_asked_and_only_once() {
    let (shell, site) = with_site().await;
    let page = site.add_page(PAGE);
    let url = site.page_url(&page);
    let review = shell.json(&url).await.review();
    assert_eq!(review["source"], url);
    finding_on(&review, "promptly");
    assert!(site.posts(&page).is_empty());

    for _ in 0..2 {
        let run = shell.json(&format!("{url} --post")).await;
        assert!(run.code == 0 && run.stderr.contains("Posted on"), "{run:?}");
        assert_eq!(run.review()["clauses"], review["clauses"]);
        assert_eq!(site.posts(&page).len(), 1);
    }
}

#[tokio::test]
async fn a_ticket_is_reviewed() {
    let (shell, site) = with_site().await;
    site.add_ticket("PAY-7", "Refunds", "Refunds must be paid promptly.");
    finding_on(&shell.json(&format!("{}/browse/PAY-7", site.url())).await.review(), "promptly");
    assert!(site.posts("PAY-7").is_empty());
}

#[tokio::test]
async fn a_page_that_cannot_be_read_says_why_and_the_files_are_still_reviewed() {
    let (shell, site) = with_site().await;
    let url = site.page_url(&site.add_page(PAGE));
    site.expire_token();
    let run = shell.json(&format!("{url} spec.md")).await;
    assert_eq!(
        (run.code, run.each("status")),
        (2, vec!["not_reviewable".into(), "rules_only".into()])
    );
    assert!(run.stderr.contains("token"), "{run:?}");

    let run = Shell::new().json(&url).await;
    assert!(run.code == 2 && run.stderr.contains("ATLASSIAN_SITE_URL"), "{run:?}");
}

#[tokio::test]
async fn post_is_refused_for_a_file() {
    let run = Shell::new().run("review spec.md --post").await;
    assert!(run.code == 2 && run.stderr.contains("--post needs the URL"));
}

#[tokio::test]
async fn a_token_for_a_loopback_site_goes_through_no_proxy() {
    let (mut shell, site) = with_site().await;
    let proxy = FakeAtlassian::start(&Network::default()).await;
    shell.environment.push(("HTTP_PROXY", proxy.url()));
    // The other site has no such page.
    finding_on(&shell.json(&site.page_url(&site.add_page(PAGE))).await.review(), "promptly");
}

#[tokio::test]
async fn a_comment_that_leaves_findings_out_names_a_command_that_prints_them_all() {
    let (mut shell, site) = with_site().await;
    let model = FakeModel::start(&Network::default()).await;
    shell.environment.extend(model.settings());
    shell.environment.retain(|(name, _)| *name != "REVIEW_MODEL");
    // The rules pair these too, so the search for contradictions needs room for a long answer.
    let payee = "to the holder of the card on the order, ".repeat(9);
    let clause = |number| format!("<p>Refund {number} must be paid {payee}promptly.</p>");
    let page = site.add_page(&(0..400).map(clause).collect::<String>());
    let url = site.page_url(&page);
    let posted = shell.json(&format!("{url} --model openai:fake --post")).await.review();

    let comment = site.posts(&page)[0].text();
    let (_, command) = comment.split_once("run: reqreview review ").expect(&comment);
    let (options, _) = command.split_once(" '").unwrap();
    let printed = shell.json(&format!("{options} {url}")).await.review();
    assert_eq!((&printed["status"], findings(&printed)), (&"verified".into(), findings(&posted)));
}

#[tokio::test]
async fn a_review_that_one_place_refuses_is_still_printed() {
    let (shell, site) = with_site().await;
    let page = site.add_page(PAGE);
    site.add_ticket("PAY-7", "Refunds", "");
    site.link("PAY-7", &page);
    site.change_ticket("PAY-7", |ticket| ticket.refuses_comments = true);
    let run = shell.json(&format!("{}/browse/PAY-7 --post", site.url())).await;
    assert_eq!((run.code, run.each("status")), (2, vec!["rules_only".into()]));
    assert!(run.stderr.contains("Posted on") && run.stderr.contains("ticket PAY-7"), "{run:?}");
    assert_eq!(site.posts(&page).len(), 1);
}
