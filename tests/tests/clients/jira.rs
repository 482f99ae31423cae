use std::collections::BTreeMap;

use reqreview_connectors::PageLink;
use reqreview_tests::fakes::atlassian::{Person, adf};
use serde_json::{Value, json};

use crate::{assert_fails, jira};

#[tokio::test]
async fn acceptance_criteria_are_found_by_label_in_any_field_type() {
    let (jira, site, _) = jira().await;
    site.change_ticket("PAY-7", |ticket| {
        ticket.old_key = Some("OLD-1");
        ticket.description = Value::Null;
        ticket.custom_fields = vec![
            ("Acceptance criteria", adf::document("One")),
            ("Team", json!("Payments")),
            ("Acceptance Criteria (QA)", json!("Two\r\n\r\nThree")),
            ("Acceptance-criteria checklist", json!([{ "name": "Four" }])),
            ("Acceptance criteria (old)", Value::Null),
        ];
    });
    let issue = jira.issue("old-1").await.unwrap();
    assert_eq!(issue.key, "PAY-7");
    let texts = issue.fields.iter().flat_map(|field| &field.content);
    let texts: Vec<&Value> = texts.map(|block| &block["content"][0]["text"]).collect();
    assert_eq!(texts, ["One", "Two", "Three", "Four"]);
    assert_fails(jira.issue("../myself").await, "NotFound", "PAY-7");
}

#[tokio::test]
async fn linked_pages_are_ours_and_best_first() {
    let (jira, site, _) = jira().await;
    site.link_url("PAY-7", &site.page_url("1"), Some("mentioned in"));
    site.link_url("PAY-7", &site.page_url("3"), Some("mentioned in"));
    site.link_url("PAY-7", "https://other.example/wiki/spaces/A/pages/9", Some("Wiki Page"));
    site.link_url("PAY-7", &site.page_url("2"), None);
    site.link("PAY-7", "3");
    let expected = ["3", "2", "1"].map(|id| PageLink::Id(id.into()));
    let pages = jira.linked_pages("PAY-7").await.unwrap();
    assert_eq!((&pages.chosen[..], &pages.mentioning[..]), expected.split_at(2));

    site.site().has_linking = false;
    assert_eq!(jira.linked_pages("PAY-7").await.unwrap(), Default::default());
}

#[tokio::test]
async fn an_anonymous_answer_is_an_expired_token() {
    let (jira, site, _) = jira().await;
    site.expire_token();
    assert_fails(jira.linked_pages("PAY-7").await, "Credentials", "expired");
    assert_fails(jira.issue("PAY-7").await, "Credentials", "expired");
    assert_fails(jira.account().await, "Credentials", "expired");
}

#[tokio::test]
async fn every_comment_is_listed_when_jira_sends_short_pages() {
    let (jira, site, _) = jira().await;
    site.site().page_size = 30;
    let said: Vec<String> = (0..205).map(|_| site.say("PAY-7", Person::AUTHOR, "Hm")).collect();
    let listed = jira.comments("PAY-7").await.unwrap();
    assert_eq!(Vec::from_iter(listed.into_iter().map(|comment| comment.id)), said);
}

#[tokio::test]
async fn posts_and_edits_are_internal_whatever_the_caller_asks() {
    let (jira, site, _) = jira().await;
    let public = BTreeMap::from([("sd.public.comment".into(), json!({ "internal": false }))]);
    let id = jira.post_comment("PAY-7", &adf::document("One"), &public).await.unwrap();
    assert!(site.posts("PAY-7")[0].is_internal());

    let ours = BTreeMap::from([("ours".into(), json!(1))]);
    jira.edit_comment("PAY-7", &id, &adf::document("Two"), &ours).await.unwrap();
    assert!(site.posts("PAY-7")[0].is_internal());
    assert_eq!(jira.comments("PAY-7").await.unwrap()[0].properties["ours"], 1);
}

#[tokio::test]
async fn a_refused_comment_is_sorted_by_its_cause() {
    let (jira, site, _) = jira().await;
    let post = async |body: Value| jira.post_comment("PAY-7", &body, &BTreeMap::new()).await;
    assert_fails(post(adf::document(&"x".repeat(40_000))).await, "TooLarge", "too large");
    assert_fails(post(adf::document("a\n\nb")).await, "NeedsAction", "HTTP 400");
    for _ in 0..5_000 {
        site.say("PAY-7", Person::AUTHOR, "Hm");
    }
    assert_fails(post(adf::document("x")).await, "NeedsAction", "delete a few");
    site.change_ticket("PAY-7", |ticket| ticket.refuses_comments = true);
    assert_fails(post(adf::document("x")).await, "NeedsAction", "Jira administrator");
}
