//! Ingress and the worker between fakes that answer at once, with no emulator and no moto.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use reqreview_tests::fakes::atlassian::{FakeAtlassian, SPACE};
use reqreview_tests::fakes::aws::FakeAws;
use reqreview_tests::fakes::model::FakeModel;
use reqreview_tests::fakes::reviewer::Reviewer;
use reqreview_tests::fakes::server::Network;
use reqreview_tests::fakes::slack::{FakeSlack, Said};
use reqreview_tests::harness::{SIGNING_SECRET, WEBHOOK_SECRET, aws_environment, binary, events};
use reqreview_triggers::Route;
use serde_json::{Value, json};
use tokio::process::Command;

use crate::instance::Instance;

/// Gives `aws` a queue and a secret, and returns the environment of a function that uses them.
pub fn deploy(aws: &FakeAws, endpoint: &str) -> Vec<(&'static str, String)> {
    let secret =
        json!({"ATLASSIAN_WEBHOOK_SECRET": WEBHOOK_SECRET, "SLACK_SIGNING_SECRET": SIGNING_SECRET});
    aws.account().secrets.insert("bench".into(), secret.to_string());
    let ours = vec![("SECRET_ID", "bench".into()), ("QUEUE_URL", aws.add_queue("jobs.fifo"))];
    [aws_environment(endpoint), ours].concat()
}

pub fn page_press(page_id: &str) -> Value {
    press(Route::Confluence, &json!({"pageId": page_id}))
}

pub fn ticket_press(key: &str) -> Value {
    press(Route::Jira, &json!({"issueKey": key}))
}

fn press(route: Route, body: &Value) -> Value {
    events::post(route.path(), &[("x-webhook-secret", WEBHOOK_SECRET)], &body.to_string())
}

pub fn slack_event(said: &Said) -> Value {
    events::signed(SIGNING_SECRET, &said.event().to_string())
}

pub struct Stack {
    pub network: Network,
    pub model: FakeModel,
    pub atlassian: FakeAtlassian,
    pub slack: FakeSlack,
    pub worker: Instance,
    ingress: Instance,
    aws: FakeAws,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reviews {
    ByModel,
    ByRules,
}

impl Stack {
    pub async fn start(reviews: Reviews) -> Result<Self> {
        let network = Network::default();
        let (aws, model) = (FakeAws::start(&network).await, FakeModel::start(&network).await);
        let atlassian = FakeAtlassian::start(&network).await;
        let slack = FakeSlack::start(&network).await;
        model.set_reviewer(Reviewer::reference());
        let environment = [
            deploy(&aws, &aws.url()),
            atlassian.settings(),
            slack.settings(),
            vec![("QUOTABLE_SPACES", SPACE.into())],
            match reviews {
                Reviews::ByModel => model.settings(),
                Reviews::ByRules => vec![("REVIEW_MODEL", "rules".into())],
            },
        ]
        .concat();
        let ingress = Instance::start(Command::new(binary("ingress")), &environment).await?;
        let worker = Instance::start(Command::new(binary("worker")), &environment).await?;
        Ok(Self { network, model, atlassian, slack, worker, ingress, aws })
    }

    /// The time from a request to the end of its last job. The fakes' logs then hold just that.
    pub async fn serve(&mut self, request: Value) -> Result<Duration> {
        self.network.take_calls();
        self.model.take_exchanges();
        let started = Instant::now();
        let answer = self.ingress.invoke(request).await?;
        ensure!(matches!(answer["statusCode"].as_u64(), Some(200 | 202)), "ingress gave {answer}");
        while let Some(body) = self.next_job() {
            let record = json!({
                "messageId": "job", "receiptHandle": "job", "body": body,
                "attributes": {"ApproximateReceiveCount": "1"}, "messageAttributes": {},
            });
            let answer = self.worker.invoke(json!({"Records": [record]})).await?;
            ensure!(answer["batchItemFailures"] == json!([]), "the worker gave {answer}");
        }
        Ok(started.elapsed())
    }

    fn next_job(&self) -> Option<String> {
        self.aws.account().queues.values_mut().find_map(Vec::pop)
    }
}
