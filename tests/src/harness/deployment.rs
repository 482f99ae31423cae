//! Both functions with their queue and secrets, wired as the template wires them.

use std::collections::BTreeMap;
use std::path::PathBuf;

use axum::Router;
use futures::future::join_all;
use reqreview_settings::{Home, Setting};
use reqreview_triggers::{Route, SECRET_HEADER};
use serde_json::{Value, json};

use super::{Function, Message, Queue, Secret, aws_environment, binary, events, moto};
use crate::fakes::server::{Network, Server};

pub const WEBHOOK_SECRET: &str = "webhook-secret-3f9c1d";
pub const SIGNING_SECRET: &str = "signing-secret-8b27e4";

#[derive(Clone, Default)]
pub struct Options {
    settings: BTreeMap<String, String>,
    binaries: Option<PathBuf>,
}

impl Options {
    /// A setting goes to the environment or the secret where the template puts it. Any other name
    /// goes to both environments. An empty value unsets.
    pub fn set(mut self, name: &str, value: impl ToString) -> Self {
        self.settings.insert(name.to_owned(), value.to_string());
        self
    }

    /// Settings for the names that have none yet, such as a fake's.
    pub fn defaults<'a>(mut self, pairs: impl IntoIterator<Item = (&'a str, String)>) -> Self {
        for (name, value) in pairs {
            self.settings.entry(name.to_owned()).or_insert(value);
        }
        self
    }

    /// Both functions' timeout. The default is 300.
    pub fn timeout_seconds(self, seconds: u32) -> Self {
        self.set("AWS_LAMBDA_FUNCTION_TIMEOUT", seconds)
    }

    /// The folder to take the binaries from, such as `target/release`.
    pub fn binaries(self, folder: PathBuf) -> Self {
        Self { binaries: Some(folder), ..self }
    }

    fn at(&self, homes: &[Home]) -> BTreeMap<String, String> {
        let mut settings = self.settings.clone();
        settings.retain(|name, _| {
            let setting = Setting::ALL.iter().find(|setting| setting.name == name);
            homes.contains(&setting.map_or(Home::BothEnvironments, |setting| setting.home))
        });
        settings
    }

    fn function(&self, name: &str, home: Home, secret: &Secret) -> Function {
        let mut environment = self.at(&[Home::BothEnvironments, home]);
        environment.insert(Setting::SECRET_ID.name.to_owned(), secret.id.clone());
        let path = self.binaries.as_ref().map_or_else(|| binary(name), |folder| folder.join(name));
        Function::new(path, environment)
    }
}

/// What ingress answered.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Answer {
    pub status: u16,
    pub body: Value,
}

/// How one message's turn with the worker ended.
#[derive(Debug, Clone)]
pub struct Delivery {
    pub message: Message,
    /// False when the worker reported a failure, crashed or timed out: the message stays queued.
    pub succeeded: bool,
}

pub struct Deployment {
    pub ingress: Function,
    pub worker: Function,
    pub queue: Queue,
    pub ingress_secret: Secret,
    pub worker_secret: Secret,
    /// The functions' calls to AWS, to be read or failed. The `x-amz-target` header names each.
    pub aws: Network,
    _relay: Server,
}

impl Deployment {
    pub async fn start(options: Options) -> Self {
        let aws = Network::default();
        let relay = Server::start("aws", Router::new().fallback(moto::relay), &aws).await;
        let queue = Queue::create().await;
        let options = options.defaults(aws_environment(&relay.url())).defaults([
            (Setting::QUEUE_URL.name, queue.url.clone()),
            (Setting::ATLASSIAN_WEBHOOK_SECRET.name, WEBHOOK_SECRET.to_owned()),
            (Setting::SLACK_SIGNING_SECRET.name, SIGNING_SECRET.to_owned()),
        ]);
        let ingress_secret = Secret::create(options.at(&[Home::IngressSecret])).await;
        let worker_secret = Secret::create(options.at(&[Home::WorkerSecret])).await;
        let ingress = options.function("ingress", Home::IngressEnvironment, &ingress_secret);
        let worker = options.function("worker", Home::WorkerEnvironment, &worker_secret);
        Self { ingress, worker, queue, ingress_secret, worker_secret, aws, _relay: relay }
    }

