//! Which Slack events ask for a review. The rest are dropped here and cost no job.

use http::HeaderMap;
use reqreview_settings::{Setting, Settings};
use serde_json::Value;

use crate::SlackMessage;

/// Why an event starts nothing.
#[derive(Debug, Clone, Copy)]
pub enum Ignored {
    NotAddressedToUs,
    EditOrHousekeeping,
    NotFromAPerson,
    OtherOrganisation,
    ChannelNotListed,
    NoChannelOrTimestamp,
}

const KEPT_FIELDS: [&str; 6] = ["ts", "user", "text", "blocks", "attachments", "files"];

pub fn request(
    envelope: &Value,
    headers: &HeaderMap,
    settings: &Settings,
) -> Result<SlackMessage, Ignored> {
    let event = &envelope["event"];
    let channel = event["channel"].as_str().unwrap_or_default();
    // A mention has no `channel_type`, and Slack has been seen to raise one in a direct message.
    let is_direct = event["channel_type"] == "im" || channel.starts_with('D');
    let is_for_us = event["type"] == "app_mention" || (event["type"] == "message" && is_direct);
    let is_new =
        matches!(event["subtype"].as_str(), None | Some("file_share" | "thread_broadcast"))
            && event["edited"].is_null();
    let listed = settings.list(Setting::SLACK_CHANNELS);

    if envelope["type"] != "event_callback" || !is_for_us {
        return Err(Ignored::NotAddressedToUs);
    } else if !is_from_a_person(envelope) {
        return Err(Ignored::NotFromAPerson);
    } else if !is_new {
        return Err(Ignored::EditOrHousekeeping);
    } else if !is_from_our_organisation(envelope) {
        return Err(Ignored::OtherOrganisation);
    } else if !(is_direct || listed.is_empty() || listed.contains(&channel)) {
        return Err(Ignored::ChannelNotListed);
    }

    let ts = identifier(&event["ts"]).ok_or(Ignored::NoChannelOrTimestamp)?;
    Ok(SlackMessage {
        channel: identifier(&event["channel"]).ok_or(Ignored::NoChannelOrTimestamp)?,
        thread_ts: identifier(&event["thread_ts"]).filter(|root| *root != ts),
        ts,
        is_retry: headers.contains_key("x-slack-retry-num"),
        message: KEPT_FIELDS
            .into_iter()
            .filter_map(|name| Some((name, event.get(name)?.clone())))
            .collect(),
    })
}

fn is_from_a_person(envelope: &Value) -> bool {
    let (event, installation) = (&envelope["event"], &envelope["authorizations"][0]);
    let is_ourselves = installation["is_bot"] != false && installation["user_id"] == event["user"];
    text(&event["user"]).is_some_and(|user| user != "USLACKBOT")
        && text(&event["bot_id"]).is_none()
        && !is_ourselves
}

fn is_from_our_organisation(envelope: &Value) -> bool {
    let (event, installation) = (&envelope["event"], &envelope["authorizations"][0]);
    // In a shared channel the envelope's own ids can be the other organisation's.
    let ours = if installation.is_object() { installation } else { envelope };
    let is_shared = envelope["is_ext_shared_channel"].as_bool();
    let author = [&event["user_team"], &event["team"], &event["files"][0]["user_team"]];
    let Some(team) = author.into_iter().find_map(text) else { return is_shared != Some(true) };
    // On Enterprise Grid, colleagues come from sibling workspaces.
    let is_sibling = text(&installation["enterprise_id"]).is_some() && is_shared == Some(false);
    ours["team_id"] == team || ours["enterprise_id"] == team || is_sibling
}

fn text(value: &Value) -> Option<&str> {
    value.as_str().filter(|text| !text.is_empty())
}

/// A channel id or a timestamp, fit to name a FIFO group.
fn identifier(value: &Value) -> Option<String> {
    text(value)
        .filter(|id| id.len() <= 40 && id.chars().all(|c| c.is_ascii_alphanumeric() || c == '.'))
        .map(str::to_owned)
}
