//! `reqreview doctor`: checks a set-up without changing it, and names the fix for each fault.

mod atlassian;
mod check;
mod models;
mod queues;
mod routes;
mod slack;

use std::io::Write;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::Result;
use reqreview_connectors::Connectors;
use reqreview_settings::{Setting, Settings};
use reqreview_triggers::Route;
use tokio::time::Instant;

use super::setup::base_url;
use super::setup::stack::{self, Stack};
use crate::local;
use check::{Check, Verdict};

const SERVICE_TIME_LIMIT: Duration = Duration::from_secs(30);

#[derive(clap::Args)]
pub struct Args {
    /// Check a deployed stack's settings, routes and queues instead of the local settings
    #[arg(long, value_name = "NAME", num_args = 0..=1, default_missing_value = stack::DEFAULT_NAME)]
    stack: Option<String>,
    /// Check the routes at this address, such as a tunnel to `reqreview serve`
    #[arg(long, value_parser = base_url)]
    url: Option<String>,
    /// Check access to this Confluence page
    #[arg(long, value_name = "ID|URL")]
    page: Option<String>,
    /// Check access to this Jira ticket
    #[arg(long, value_name = "KEY|URL")]
    ticket: Option<String>,
}

pub async fn run(args: Args) -> Result<ExitCode> {
    let checks = match &args.stack {
        Some(name) => check_stack(name, &args)
            .await
            .unwrap_or_else(|error| vec![Check::fail("Stack", format!("{error:#}"))]),
        None => check_local(&args).await?,
    };
    let mut output = anstream::stdout();
    for check in &checks {
        writeln!(output, "{check}")?;
    }
    let failures = checks.iter().filter(|check| check.verdict == Verdict::Fail).count();
    match failures {
        0 => writeln!(output, "\nNo check failed.")?,
        1 => writeln!(output, "\n1 check failed.")?,
        _ => writeln!(output, "\n{failures} checks failed.")?,
    }
    Ok(ExitCode::from(u8::from(failures > 0)))
}

async fn check_local(args: &Args) -> Result<Vec<Check>> {
    let mut checks = vec![match local::standards(None) {
        Ok(_) => Check::ok("Standards", "valid"),
        Err(error) => Check::fail("Standards", format!("{error:#}")),
    }];
    checks.extend(check_services(&local::settings(), args.url.as_deref(), args).await?);
    Ok(checks)
}

async fn check_stack(name: &str, args: &Args) -> Result<Vec<Check>> {
    let stack = Stack::find(name).await?;
    let settings = stack.settings().await?;
    let url = base_url(args.url.as_deref().unwrap_or(stack.url(Route::Slack)?))?;
    let (services, queues) =
        tokio::join!(check_services(&settings, Some(&url), args), queues::check(&stack));
    Ok([vec![Check::ok("Stack", name)], services?, queues].concat())
}

async fn check_services(settings: &Settings, url: Option<&str>, args: &Args) -> Result<Vec<Check>> {
    let connectors = Connectors::new(settings)?;
    let deadline = Instant::now() + SERVICE_TIME_LIMIT;
    let (models, atlassian, slack, routes) = tokio::join!(
        models::check(settings),
        atlassian::check(settings, &connectors, deadline, args),
        slack::check(settings, &connectors, deadline),
        routes::check(settings, url),
    );
    Ok([vec![kill_switch(settings)], models, atlassian, slack, routes?].concat())
}

fn kill_switch(settings: &Settings) -> Check {
    if settings.reviews_enabled() {
        Check::ok("Reviews", "enabled")
    } else {
        Check::fail("Reviews", "paused: set REVIEWS_ENABLED (a stack's ReviewsEnabled) to true")
    }
}

/// Ingress closes the routes of a secret that is absent or a placeholder.
fn route_secret(settings: &Settings, setting: Setting, subject: &'static str, fix: &str) -> Check {
    match settings.secret(setting) {
        Some(_) => Check::ok(subject, "set"),
        None => Check::fail(subject, format!("{setting} is not set, so requests get 401: {fix}")),
    }
}
