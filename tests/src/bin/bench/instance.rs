//! One function process on a bare Lambda runtime API, so that no emulator's time is in a figure.

use std::process::Stdio;
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use anyhow::{Context, Result, bail};
use axum::body::Bytes;
use axum::http::StatusCode;
use axum::routing::{get, post};
use axum::{Json, Router};
use reqreview_tests::fakes::server::{Network, Server};
use serde_json::Value;
use tokio::process::{Child, Command};
use tokio::sync::Mutex;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};

const TIMEOUT: Duration = Duration::from_secs(600);

pub struct Instance {
    pub started: Instant,
    process: Child,
    events: UnboundedSender<Value>,
    answers: UnboundedReceiver<Bytes>,
    _runtime: Server,
}

impl Instance {
    pub async fn start(mut command: Command, environment: &[(&str, String)]) -> Result<Self> {
        let (events, waiting) = unbounded_channel();
        let (answered, answers) = unbounded_channel();
        let runtime = Server::start("lambda", api(waiting, answered), &Network::default()).await;
        command.env_clear().envs(environment.iter().cloned()).envs([
            ("AWS_LAMBDA_RUNTIME_API", runtime.url().trim_start_matches("http://")),
            ("AWS_LAMBDA_FUNCTION_NAME", "bench"),
            ("AWS_LAMBDA_FUNCTION_VERSION", "1"),
            ("AWS_LAMBDA_FUNCTION_MEMORY_SIZE", "1024"),
        ]);
        let started = Instant::now();
        let process = command.stdout(Stdio::null()).kill_on_drop(true).spawn()?;
        Ok(Self { started, process, events, answers, _runtime: runtime })
    }

    pub async fn invoke(&mut self, event: Value) -> Result<Value> {
        self.events.send(event)?;
        tokio::select! {
            Some(answer) = self.answers.recv() => Ok(serde_json::from_slice(&answer)?),
            status = self.process.wait() => bail!("the function ended with {}", status?),
        }
    }

    /// The most that has been resident, in MiB.
    pub fn peak_memory(&self) -> Result<f64> {
        let id = self.process.id().context("the function has ended")?;
        let status = std::fs::read_to_string(format!("/proc/{id}/status"))?;
        let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB"));
        Ok(peak.context("no VmHWM")?.trim().parse::<f64>()? / 1024.0)
    }
}

fn api(events: UnboundedReceiver<Value>, answers: UnboundedSender<Bytes>) -> Router {
    let events = Arc::new(Mutex::new(events));
    let next = async move || {
        let event = events.lock().await.recv().await;
        let deadline = SystemTime::UNIX_EPOCH.elapsed().unwrap() + TIMEOUT;
        let headers = [
            ("lambda-runtime-aws-request-id", fastrand::u64(..).to_string()),
            ("lambda-runtime-deadline-ms", deadline.as_millis().to_string()),
        ];
        (headers, Json(event))
    };
    let answer = async move |body: Bytes| {
        answers.send(body).map_or(StatusCode::GONE, |()| StatusCode::ACCEPTED)
    };
    Router::new()
        .route("/2018-06-01/runtime/invocation/next", get(next))
        .route("/2018-06-01/runtime/invocation/{id}/{outcome}", post(answer))
}
