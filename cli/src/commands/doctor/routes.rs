//! The three routes, probed with requests that can start no review.

use std::time::Duration;

use anyhow::Result;
use futures::future::join_all;
use reqreview_settings::{Setting, Settings};
use reqreview_triggers::{Route, SECRET_HEADER};
use reqwest::Client;
use secrecy::ExposeSecret;

use super::Check;

const TIME_LIMIT: Duration = Duration::from_secs(20);

pub async fn check(settings: &Settings, base_url: Option<&str>) -> Result<Vec<Check>> {
    let Some(base_url) = base_url else {
        return Ok(vec![Check::skip("Routes", "name them with --url or --stack")]);
    };
    let client =
        reqreview_http::client(base_url.starts_with("http:")).timeout(TIME_LIMIT).build()?;
    Ok(join_all(Route::ALL.map(|route| probe(&client, base_url, route, settings))).await)
}

async fn probe(client: &Client, base_url: &str, route: Route, settings: &Settings) -> Check {
    let subject = match route {
        Route::Confluence => "Confluence route",
        Route::Jira => "Jira route",
        Route::Slack => "Slack route",
    };
    let url = format!("{base_url}{}", route.path());
    // The body names no page or ticket, so even with the secret nothing is queued.
    let status = async |secret: Option<&str>| {
        let mut request = client.post(&url).header("content-type", "application/json").body("{}");
        if let Some(secret) = secret {
            request = request.header(SECRET_HEADER, secret);
        }
        request.send().await.ok().map(|response| response.status().as_u16())
    };
    let without_secret = status(None).await;
    if without_secret != Some(401) {
        return Check::fail(subject, format!("{url} {}", fix(without_secret)));
    }
    let secret = settings.secret(Setting::ATLASSIAN_WEBHOOK_SECRET);
    let Some(secret) = secret.filter(|_| route != Route::Slack) else {
        return Check::ok(subject, "answers 401 without a credential");
    };
    match status(Some(secret.expose_secret())).await {
        Some(400) => Check::ok(subject, "answers 401 without the secret, and accepts the secret"),
        Some(401) => Check::fail(
            subject,
            "refuses our ATLASSIAN_WEBHOOK_SECRET: give the server the same value, and restart \
             `reqreview serve` if that is what runs there",
        ),
        other => Check::fail(subject, format!("{url} {}", fix(other))),
    }
}

fn fix(status: Option<u16>) -> String {
    let Some(status) = status else {
        return "cannot be reached: start `reqreview serve` and its tunnel, or correct the address"
            .into();
    };
    let fix = match status {
        200..300 => "it lets anyone in, so it is not reqreview: correct the address",
        429 => "it is throttled: try again shortly",
        500.. => "ingress is down or cannot read its secret: its log says which",
        _ => "something else answers there: correct the address, or deploy again",
    };
    format!("answers {status}; {fix}")
}
