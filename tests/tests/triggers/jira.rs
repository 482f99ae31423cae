use reqreview_tests::fakes::atlassian::{Page, adf};
use reqreview_tests::fakes::server::{Answer, Fault};
use reqreview_tests::fakes::slack::DM;
use reqreview_triggers::Route;
use serde_json::json;

use crate::team::*;

#[tokio::test]
async fn one_press_puts_the_same_review_on_the_ticket_and_the_page() {
    let team = Team::start().await;
    let page = team.atlassian.add_page(&storage("page"));
    team.atlassian.add_ticket("PAY-7", "Refunds", &requirement("ticket"));
    team.atlassian.link("PAY-7", &page);
    team.review("PAY-7").await;
    for place in ["PAY-7", &page] {
        let post = team.only_post(place);
        assert_reviews(&post.text(), "page");
        assert_says(&post.text(), &["Reviewed: ", "Refund policy", "version 1"]);
        assert_omits(&post.everything(), &["ticket orders"]);
    }
    assert!(team.only_post("PAY-7").is_internal());
}

#[tokio::test]
async fn each_body_that_automation_sends_reaches_the_ticket() {
    let team = Team::start().await;
    let bodies = [
        ("PAY-1", json!({ "issueKey": "pay-1" })),
        ("PAY-2", json!({ "timestamp": 1, "issue": { "id": "2", "key": "PAY-2", "fields": {} } })),
        ("PAY-3", json!({ "id": 3, "key": "PAY-3", "fields": {} })),
        ("PAY-4", json!({ "issueKey": "OLD-9" })),
    ];
    for (key, _) in &bodies {
        team.atlassian.add_ticket(key, "Refunds", &requirement(key));
    }
    team.atlassian.change_ticket("PAY-4", |ticket| ticket.old_key = Some("OLD-9"));
    for (key, body) in bodies {
        assert_eq!(team.press(Route::Jira, body).await.status, 202);
        team.settle().await;
        assert_reviews(&team.only_post(key).text(), key);
        assert_says(&team.only_post(key).text(), &["Reviewed: "]);
    }
}

#[tokio::test]
async fn acceptance_criteria_are_reviewed_when_there_is_no_description() {
    let team = Team::start().await;
    team.atlassian.add_ticket("PAY-7", "Refunds", "");
    team.review("PAY-7").await;
    assert_says(&team.only_post("PAY-7").text(), &["nothing to review"]);
    assert_eq!(team.prompts(), "");

    let criteria = ("Acceptance criteria", adf::document(&requirement("gift")));
    team.atlassian.change_ticket("PAY-7", |ticket| ticket.custom_fields.push(criteria));
    team.review("PAY-7").await;
    assert_reviews(&team.atlassian.posts("PAY-7")[1].text(), "gift");
}

#[tokio::test]
async fn links_by_id_by_tiny_link_and_by_title_find_their_page() {
    let team = Team::start().await;
    for (id, path) in [
        ("123", "/wiki/pages/viewpage.action?pageId=123"),
        ("123456", "/wiki/x/QOIB"),
        ("124", "/wiki/spaces/PAY/pages/124/Old+title"),
        ("125", "/wiki/display/PAY/Spec+125"),
    ] {
        let page = Page { title: format!("Spec {id}"), ..Page::new(&storage(id)) };
        team.atlassian.site().pages.insert(id.into(), page);
        let key = format!("PAY-{id}");
        team.atlassian.add_ticket(&key, "Refunds", "");
        team.atlassian.link_url(&key, &(team.atlassian.url() + path), None);
        team.review(&key).await;
        assert_reviews(&team.only_post(id).text(), id);
        assert_reviews(&team.only_post(&key).text(), id);
    }
}