    /// Invokes ingress with an event from [`events`].
    pub async fn request(&self, event: &Value) -> Answer {
        let answer = self.ingress.invoke(event).await.expect("ingress answers");
        Answer {
            status: answer["statusCode"].as_u64().unwrap() as u16,
            body: serde_json::from_str(answer["body"].as_str().unwrap()).unwrap(),
        }
    }

    /// Sends this body as an Automation rule would, with the right secret.
    pub async fn press(&self, route: Route, body: Value) -> Answer {
        let headers = [(SECRET_HEADER, WEBHOOK_SECRET)];
        self.request(&events::post(route.path(), &headers, &body.to_string())).await
    }

    /// Presses the Confluence button, which must answer 202.
    pub async fn press_page(&self, id: &str) {
        assert_eq!(self.press(Route::Confluence, json!({"pageId": id})).await.status, 202);
    }

    /// Presses the Jira button, which must answer 202.
    pub async fn press_ticket(&self, key: &str) {
        assert_eq!(self.press(Route::Jira, json!({"issueKey": key})).await.status, 202);
    }

    /// Sends a whole Events API body, signed.
    pub async fn send_slack(&self, envelope: &Value) -> Answer {
        self.request(&events::signed(SIGNING_SECRET, &envelope.to_string())).await
    }

    /// Invokes the worker with one batch, and deletes what it handled, as Lambda does.
    pub async fn deliver(&self, batch: &[Message]) -> Vec<Delivery> {
        let records: Vec<Value> = batch.iter().map(Message::record).collect();
        let answer = self.worker.invoke(&json!({"Records": records})).await;
        let mut deliveries = Vec::new();
        for message in batch {
            let succeeded = answer.as_ref().is_some_and(|answer| {
                let mut failures = answer["batchItemFailures"].as_array().into_iter().flatten();
                !failures.any(|failure| failure["itemIdentifier"] == message.id)
            });
            if succeeded {
                self.queue.delete(message).await;
            }
            deliveries.push(Delivery { message: message.clone(), succeeded });
        }
        deliveries
    }

    /// Delivers one message at a time until none is left. A failed one comes back at once, whatever
    /// its visibility, until it is a dead letter.
    pub async fn drain(&self) -> Vec<Delivery> {
        self.drain_in_batches(1).await
    }

    /// [`Self::drain`], with several workers at once. In batches, as moto is slow to receive.
    pub async fn drain_concurrently(&self) -> Vec<Delivery> {
        join_all((0..Function::CONCURRENCY).map(|_| self.drain_in_batches(10))).await.concat()
    }

    async fn drain_in_batches(&self, size: usize) -> Vec<Delivery> {
        let mut deliveries = Vec::new();
        // The receive that moves a dead letter can be empty although its group holds more.
        let mut empty_receives = 0;
        while empty_receives < 2 {
            let batch = self.queue.receive(size).await;
            if batch.is_empty() {
                empty_receives += 1;
                continue;
            }
            empty_receives = 0;
            for delivery in self.deliver(&batch).await {
                if !delivery.succeeded {
                    self.queue.make_visible(&delivery.message).await;
                }
                deliveries.push(delivery);
            }
            assert!(deliveries.len() < 2_000, "the queue never empties");
        }
        deliveries
    }

    /// The visibility timeouts that the worker has asked for, in seconds.
    pub fn retry_delays(&self) -> Vec<u64> {
        let inputs = self.aws.calls().into_iter().filter_map(|call| {
            serde_json::from_slice::<Value>(&call.body).ok()?["VisibilityTimeout"].as_u64()
        });
        inputs.collect()
    }
}
