//! `reqreview doctor` names the right fix for each broken set-up, and blames nothing else.

mod set_up;

use reqreview_tests::fakes::atlassian::{API_TOKEN, Token};
use reqreview_tests::fakes::model::{API_KEY, Failure, Reply, UNKNOWN_MODEL};
use reqreview_tests::fakes::server::Fault;
use reqreview_tests::fakes::slack::BOT_TOKEN;
use reqreview_tests::harness::{SIGNING_SECRET, WEBHOOK_SECRET};

use set_up::SetUp;

const LOGINS: &[&str] = &["Confluence login", "Jira login"];
const ROUTES: &[&str] = &["Confluence route", "Jira route", "Slack route"];

macro_rules! broken {
    ($($name:ident: |$it:ident| $damage:expr => $subjects:expr, $fix:expr;)+) => {$(
        #[tokio::test]
        async fn $name() {
            let $it = &mut SetUp::healthy().await;
            $damage;
            $it.doctor().await.assert_fails($subjects, $fix);
        }
    )+};
}

broken! {
    a_model_with_no_provider: |it| it.set("REVIEW_MODEL", "gpt-5.5")
        => &["Model"], "must be openai:ID";
    a_wrong_model_key: |it| it.set("OPENAI_API_KEY", "sk-old")
        => &["Model"], "OPENAI_API_KEY was refused";
    no_credit: |it| it.model.always(Reply::Fail(Failure::OutOfCredit))
        => &["Model"], "must add credit";
    no_structured_output: |it| it.model.always(Reply::Text(r#"{"here": true}"#.into()))
        => &["Model"], "support structured output";
    an_unknown_grader: |it| it.set("GRADER_MODEL", &format!("openai:{UNKNOWN_MODEL}"))
        => &["Grader"], "correct the model's name";
    paused_reviews: |it| it.set("REVIEWS_ENABLED", "false")
        => &["Reviews"], "set REVIEWS_ENABLED";
    a_typo_in_the_standards:
        |it| std::fs::write(it.folder.path().join("reqreview.toml"), "version = 1\nglosary = 1").unwrap()
        => &["Standards"], "line 2";
    an_expired_atlassian_token: |it| it.atlassian.expire_token()
        => LOGINS, "ATLASSIAN_API_TOKEN";
    a_scoped_token_with_no_cloud_id: |it| it.atlassian.site().token = Token::Scoped
        => LOGINS, "ATLASSIAN_CLOUD_ID";
    no_atlassian_email: |it| it.set("ATLASSIAN_EMAIL", "")
        => &["Atlassian"], "ATLASSIAN_EMAIL is not set";
    a_missing_atlassian_scope: |it| {
            it.atlassian.site().token = Token::Scoped;
            it.atlassian.site().missing_scopes.push("read:comment:confluence");
            it.settings.extend(it.atlassian.settings())
        } => &["Page", "Ticket"], "lacks the scope read:comment:confluence";
    a_hidden_page: |it| it.atlassian.site().pages.clear()
        => &["Page", "Ticket"], "ask a Confluence administrator for access";
    a_trashed_page: |it| it.atlassian.change_page(&it.page, |page| page.status = "trashed")
        => &["Page", "Ticket"], "restore it";
    a_page_of_another_site: |it| it.page = "https://other.example/wiki/x/QOIB".into()
        => &["Page"], "ATLASSIAN_SITE_URL";
    a_hidden_ticket: |it| it.atlassian.site().tickets.clear()
        => &["Ticket"], "ask a Jira administrator for access";
    a_placeholder_webhook_secret: |it| it.set("ATLASSIAN_WEBHOOK_SECRET", "change-me")
        => &["Webhook secret"], "long random value";
    another_webhook_secret_than_the_servers: |it| it.set("ATLASSIAN_WEBHOOK_SECRET", "a7c41e90")
        => &ROUTES[..2], "give the server the same value";
    a_revoked_slack_token: |it| it.slack.revoke_token()
        => &["Slack token"], "SLACK_BOT_TOKEN";
    a_missing_slack_scope: |it| it.slack.remove_scope("files:read")
        => &["Slack scopes"], "add files:read under OAuth & Permissions";
    a_channel_by_name: |it| it.set("SLACK_CHANNELS", "C0123ABCD, #specs")
        => &["Slack channels"], "#specs is no channel id";
    a_ticket_that_links_a_missing_page: |it| {
            it.atlassian.add_ticket("PAY-7", "Refunds", "");
            it.atlassian.link("PAY-7", "404")
        }
        => &["Ticket"], "PAY-7 links page 404";
    no_signing_secret: |it| it.set("SLACK_SIGNING_SECRET", "")
        => &["Signing secret"], "Basic Information";
    routes_that_let_anyone_in:
        |it| it.network.on_call(|call| (call.service == "routes").then(|| Fault::status(200)))
        => ROUTES, "lets anyone in";
    routes_that_are_down:
        |it| it.network.on_call(|call| (call.service == "routes").then_some(Fault::HangUp))
        => ROUTES, "start `reqreview serve`";
}

#[tokio::test]
async fn a_healthy_set_up_passes_with_nothing_written_or_disclosed() {
    let it = SetUp::healthy().await;
    let report = it.doctor().await;
    assert_eq!((report.exit_code, report.lines("ok").len()), (0, 15), "{}", report.text);
    for secret in [API_KEY, API_TOKEN, BOT_TOKEN, WEBHOOK_SECRET, SIGNING_SECRET] {
        assert!(!report.text.contains(secret));
    }
    assert!(it.network.calls_to("atlassian").iter().all(|call| call.method == "GET"));
    assert!(it.network.calls_to("slack").iter().all(|call| call.path.ends_with("auth.test")));
}

#[tokio::test]
async fn what_is_not_set_up_is_skipped() {
    let mut it = SetUp::healthy().await;
    it.settings.clear();
    let report = it.doctor_with(&[]).await;
    assert_eq!((report.exit_code, report.lines("skip").len()), (0, 4), "{}", report.text);
    assert!(it.network.calls().is_empty());
}

#[tokio::test]
async fn what_only_narrows_a_review_is_a_warning() {
    let mut it = SetUp::healthy().await;
    it.set("QUOTABLE_SPACES", "HR");
    it.slack.remove_scope("files:write");
    it.page = it.atlassian.page_url(&it.page);
    let report = it.doctor().await;
    let [quoting, scopes] = report.lines("warn")[..] else { panic!("{}", report.text) };
    assert!(quoting.contains("add PAY to QUOTABLE_SPACES") && scopes.contains("add files:write"));
    assert_eq!(report.exit_code, 0);
}

#[tokio::test]
async fn a_stack_is_checked_with_its_own_settings() {
    let mut it = SetUp::healthy().await;
    let dead_letters = it.deploy();
    it.set("OPENAI_API_KEY", "a-local-key-that-the-stack-never-sees");
    let report = it.doctor_with(&["--stack", "--page", &it.page, "--ticket", "pay-7"]).await;
    assert_eq!((report.exit_code, report.lines("ok").len()), (0, 17), "{}", report.text);

    it.aws.account().queues.insert(dead_letters.clone(), vec!["job".into(); 2]);
    it.doctor_with(&["--stack"]).await.assert_fails(&["Dead letters"], "2 unanswered: fix");
    it.aws.account().queues.remove(&dead_letters);
    it.doctor_with(&["--stack"]).await.assert_fails(&["Dead letters"], "deploy again");
    it.doctor_with(&["--stack", "other"]).await.assert_fails(&["Stack"], "sam deploy");
}