#[tokio::test]
async fn a_real_link_beats_an_earlier_mention_and_the_others_are_linked() {
    let team = Team::start().await;
    let [notes, spec, second] =
        ["notes", "spec", "second"].map(|it| team.atlassian.add_page(&storage(it)));
    team.atlassian.add_ticket("PAY-7", "Refunds", "");
    team.atlassian.link_url("PAY-7", &team.atlassian.page_url(&notes), Some("mentioned in"));
    team.atlassian.link("PAY-7", &spec);
    team.atlassian.link("PAY-7", &second);
    team.review("PAY-7").await;
    assert_reviews(&team.only_post("PAY-7").text(), "spec");
    for other in [&notes, &second] {
        assert_says(&team.only_post("PAY-7").everything(), &[&team.atlassian.page_url(other)]);
        assert!(team.atlassian.posts(other).is_empty());
    }
}

#[tokio::test]
async fn another_sites_page_is_never_our_page_of_that_id() {
    let team = Team::start().await;
    let page = team.atlassian.add_page(&storage("page"));
    team.atlassian.add_ticket("PAY-7", "Refunds", &requirement("ticket"));
    let elsewhere = format!("https://other.example/wiki/pages/viewpage.action?pageId={page}");
    team.atlassian.link_url("PAY-7", &elsewhere, Some("Wiki Page"));
    team.review("PAY-7").await;
    assert_reviews(&team.only_post("PAY-7").text(), "ticket");
    assert!(team.network.calls().iter().all(|call| !call.path.contains(&page)));
}

#[tokio::test]
async fn an_anonymous_empty_list_is_a_credentials_error_not_a_ticket_without_links() {
    let team = Team::start().await;
    team.atlassian.add_ticket("PAY-7", "Refunds", &requirement("ticket"));
    let anonymous =
        Answer::new(200).header("X-Seraph-LoginReason", "AUTHENTICATED_FAILED").body("[]");
    team.network.fail_always("GET", "/remotelink", Fault::Answer(anonymous));
    team.press_ticket("PAY-7").await;
    team.drain().await;
    assert_says(&team.only_post("PAY-7").text(), &["expired", "ATLASSIAN_API_TOKEN"]);
    assert_eq!(team.prompts(), "");
}

#[tokio::test]
async fn an_expired_token_is_reported_to_whoever_asked_in_slack() {
    let team = Team::start().await;
    let page = team.atlassian.add_page(&storage("page"));
    team.atlassian.expire_token();
    let ticket = team.ticket_for(&page);
    for url in [team.atlassian.page_url(&page), format!("{}/browse/{ticket}", team.atlassian.url())]
    {
        let said = team.slack.say(DM, format!("<{url}>"));
        team.send(&said).await;
        team.drain().await;
        assert_thread_hears(&team.answers(&said), &["expired", "ATLASSIAN_API_TOKEN"]);
    }
}

#[tokio::test]
async fn a_page_that_takes_no_comments_still_gives_the_ticket_its_review() {
    let team = Team::start().await;
    let page = team.atlassian.add(Page { may_comment: false, ..Page::new(&storage("gift")) });
    let ticket = team.ticket_for(&page);
    team.press_ticket(&ticket).await;
    team.drain().await;
    let post = team.only_post(&ticket).text();
    assert_reviews(&post, "gift");
    assert_says(&post, &["Confluence administrator"]);
}

#[tokio::test]
async fn a_description_that_only_points_at_a_page_stands_for_that_page() {
    let team = Team::start().await;
    let paragraph = |node| json!({ "type": "paragraph", "content": [node] });
    let link = json!([{ "type": "link", "attrs": { "href": "URL" } }]);
    for block in [
        paragraph(json!({ "type": "text", "text": "See URL." })),
        paragraph(json!({ "type": "text", "text": "Refunds must be fast", "marks": link })),
        paragraph(json!({ "type": "inlineCard", "attrs": { "url": "URL" } })),
        json!({ "type": "blockCard", "attrs": { "url": "URL" } }),
    ] {
        let page = team.atlassian.add_page(&storage("page"));
        let key = format!("PAY-{page}");
        let text = json!({ "type": "doc", "version": 1, "content": [block] }).to_string();
        let description = text.replace("URL", &team.atlassian.page_url(&page)).parse().unwrap();
        team.atlassian.add_ticket(&key, "Refunds", "");
        team.atlassian.change_ticket(&key, |ticket| ticket.description = description);
        team.review(&key).await;
        assert_reviews(&team.only_post(&key).text(), "page");
    }

    let url = team.atlassian.page_url(&team.atlassian.add_page(&storage("page")));
    team.atlassian.add_ticket("PAY-7", "Refunds", &format!("{} See {url}", requirement("own")));
    team.review("PAY-7").await;
    assert_reviews(&team.only_post("PAY-7").text(), "own");
    assert_says(&team.only_post("PAY-7").text(), &["refers to was not read"]);
}

