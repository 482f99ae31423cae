//! A healthy set-up for a test to break, and the built `reqreview doctor` run against it.

use std::collections::BTreeMap;

use async_trait::async_trait;
use axum::Router;
use axum::body::Bytes;
use axum::http::Request;
use axum::http::request::Parts;
use reqreview_settings::{Home, Setting, Settings};
use reqreview_tests::fakes::atlassian::{FakeAtlassian, SPACE};
use reqreview_tests::fakes::aws::{FakeAws, Stack};
use reqreview_tests::fakes::model::{FakeModel, Reply};
use reqreview_tests::fakes::server::{Network, Server};
use reqreview_tests::fakes::slack::FakeSlack;
use reqreview_tests::harness::{SIGNING_SECRET, WEBHOOK_SECRET, aws_environment, binary};
use reqreview_triggers::{Queue, QueueError, QueueMessage, Route, accept};
use serde_json::json;
use tempfile::TempDir;
use tokio::process::Command;

const ROUTE_SECRETS: [(&str, &str); 2] =
    [("ATLASSIAN_WEBHOOK_SECRET", WEBHOOK_SECRET), ("SLACK_SIGNING_SECRET", SIGNING_SECRET)];

pub struct SetUp {
    pub network: Network,
    pub model: FakeModel,
    pub atlassian: FakeAtlassian,
    pub slack: FakeSlack,
    pub aws: FakeAws,
    pub routes: Server,
    pub page: String,
    pub folder: TempDir,
    pub settings: BTreeMap<&'static str, String>,
}

struct NoQueue;

#[async_trait]
impl Queue for NoQueue {
    async fn send(&self, _: QueueMessage) -> Result<(), QueueError> {
        panic!("doctor started a review")
    }
}

impl SetUp {
    pub async fn healthy() -> Self {
        let network = Network::default();
        let model = FakeModel::start(&network).await;
        model.always(Reply::Text(r#"{"probe": "structured"}"#.into()));
        let atlassian = FakeAtlassian::start(&network).await;
        let page = atlassian.add_page("<p>Refunds are paid promptly.</p>");
        atlassian.add_ticket("PAY-7", "Refunds", "");
        atlassian.link("PAY-7", &page);
        let slack = FakeSlack::start(&network).await;
        let ingress = Router::new().fallback(async |parts: Parts, body: Bytes| {
            let settings = Settings::from_pairs(ROUTE_SECRETS);
            accept(&Request::from_parts(parts, body), &settings, &NoQueue).await
        });
        let mut settings = BTreeMap::from([("QUOTABLE_SPACES", SPACE.to_owned())]);
        settings.extend([model.settings(), atlassian.settings(), slack.settings()].concat());
        settings.extend(ROUTE_SECRETS.map(|(name, value)| (name, value.to_owned())));
        Self {
            routes: Server::start("routes", ingress, &network).await,
            aws: FakeAws::start(&network).await,
            folder: TempDir::new().unwrap(),
            network,
            model,
            atlassian,
            slack,
            page,
            settings,
        }
    }

    pub fn set(&mut self, name: &'static str, value: &str) {
        self.settings.insert(name, value.to_owned());
    }

    /// Moves the settings into the stack `reqreview`, and returns its dead-letter queue's URL.
    pub fn deploy(&mut self) -> String {
        let settings = std::mem::take(&mut self.settings);
        let at = |home: Home| -> BTreeMap<&str, &String> {
            let names = Setting::ALL.iter().filter(|it| it.home == home).map(|it| it.name);
            names.filter_map(|name| Some((name, settings.get(name)?))).collect()
        };
        let mut stack = Stack::default();
        for (name, value) in at(Home::WorkerEnvironment) {
            stack.parameters.insert(name.replace('_', ""), value.clone());
        }
        for (output, home) in
            [("IngressSecretName", Home::IngressSecret), ("WorkerSecretName", Home::WorkerSecret)]
        {
            stack.outputs.insert(output.into(), output.into());
            self.aws.account().secrets.insert(output.into(), json!(at(home)).to_string());
        }
        let dead_letters = self.aws.add_queue("dead-letters.fifo");
        stack.outputs.insert("DeadLetterQueueUrl".into(), dead_letters.clone());
        stack.outputs.insert("QueueUrl".into(), self.aws.add_queue("jobs.fifo"));
        stack.outputs.insert("SlackUrl".into(), self.routes.url() + Route::Slack.path());
        self.aws.account().stacks.insert("reqreview".into(), stack);
        dead_letters
    }

    /// Every local check: the page, the ticket and the routes too.
    pub async fn doctor(&self) -> Report {
        self.doctor_with(&["--page", &self.page, "--ticket", "PAY-7", "--url", &self.routes.url()])
            .await
    }

    pub async fn doctor_with(&self, arguments: &[&str]) -> Report {
        let mut command = Command::new(binary("reqreview"));
        command.arg("doctor").args(arguments).current_dir(&self.folder).env_clear();
        command.envs(aws_environment(&self.aws.url())).envs(&self.settings);
        let output = command.output().await.unwrap();
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        Report { exit_code: output.status.code().unwrap(), text }
    }
}

pub struct Report {
    pub exit_code: i32,
    pub text: String,
}

impl Report {
    pub fn lines(&self, verdict: &str) -> Vec<&str> {
        let lines = self.text.lines().filter_map(|line| line.strip_prefix(verdict));
        lines.map(str::trim_start).collect()
    }

    /// Exactly these checks failed, and each names `fix`.
    #[track_caller]
    pub fn assert_fails(&self, subjects: &[&str], fix: &str) {
        let failures = self.lines("FAIL");
        assert_eq!((self.exit_code, failures.len()), (1, subjects.len()), "{}", self.text);
        for (line, subject) in failures.iter().zip(subjects) {
            assert!(line.starts_with(subject) && line.contains(fix), "{}", self.text);
        }
    }
}
