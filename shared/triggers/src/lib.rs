//! Authenticates a request and turns it into a queued job. All that ingress needs.

mod automation;
mod job;
mod queue;
mod refusal;
mod route;
mod signature;
mod slack;

use std::time::{Duration, SystemTime};

use http::{HeaderMap, Method, Request, Response, StatusCode};
use reqreview_settings::Settings;
use serde_json::{Value, json};

pub use automation::SECRET_HEADER;
pub use job::{Job, SlackMessage, Trigger};
pub use queue::{Queue, QueueError, QueueMessage, group};
pub use refusal::Refusal;
pub use route::Route;

/// The largest request body that is accepted.
pub const MAX_REQUEST_BYTES: usize = 1024 * 1024;

/// Answers one HTTP request. Success is answered only once the queue has the job.
pub async fn accept(
    request: &Request<impl AsRef<[u8]>>,
    settings: &Settings,
    queue: &dyn Queue,
) -> Response<String> {
    answer(request, settings, queue).await.unwrap_or_else(Refusal::into_response)
}

async fn answer(
    request: &Request<impl AsRef<[u8]>>,
    settings: &Settings,
    queue: &dyn Queue,
) -> Result<Response<String>, Refusal> {
    let route = Route::of(request.uri().path()).ok_or(Refusal::NoSuchRoute)?;
    if request.method() != Method::POST {
        return Err(Refusal::NotPost);
    }
    let (headers, bytes) = (request.headers(), request.body().as_ref());
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
    match route {
        Route::Confluence | Route::Jira => automation::authenticate(headers, settings)?,
        Route::Slack => signature::verify(headers, bytes, settings, now)?,
    }
    if bytes.len() > MAX_REQUEST_BYTES {
        return Err(Refusal::TooLarge);
    }
    let body = serde_json::from_slice(bytes)
        .ok()
        .filter(Value::is_object)
        .ok_or(Refusal::Malformed("the body must be a JSON object"))?;

    let (trigger, started) = match route {
        Route::Confluence => {
            let page_id = automation::page_id(&body)?;
            let started = json!({"status": "started", "pageId": page_id});
            (Trigger::Confluence { page_id }, started)
        }
        Route::Jira => {
            let issue_key = automation::issue_key(&body)?;
            let started = json!({"status": "started", "issueKey": issue_key});
            (Trigger::Jira { issue_key }, started)
        }
        Route::Slack => return answer_slack(&body, headers, settings, queue, now).await,
    };
    let force = automation::force(&body)?;
    if !settings.reviews_enabled() {
        return Err(Refusal::Paused);
    }
    enqueue(Job::new(trigger, force, now), queue).await?;
    Ok(json_response(StatusCode::ACCEPTED, &started))
}

/// Queues even while reviews are paused: only the worker can tell the person so.
async fn answer_slack(
    body: &Value,
    headers: &HeaderMap,
    settings: &Settings,
    queue: &dyn Queue,
    now: Duration,
) -> Result<Response<String>, Refusal> {
    if body["type"] == "url_verification" {
        let challenge =
            body["challenge"].as_str().ok_or(Refusal::Malformed("challenge must be a string"))?;
        return Ok(json_response(StatusCode::OK, &json!({"challenge": challenge})));
    }
    let status = match slack::request(body, headers, settings) {
        Ok(message) => {
            enqueue(Job::new(Trigger::Slack(message), false, now), queue).await?;
            "started"
        }
        Err(reason) => {
            tracing::info!(?reason, "Slack event ignored");
            "ignored"
        }
    };
    Ok(json_response(StatusCode::OK, &json!({"status": status})))
}

async fn enqueue(job: Job, queue: &dyn Queue) -> Result<(), Refusal> {
    let subject = job.trigger.group();
    let message = QueueMessage::new(subject.clone(), job.id.clone(), &job);
    if message.body.len() > QueueMessage::MAX_BYTES {
        return Err(Refusal::TooLarge);
    }
    queue.send(message).await.map_err(|error| {
        tracing::error!(job = job.id, subject, %error, "job not queued");
        Refusal::NotQueued
    })?;
    tracing::info!(job = job.id, subject, force = job.force, "job queued");
    Ok(())
}

fn json_response(status: StatusCode, body: &Value) -> Response<String> {
    Response::builder()
        .status(status)
        .header(http::header::CONTENT_TYPE, "application/json")
        .body(body.to_string())
        .expect("the header is valid")
}
