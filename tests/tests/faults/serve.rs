//! `reqreview serve`, through the built binary.

use std::process::Stdio;
use std::time::Duration;

use reqreview_tests::fakes::atlassian::{FakeAtlassian, SPACE};
use reqreview_tests::fakes::model::FakeModel;
use reqreview_tests::fakes::server::{Fault, Network, Pause};
use reqreview_tests::fakes::slack::{DM, FakeSlack};
use reqreview_tests::harness::{SIGNING_SECRET, WEBHOOK_SECRET, binary, events};
use reqreview_triggers::{MAX_REQUEST_BYTES, Route, SECRET_HEADER};
use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::io::{AsyncBufReadExt, BufReader, Lines};
use tokio::process::{Child, ChildStderr, Command};

use crate::posts::{VERIFIED, assert_says};
use crate::world::{PAGE, TEXT};

/// Long enough for any machine. Only a broken server waits it out.
const PATIENCE: Duration = Duration::from_secs(120);

struct Serving {
    atlassian: FakeAtlassian,
    slack: FakeSlack,
    network: Network,
    url: String,
    child: Child,
    stderr: Lines<BufReader<ChildStderr>>,
    _model: FakeModel,
    _folder: TempDir,
}

fn serve(folder: &TempDir, address: &str) -> Command {
    let mut command = Command::new(binary("reqreview"));
    command.args(["serve", "--address", address]).current_dir(folder).env_clear();
    command.stdout(Stdio::piped()).stderr(Stdio::piped()).kill_on_drop(true);
    command
}

impl Serving {
    /// The routes' secrets are in the environment, and all else is in `.env`.
    async fn start() -> Self {
        let network = Network::default();
        let atlassian = FakeAtlassian::start(&network).await;
        let slack = FakeSlack::start(&network).await;
        let model = FakeModel::start(&network).await;
        let quotable = vec![("QUOTABLE_SPACES", SPACE.to_owned())];
        let settings =
            [atlassian.settings(), slack.settings(), model.settings(), quotable].concat();
        let lines: String =
            settings.iter().map(|(name, value)| format!("{name}={value}\n")).collect();
        let folder = TempDir::new().unwrap();
        std::fs::write(folder.path().join(".env"), lines).unwrap();

        let mut child = serve(&folder, "127.0.0.1:0")
            .env("ATLASSIAN_WEBHOOK_SECRET", WEBHOOK_SECRET)
            .env("SLACK_SIGNING_SECRET", SIGNING_SECRET)
            .spawn()
            .unwrap();
        let stderr = BufReader::new(child.stderr.take().unwrap()).lines();
        let url = String::new();
        let mut serving =
            Self { atlassian, slack, network, url, child, stderr, _model: model, _folder: folder };
        serving.url = serving.says("Listening on").await.split(' ').nth(2).unwrap().to_owned();
        serving
    }

    async fn says(&mut self, phrase: &str) -> String {
        loop {
            let line = tokio::time::timeout(PATIENCE, self.stderr.next_line()).await.expect(phrase);
            match line.unwrap().expect(phrase) {
                line if line.contains(phrase) => return line,
                _ => {}
            }
        }
    }

    async fn post(&self, route: Route, headers: Value, body: String) -> u16 {
        let mut request = reqwest::Client::new().post(format!("{}{}", self.url, route.path()));
        for (name, value) in headers.as_object().unwrap() {
            request = request.header(name, value.as_str().unwrap());
        }
        request.body(body).send().await.unwrap().status().as_u16()
    }

    async fn press(&self, route: Route, body: Value) -> u16 {
        self.post(route, json!({ SECRET_HEADER: WEBHOOK_SECRET }), body.to_string()).await
    }

    /// Presses a new page's button, and returns once its review is held up at the model.
    async fn hold_a_review(&self) -> (String, Pause) {
        let (page, drafting) = (self.atlassian.add_page(PAGE), Pause::default());
        self.network.fail_always("POST", "/completions", Fault::PauseBefore(drafting.clone()));
        assert_eq!(self.press(Route::Confluence, json!({ "pageId": page })).await, 202);
        drafting.reached().await;
        (page, drafting)
    }

