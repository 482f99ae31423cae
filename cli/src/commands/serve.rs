//! `reqreview serve`: ingress and the worker in one process.

mod workers;

use std::net::SocketAddr;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use axum::Router;
use axum::body::to_bytes;
use axum::extract::{Request, State};
use axum::response::Response;
use reqreview_settings::{Setting, Settings};
use reqreview_triggers::{MAX_REQUEST_BYTES, Refusal, Route, accept};
use tokio::net::TcpListener;
use tokio::sync::{mpsc, oneshot};
use tokio::time::timeout;
use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use crate::local;
use workers::Workers;

/// How long Ctrl-C waits for the accepted requests before it reports them instead.
const GRACE: Duration = Duration::from_secs(60);
/// For a request that is still arriving at Ctrl-C.
const LAST_REQUEST_TIME: Duration = Duration::from_secs(2);

#[derive(clap::Args)]
pub struct Args {
    /// Where to listen
    #[arg(long, value_name = "IP:PORT", default_value = "127.0.0.1:5001")]
    address: SocketAddr,
    /// Team standards [default: ./reqreview.toml, if there is one]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
}

struct Ingress {
    settings: Settings,
    workers: Arc<Workers>,
}

pub async fn run(args: Args) -> Result<ExitCode> {
    let settings = local::settings();
    let standards = local::standards(args.config.as_deref())?;
    let open_routes = open_routes(&settings)?;
    start_logging();
    let mut interrupts = interrupts()?;
    let listener = TcpListener::bind(args.address).await.with_context(|| {
        format!("cannot listen on {}; choose another address with --address", args.address)
    })?;
    let address = listener.local_addr()?;

    let workers = Arc::new(Workers::new(settings.clone(), standards).await);
    let mut running = workers.start();
    let model = settings.get(Setting::REVIEW_MODEL).unwrap_or("rules");
    local::tell(&format!("Listening on http://{address} and reviewing with {model}"));
    for route in open_routes {
        local::tell(&format!("  POST {}", route.path()));
    }
    let ingress = Arc::new(Ingress { settings, workers: Arc::clone(&workers) });
    let (close, closed) = oneshot::channel::<()>();
    let server = axum::serve(listener, Router::new().fallback(answer).with_state(ingress))
        .with_graceful_shutdown(async { _ = closed.await });
    let server = tokio::spawn(server.into_future());

    interrupts.recv().await;
    drop(close);
    _ = timeout(LAST_REQUEST_TIME, server).await;
    if !workers.queue.is_empty() {
        local::tell("Finishing the accepted requests. Press Ctrl-C again to report them instead.");
        tokio::select! {
            _ = timeout(GRACE, workers.idle()) => {}
            _ = interrupts.recv() => {}
        }
    }
    running.shutdown().await;
    tokio::select! {
        is_all_answered = workers.report_the_rest() => {
            Ok(if is_all_answered { ExitCode::SUCCESS } else { ExitCode::from(2) })
        }
        _ = interrupts.recv() => anyhow::bail!("stopped before every request had its answer"),
    }
}

async fn answer(State(ingress): State<Arc<Ingress>>, request: Request) -> Response<String> {
    let (parts, body) = request.into_parts();
    // Past the limit, so that a wrong credential is still refused first, as on Lambda.
    let Ok(body) = to_bytes(body, 6 * MAX_REQUEST_BYTES).await else {
        return Refusal::TooLarge.into_response();
    };
    accept(&Request::from_parts(parts, body), &ingress.settings, &*ingress.workers.queue).await
}

/// A route without its secret refuses every request.
fn open_routes(settings: &Settings) -> Result<Vec<Route>> {
    let secret = |route: &Route| match route {
        Route::Confluence | Route::Jira => Setting::ATLASSIAN_WEBHOOK_SECRET,
        Route::Slack => Setting::SLACK_SIGNING_SECRET,
    };
    let open: Vec<Route> =
        Route::ALL.into_iter().filter(|route| settings.secret(secret(route)).is_some()).collect();
    anyhow::ensure!(
        !open.is_empty(),
        "every route would be closed: set {} or {}, in the environment or in .env",
        Setting::ATLASSIAN_WEBHOOK_SECRET,
        Setting::SLACK_SIGNING_SECRET
    );
    Ok(open)
}

/// Ours only: other crates log payloads.
fn start_logging() {
    let lines = tracing_subscriber::fmt::layer().with_writer(std::io::stderr).with_target(false);
    let ours = Targets::new().with_target("reqreview", Level::INFO);
    tracing_subscriber::registry().with(lines).with(ours).init();
}

/// One message for each Ctrl-C, or each request from a service manager to stop.
fn interrupts() -> Result<mpsc::UnboundedReceiver<()>> {
    #[cfg(unix)]
    let signals = {
        use tokio::signal::unix::{SignalKind, signal};
        [signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?]
    };
    #[cfg(windows)]
    let signals = [tokio::signal::windows::ctrl_c()?];
    let (sender, receiver) = mpsc::unbounded_channel();
    for mut signal in signals {
        let sender = sender.clone();
        tokio::spawn(
            async move { while signal.recv().await.is_some() && sender.send(()).is_ok() {} },
        );
    }
    Ok(receiver)
}
