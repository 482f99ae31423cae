//! The bot's token and its scopes.

use reqreview_connectors::Connectors;
use reqreview_connectors::slack::{Identity, REQUIRED_SCOPES};
use reqreview_settings::{Setting, Settings};
use tokio::time::Instant;

use super::{Check, route_secret};

const ADD_SCOPES: &str = "under OAuth & Permissions, then reinstall the app";

pub async fn check(settings: &Settings, connectors: &Connectors, deadline: Instant) -> Vec<Check> {
    let ours = [Setting::SLACK_BOT_TOKEN, Setting::SLACK_SIGNING_SECRET];
    if ours.iter().all(|&setting| settings.get(setting).is_none()) {
        return vec![Check::skip("Slack", "not set up; `reqreview setup` prints the steps")];
    }
    let mut checks = match async { connectors.slack(deadline)?.identity().await }.await {
        Err(error) => vec![Check::fail("Slack token", error)],
        Ok(Identity { bot_id: None, .. }) => vec![Check::fail(
            "Slack token",
            "it is a person's: set SLACK_BOT_TOKEN to the Bot User OAuth Token, which starts xoxb-",
        )],
        Ok(identity) => {
            let workspace = identity.team.as_deref().unwrap_or("the workspace");
            vec![Check::ok("Slack token", format!("a bot in {workspace}")), scopes(&identity)]
        }
    };
    let fix = "copy it from the Slack app's Basic Information page";
    checks.push(route_secret(settings, Setting::SLACK_SIGNING_SECRET, "Signing secret", fix));
    checks.extend(channels(settings));
    checks
}

/// Events name a channel only by its id, so a name matches none.
fn channels(settings: &Settings) -> Option<Check> {
    let is_id =
        |channel: &&str| channel.chars().all(|c| c.is_ascii_uppercase() || c.is_ascii_digit());
    let name = settings.list(Setting::SLACK_CHANNELS).into_iter().find(|it| !is_id(it))?;
    let fix =
        "in SLACK_CHANNELS, use the id at the foot of the channel's details, such as C0123ABCD";
    Some(Check::fail("Slack channels", format!("{name} is no channel id: {fix}")))
}

fn scopes(identity: &Identity) -> Check {
    const SUBJECT: &str = "Slack scopes";
    let missing: Vec<&str> =
        REQUIRED_SCOPES.iter().copied().filter(|scope| identity.lacks(scope)).collect();
    if identity.scopes.is_none() {
        Check::skip(SUBJECT, "Slack did not list them")
    } else if !missing.is_empty() {
        Check::fail(SUBJECT, format!("add {} {ADD_SCOPES}", missing.join(", ")))
    } else if identity.lacks("files:write") {
        Check::warn(SUBJECT, format!("to attach reviews as Markdown, add files:write {ADD_SCOPES}"))
    } else {
        Check::ok(SUBJECT, "all granted")
    }
}