#[tokio::test]
async fn a_jira_that_ignores_properties_gets_one_review_and_keeps_no_withdrawn_state() {
    let team = Team::start().await;
    team.atlassian.site().ignores_properties = true;
    let page = team.atlassian.add_page(&storage("gift"));
    let ticket = team.ticket_for(&page);
    team.review(&ticket).await;
    let first = team.only_post(&ticket);
    assert!(first.properties.contains_key("reqreview-state-0"));

    team.atlassian.change_page(&page, |page| page.restricted_to = Some("user"));
    team.review(&ticket).await;
    let counts = team.only_post(&ticket);
    assert_omits(&counts.everything(), &["gift", "reqreview-state"]);
    assert_ne!(counts.properties["reqreview"], first.properties["reqreview"]);
}

#[tokio::test]
async fn counts_do_not_point_to_a_review_that_the_page_refused() {
    let team = Team::start().await;
    let page = Page { may_comment: false, restricted_to: Some("user"), ..Page::new(&storage("x")) };
    let ticket = team.ticket_for(&team.atlassian.add(page));
    team.press_ticket(&ticket).await;
    team.drain().await;
    let post = team.only_post(&ticket).text();
    assert_says(&post, &[VERDICT, "could not be posted"]);
    assert_omits(&post, &["Read the review"]);
}

#[tokio::test]
async fn a_page_that_cannot_be_read_gives_way_to_the_next_link_and_a_mention_to_the_ticket() {
    let team = Team::start().await;
    let [old, live] = ["old", "live"].map(|it| team.atlassian.add_page(&storage(it)));
    team.atlassian.change_page(&old, |page| page.status = "archived");
    let key = team.ticket_for(&old);
    team.atlassian.link(&key, &live);
    team.review(&key).await;
    assert_reviews(&team.only_post(&key).text(), "live");

    team.atlassian.add_ticket("PAY-7", "Refunds", &requirement("ticket"));
    team.atlassian.link_url("PAY-7", &team.atlassian.page_url("404"), Some("mentioned in"));
    team.review("PAY-7").await;
    assert_reviews(&team.only_post("PAY-7").text(), "ticket");
    assert_says(&team.only_post("PAY-7").text(), &["not reviewed: Confluence page 404"]);
}

#[tokio::test]
async fn a_description_that_is_a_link_beats_a_mention() {
    let team = Team::start().await;
    let [notes, spec] = ["notes", "spec"].map(|it| team.atlassian.add_page(&storage(it)));
    let description = format!("Spec: {}", team.atlassian.page_url(&spec));
    team.atlassian.add_ticket("PAY-7", "Refunds", &description);
    team.atlassian.link_url("PAY-7", &team.atlassian.page_url(&notes), Some("mentioned in"));
    team.review("PAY-7").await;
    assert_reviews(&team.only_post("PAY-7").text(), "spec");
}

#[tokio::test]
async fn a_ticket_or_a_page_of_nothing_but_code_is_not_called_empty() {
    let team = Team::start().await;
    let code = json!({"type": "codeBlock", "content": [{"type": "text", "text": "Given a cart"}]});
    team.atlassian.add_ticket("PAY-7", "Refunds", "");
    team.atlassian.change_ticket("PAY-7", |ticket| {
        ticket.description = json!({"type": "doc", "version": 1, "content": [code]})
    });
    for place in ["PAY-7", &team.atlassian.add_page("<pre>Given a cart</pre>")] {
        team.review(place).await;
        assert_says(&team.only_post(place).text(), &["Code blocks", "not reviewed"]);
    }
}
