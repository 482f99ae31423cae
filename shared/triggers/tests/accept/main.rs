//! Requests in, answers and queued jobs out.

mod buttons;
mod corpus;
mod slack;

use std::sync::Mutex;
use std::time::SystemTime;

use async_trait::async_trait;
use hmac::{Hmac, KeyInit, Mac};
use http::Request;
use reqreview_settings::Settings;
use reqreview_triggers::{Job, Queue, QueueError, QueueMessage, Route, Trigger, accept};
use serde_json::Value;

const SECRET: &str = "s3cret-4f1c";

#[derive(Default)]
struct Recorder {
    is_down: bool,
    sent: Mutex<Vec<QueueMessage>>,
}

#[async_trait]
impl Queue for Recorder {
    async fn send(&self, message: QueueMessage) -> Result<(), QueueError> {
        if self.is_down {
            return Err(QueueError("down".into()));
        }
        self.sent.lock().unwrap().push(message);
        Ok(())
    }
}

#[derive(Default)]
struct Ingress {
    settings: Vec<(&'static str, &'static str)>,
    queue: Recorder,
}

#[derive(Debug)]
struct Outcome {
    status: u16,
    body: Value,
    queued: Option<QueueMessage>,
}

impl Outcome {
    fn job(&self) -> Job {
        serde_json::from_str(&self.queued.as_ref().expect("a job was queued").body).unwrap()
    }

    #[track_caller]
    fn assert_refused(&self, status: u16) {
        assert_eq!((self.status, &self.queued), (status, &None), "{}", self.body);
        assert!(self.body["error"].is_string());
    }
}

impl Ingress {
    fn with(name: &'static str, value: &'static str) -> Self {
        Self { settings: vec![(name, value)], ..Self::default() }
    }

    fn send(&self, request: Request<String>) -> Outcome {
        let secrets = [("ATLASSIAN_WEBHOOK_SECRET", SECRET), ("SLACK_SIGNING_SECRET", SECRET)];
        let settings = Settings::from_pairs(secrets.into_iter().chain(self.settings.clone()));
        let runtime = tokio::runtime::Builder::new_current_thread().build().unwrap();
        let response = runtime.block_on(accept(&request, &settings, &self.queue));
        Outcome {
            status: response.status().as_u16(),
            body: serde_json::from_str(response.body()).unwrap(),
            queued: self.queue.sent.lock().unwrap().pop(),
        }
    }
}

fn send(request: Request<String>) -> Outcome {
    Ingress::default().send(request)
}

fn press_with(secret: &str, path: &str, body: impl ToString) -> Request<String> {
    Request::post(path).header("x-webhook-secret", secret).body(body.to_string()).unwrap()
}

fn press(route: Route, body: impl ToString) -> Request<String> {
    press_with(SECRET, route.path(), body)
}

fn signed_with(secret: &str, seconds_ago: i64, body: impl ToString) -> Request<String> {
    let body = body.to_string();
    let timestamp = SystemTime::UNIX_EPOCH.elapsed().unwrap().as_secs() as i64 - seconds_ago;
    let mac = Hmac::<sha2::Sha256>::new_from_slice(secret.as_bytes()).unwrap();
    let digest = mac.chain_update(format!("v0:{timestamp}:{body}")).finalize().into_bytes();
    Request::post(Route::Slack.path())
        .header("X-Slack-Request-Timestamp", timestamp)
        .header("X-Slack-Signature", format!("v0={}", hex::encode(digest)))
        .body(body)
        .unwrap()
}

fn signed(body: impl ToString) -> Request<String> {
    signed_with(SECRET, 0, body)
}

#[test]
fn version_1_jobs_are_read_and_written_unchanged() {
    let triggers = [
        r#"{"type":"confluence","page_id":"123"}"#,
        r#"{"type":"jira","issue_key":"PAY-7"}"#,
        r#"{"type":"slack","channel":"C1","ts":"1.2","thread_ts":null,"message":{"text":"Hi"}}"#,
    ];
    let groups = triggers.map(|trigger| {
        let json = format!(
            r#"{{"version":1,"id":"0123456789abcdef","accepted_at":5,"force":false,"trigger":{trigger}}}"#
        );
        let job: Job = serde_json::from_str(&json).unwrap();
        assert_eq!(serde_json::to_string(&job).unwrap(), json);
        Trigger::group(&job.trigger)
    });
    assert_eq!(groups, ["page:123", "ticket:PAY-7", "thread:C1:1.2"]);
}