    async fn ctrl_c(&self) {
        let signal = format!("kill -INT {}", self.child.id().unwrap());
        assert!(Command::new("/bin/sh").args(["-c", &signal]).status().await.unwrap().success());
    }

    async fn exit_code(&mut self) -> Option<i32> {
        tokio::time::timeout(PATIENCE, self.child.wait()).await.unwrap().unwrap().code()
    }

    fn texts(&self, place: &str) -> Vec<String> {
        self.atlassian.posts(place).iter().map(|post| post.text()).collect()
    }
}

#[tokio::test]
async fn serves_the_three_routes_and_refuses_as_ingress_does() {
    let mut serving = Serving::start().await;
    let (page, linked) = (serving.atlassian.add_page(PAGE), serving.atlassian.add_page(PAGE));
    serving.atlassian.add_ticket("PAY-7", "Refunds", "");
    serving.atlassian.link("PAY-7", &linked);
    let said = serving.slack.say(DM, TEXT);

    assert_eq!(serving.post(Route::Confluence, json!({}), "{}".into()).await, 401);
    assert_eq!(
        serving.press(Route::Jira, json!({ "issueKey": "x".repeat(MAX_REQUEST_BYTES) })).await,
        413
    );
    for key in [json!(["PAY-7"]), json!(true), json!("../x")] {
        assert_eq!(serving.press(Route::Jira, json!({ "issueKey": key })).await, 400);
    }
    assert_eq!(serving.press(Route::Jira, json!([{ "issueKey": "PAY-7" }])).await, 400);
    assert_eq!(serving.press(Route::Confluence, json!({ "pageId": page })).await, 202);
    assert_eq!(serving.press(Route::Jira, json!({ "issueKey": "PAY-7" })).await, 202);
    let event = said.event().to_string();
    let headers = events::signed(SIGNING_SECRET, &event)["headers"].take();
    assert_eq!(serving.post(Route::Slack, headers, event).await, 200);

    serving.ctrl_c().await;
    assert_eq!(serving.exit_code().await, Some(0));
    for place in [&page, &linked, "PAY-7"] {
        let [review] = &serving.texts(place)[..] else { panic!("not one comment on {place}") };
        assert_says(review, &[VERIFIED, TEXT]);
    }
    assert_says(&serving.slack.posts(&said)[1].text(), &[VERIFIED]);
}

#[tokio::test]
async fn ctrl_c_stops_accepting_and_finishes_what_was_accepted() {
    let mut serving = Serving::start().await;
    let (page, drafting) = serving.hold_a_review().await;
    serving.ctrl_c().await;
    serving.says("Finishing").await;
    assert!(reqwest::get(&serving.url).await.is_err());
    drafting.release();
    assert_eq!(serving.exit_code().await, Some(0));
    assert_says(&serving.texts(&page).concat(), &[VERIFIED]);
}

#[tokio::test]
async fn a_second_ctrl_c_reports_what_was_accepted_and_names_what_it_cannot() {
    let mut serving = Serving::start().await;
    let (page, _drafting) = serving.hold_a_review().await;
    assert_eq!(serving.press(Route::Confluence, json!({ "pageId": page })).await, 202);
    assert_eq!(serving.press(Route::Confluence, json!({ "pageId": "404" })).await, 202);
    serving.ctrl_c().await;
    serving.says("Finishing").await;
    serving.ctrl_c().await;
    serving.says("page:404 has no answer").await;
    assert_eq!(serving.exit_code().await, Some(2));

    let notices = serving.texts(&page);
    assert_eq!(notices.len(), 2);
    notices.iter().for_each(|notice| assert_says(notice, &["was stopped"]));
}

#[tokio::test]
async fn says_why_it_cannot_start() {
    let folder = TempDir::new().unwrap();
    let taken = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let address = taken.local_addr().unwrap().to_string();
    for (secret, fix) in [("", "set ATLASSIAN_WEBHOOK_SECRET"), (WEBHOOK_SECRET, "--address")] {
        let mut command = serve(&folder, &address);
        let output = command.env("ATLASSIAN_WEBHOOK_SECRET", secret).output().await.unwrap();
        assert_eq!(output.status.code(), Some(2));
        assert_says(&String::from_utf8_lossy(&output.stderr), &[fix]);
    }
}
