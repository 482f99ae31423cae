use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

const SITE: &str = "https://acme.atlassian.net";

fn site() -> Site {
    Site::new(Url::parse(&format!("{SITE}/wiki/")).unwrap())
}

fn link(path: &str) -> Option<Link> {
    site().link(&format!("{SITE}{path}"))
}

fn page_link(id: impl ToString) -> Link {
    Link::Page(PageLink::Id(id.to_string()))
}

#[test]
fn every_form_of_a_page_link_gives_its_id() {
    for path in [
        "/wiki/pages/viewpage.action?pageId=123",
        "/wiki/pages/viewpage.action?focusedCommentId=9&pageId=123#comment-9",
        "/wiki/pages/resumedraft.action?draftId=123&draftShareId=a",
        "/wiki/spaces/PAY/pages/123",
        "/wiki/spaces/PAY/pages/123/",
        "/wiki/spaces/~5b10/pages/123/2027+plan?atlOrigin=abc#Goals",
        "/wiki/spaces/PAY/pages/edit-v2/123?draftShareId=a",
        "/wiki/spaces/PAY/history/123/Refunds",
        "/wiki/spaces/PAY/overview?homepageId=123",
        "/wiki/spaces/PAY/blog/2027/01/02/123",
        "/wiki/spaces/PAY/blog/2027/01/02/123/Launch",
        "/wiki/spaces/PAY/blog/123/Launch",
        "/wiki/spaces/PAY/blog/edit-v2/123",
        "/wiki/pages/tinyurl.action?urlIdentifier=ew",
    ] {
        assert_eq!(link(path), Some(page_link(123)), "{path}");
    }
}

#[test]
fn tiny_links_are_decoded() {
    for (token, id) in [("QOIB", 123_456), ("0-TJU", 1_355_412_691), ("I4Aa", 1_736_739)] {
        assert_eq!(link(&format!("/wiki/x/{token}")), Some(page_link(id)));
    }
}

#[test]
fn a_link_without_an_id_gives_its_space_and_title() {
    let title = PageLink::Title { space_key: "PAY".into(), title: "C++ & café".into() };
    for path in [
        "/wiki/display/PAY/C%2B%2B+%26+caf%C3%A9",
        "/display/PAY/C%2B%2B+%26+caf%C3%A9",
        "/wiki/display/PAY/2027/01/02/C%2B%2B+%26+caf%C3%A9",
        "/wiki/pages/viewpage.action?spaceKey=PAY&title=C%2B%2B+%26+caf%C3%A9",
    ] {
        assert_eq!(link(path), Some(Link::Page(title.clone())), "{path}");
    }
}

#[test]
fn every_form_of_a_ticket_link_gives_its_key() {
    for path in [
        "/browse/PAY-7",
        "/browse/pay-7?focusedCommentId=1",
        "/issues/PAY-7?jql=x",
        "/jira/software/projects/PAY/boards/1?selectedIssue=PAY-7",
        "/jira/software/c/projects/PAY/issues/PAY-7",
        "/jira/servicedesk/projects/PAY/queues/custom/3/PAY-7",
        "/servicedesk/customer/portal/2/PAY-7",
        "/secure/RapidBoard.jspa?rapidView=1&selectedIssue=PAY-7",
    ] {
        assert_eq!(link(path), Some(Link::Ticket("PAY-7".into())), "{path}");
    }
}

#[test]
fn other_addresses_on_our_site_are_no_links() {
    for path in [
        "/wiki/spaces/PAY/overview",
        "/wiki/spaces/PAY/whiteboard/123",
        "/wiki/spaces/PAY/blog/2027/01",
        "/wiki/pages/viewpage.action?pageId=../1",
        "/wiki/x/AAAAAAAAAAAAAAAA",
        "/browse/PAY",
        "/jira/software/projects/PAY/boards/1",
    ] {
        assert_eq!(link(path), None, "{path}");
    }
}

#[test]
fn another_sites_page_is_never_ours() {
    for origin in [
        "https://other.atlassian.net",
        "https://acme.atlassian.net.example",
        "https://acme.atlassian.net@example.com",
        "https://acme.atlassian.net:8443",
        "ftp://acme.atlassian.net",
    ] {
        assert_eq!(site().link(&format!("{origin}/wiki/spaces/PAY/pages/123")), None, "{origin}");
    }
}

#[test]
fn slack_links_count_by_target_not_label() {
    let text = format!(
        "<@U1> see <https://example.com|{SITE}/browse/PAY-1>, \
         <{SITE}/wiki/pages/viewpage.action?a=1&amp;pageId=5|the spec> and {SITE}/browse/PAY-2"
    );
    let links: Vec<Link> = site().links_in(&text).collect();
    assert_eq!(links, [page_link(5), Link::Ticket("PAY-2".into())]);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn any_id_survives_our_url_and_a_tiny_link(id in 1..u64::MAX) {
        let token = STANDARD_NO_PAD.encode(id.to_le_bytes()).replace('/', "-").replace('+', "_");
        let tiny = format!("/wiki/x/{}", token.trim_end_matches('A'));
        prop_assert_eq!(link(&tiny), Some(page_link(id)));
        let ours = site().page_url(&id.to_string());
        prop_assert_eq!(site().link(&ours), Some(page_link(id)));
    }

    #[test]
    fn no_link_yields_an_id_that_could_change_a_url(
        path in "(/(wiki|spaces|pages|blog|x|browse|A-1|[0-9]{1,4}|\\PC{0,4})){0,7}(\\?pageId=\\PC{0,4})?"
    ) {
        match link(&path) {
            Some(Link::Page(PageLink::Id(id))) => prop_assert!(is_id(&id)),
            Some(Link::Ticket(key)) => prop_assert!(is_issue_key(&key)),
            _ => {}
        }
    }
}
