use reqreview_connectors::PageLink;
use reqreview_connectors::confluence::{Kind, PageId, Status};
use reqreview_tests::fakes::atlassian::{FakeAtlassian, Page, Person, Token};
use reqreview_tests::fakes::server::{Answer, Fault};
use serde_json::json;

use crate::{assert_fails, confluence, connectors, deadline};

fn add(site: &FakeAtlassian, page: Page) -> PageId {
    let kind = if page.kind == "blogpost" { Kind::BlogPost } else { Kind::Page };
    PageId { kind, id: site.add(page) }
}

fn page() -> Page {
    Page::new("<p>Text</p>")
}

#[tokio::test]
async fn pages_and_blog_posts_are_found_in_every_status() {
    let (confluence, site, _) = confluence().await;
    for kind in ["page", "blogpost"] {
        for (status, expected) in
            [("current", Status::Current), ("trashed", Status::Trashed), ("draft", Status::Draft)]
        {
            let id = add(&site, Page { kind, status, version: 3, ..page() });
            let read = confluence.page(&id.id).await.unwrap();
            assert_eq!((read.id, read.status, read.version), (id, expected, 3));
            assert_eq!(read.storage, "<p>Text</p>");
        }
    }
    assert_fails(confluence.page("404").await, "NotFound", "page 404");
}

#[tokio::test]
async fn an_id_that_is_not_digits_never_enters_a_url() {
    let (confluence, _site, network) = confluence().await;
    assert_fails(confluence.page("../spaces").await, "NotFound", "digits");
    assert_fails(confluence.replies("1?x=").await, "NotFound", "digits");
    assert!(network.calls().is_empty());
}

#[tokio::test]
async fn an_expired_token_is_named_behind_each_disguise() {
    let (confluence, site, network) = confluence().await;
    let id = add(&site, page());
    confluence.account().await.unwrap();
    site.expire_token();
    assert_fails(confluence.page(&id.id).await, "Credentials", "expired");
    assert_fails(confluence.post_comment(&id, "<p>x</p>").await, "Credentials", "expired");
    assert_fails(confluence.is_restricted(&id).await, "Credentials", "expired");

    let anonymous = Answer::new(200).body(json!({ "type": "anonymous", "accountId": null }));
    network.fail_once("GET", "/user/current", Fault::Answer(anonymous));
    assert_fails(confluence.page(&id.id).await, "Credentials", "expired");
}

#[tokio::test]
async fn a_scoped_token_names_the_cloud_id_or_the_scope_that_it_lacks() {
    let (at_site, site, _) = confluence().await;
    let id = site.add(page());
    site.site().token = Token::Scoped;
    assert_fails(at_site.page(&id).await, "Credentials", "set ATLASSIAN_CLOUD_ID");

    let at_gateway = connectors(&site.settings()).confluence(deadline()).unwrap();
    site.site().missing_scopes = vec!["read:space:confluence"];
    let space_id = at_gateway.page(&id).await.unwrap().space_id;
    assert_fails(at_gateway.space(&space_id).await, "Credentials", "scope read:space:confluence");
}

#[tokio::test]
async fn a_thousand_comments_are_listed_in_order_through_the_gateway() {
    let (_, site, _) = confluence().await;
    site.site().token = Token::ServiceAccount;
    let id = add(&site, page());
    let said: Vec<String> = (0..1_001).map(|_| site.say(&id.id, Person::AUTHOR, "Hm")).collect();
    let confluence = connectors(&site.settings()).confluence(deadline()).unwrap();
    let listed = confluence.comments(&id).await.unwrap();
    assert_eq!(Vec::from_iter(listed.into_iter().map(|comment| comment.id)), said);

    site.site().page_size = 2;
    assert_fails(confluence.comments(&id).await, "TooLarge", "limit");
}

#[tokio::test]
async fn edits_and_properties_survive_a_stale_version_and_a_lost_answer() {
    let (confluence, site, network) = confluence().await;
    let id = add(&site, page());
    let comment = confluence.post_comment(&id, "<p>One</p>").await.unwrap();
    confluence.edit_comment(&comment, 1, "<p>Two</p>").await.unwrap();
    network.fail_once("PUT", &comment, Fault::StoreThenHangUp);
    confluence.edit_comment(&comment, 2, "<p>Three</p>").await.unwrap();
    confluence.edit_comment(&comment, 1, "<p>Four</p>").await.unwrap();
    assert_eq!(site.posts(&id.id)[0].text(), "Four\n");

    network.fail_once("POST", "/properties", Fault::StoreThenHangUp);
    for value in [json!(1), json!(2), json!(3)] {
        confluence.set_comment_property(&comment, "state", &value).await.unwrap();
        assert_eq!(confluence.comment_properties(&comment).await.unwrap()["state"], value);
    }
    let huge = json!("x".repeat(40_000));
    assert_fails(
        confluence.set_comment_property(&comment, "big", &huge).await,
        "TooLarge",
        "large",
    );
}

#[tokio::test]
async fn a_refused_comment_says_who_must_act() {
    let (confluence, site, _) = confluence().await;
    let closed = add(&site, Page { may_comment: false, ..page() });
    let refused = confluence.post_comment(&closed, "<p>x</p>").await;
    assert_fails(refused, "NeedsAction", "Confluence administrator");
    let open = add(&site, page());
    for malformed in ["<p>R&D</p>", "<p>open", "<p>]]></p>", "<p>\u{1}</p>", "<p>&nosuch;</p>"] {
        assert_fails(confluence.post_comment(&open, malformed).await, "NeedsAction", "HTTP 400");
    }
}

#[tokio::test]
async fn a_restriction_is_seen_at_any_height() {
    let (confluence, site, _) = confluence().await;
    let top = site.add(page());
    let mut parent = top.clone();
    for _ in 0..260 {
        parent = site.add(Page { kind: "folder", parent: Some(parent), ..page() });
    }
    let id = add(&site, Page { parent: Some(parent), ..page() });
    assert!(!confluence.is_restricted(&id).await.unwrap());
    site.change_page(&top, |page| page.restricted_to = Some("group"));
    assert!(confluence.is_restricted(&id).await.unwrap());

    let blog_post = add(&site, Page { kind: "blogpost", restricted_to: Some("user"), ..page() });
    assert!(confluence.is_restricted(&blog_post).await.unwrap());
}

#[tokio::test]
async fn an_answer_of_another_shape_is_never_unrestricted() {
    let (confluence, site, network) = confluence().await;
    let id = add(&site, page());
    for (path, body) in [("/read", json!({ "restrictions": {} })), ("/ancestors", json!({}))] {
        network.clear_faults();
        network.fail_always("GET", path, Fault::Answer(Answer::new(200).body(body)));
        assert_fails(confluence.is_restricted(&id).await, "Passing", "could not be read");
    }
}

#[tokio::test]
async fn a_title_resolves_within_its_space() {
    let (confluence, site, _) = confluence().await;
    let titled = |space: &str| Page { title: "R&D + more".into(), space: space.into(), ..page() };
    let (_, wanted) = (site.add(titled("PAY")), site.add(titled("~ada")));
    let link =
        |space: &str| PageLink::Title { space_key: space.into(), title: "R&D + more".into() };
    assert_eq!(confluence.resolve(&link("~ada")).await.unwrap(), wanted);
    assert_fails(confluence.resolve(&link("HR")).await, "NotFound", "linked title");
}
