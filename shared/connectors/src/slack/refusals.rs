//! Slack reports most failures as a 200 with `ok: false`.

use serde::Deserialize;

use crate::Error;
use crate::error::OPERATOR;
use crate::transport::Reply;

#[derive(Deserialize)]
struct Outcome {
    ok: bool,
    error: Option<String>,
    needed: Option<String>,
}

pub(super) fn accepted(reply: Reply) -> Result<Reply, Error> {
    match reply.json::<Outcome>() {
        Ok(Outcome { ok: true, .. }) if reply.status.is_success() => Ok(reply),
        Ok(outcome) => Err(refusal(&reply, &outcome)),
        Err(unreadable) if reply.status.is_success() => Err(unreadable),
        Err(_) => Err(Error::NeedsAction(format!(
            "Slack's API answered HTTP {}. {OPERATOR} must check SLACK_API_URL.",
            reply.status.as_u16()
        ))),
    }
}

fn refusal(reply: &Reply, outcome: &Outcome) -> Error {
    let code = keyword(outcome.error.as_deref()).unwrap_or("no reason given");
    match code {
        "ratelimited" | "rate_limited" => reply.throttled(),
        // These may follow a partial success.
        "fatal_error"
        | "internal_error"
        | "service_unavailable"
        | "request_timeout"
        | "team_added_to_org" => reply.passing(&format!("is failing ({code})")),
        "invalid_auth"
        | "not_authed"
        | "token_expired"
        | "token_revoked"
        | "account_inactive"
        | "not_allowed_token_type" => Error::Credentials(format!(
            "Slack refused the bot token ({code}). {OPERATOR} must store the app's current Bot \
             User OAuth Token as SLACK_BOT_TOKEN."
        )),
        "missing_scope" => missing_scope(keyword(outcome.needed.as_deref())),
        "not_in_channel" | "channel_not_found" => Error::NeedsAction(format!(
            "The bot is not in this channel ({code}). A member must add it with /invite."
        )),
        "is_archived" => {
            Error::NeedsAction("The channel is archived. A member must unarchive it.".into())
        }
        "messages_tab_disabled" => Error::NeedsAction(format!(
            "The Slack app takes no direct messages. {OPERATOR} must turn on its Messages tab \
             under App Home."
        )),
        "thread_not_found" | "message_not_found" | "file_not_found" | "file_deleted"
        | "not_visible" => {
            Error::NotFound(format!("Slack no longer has it, or hides it from the bot ({code})."))
        }
        "msg_too_long"
        | "msg_blocks_too_long"
        | "metadata_too_large"
        | "file_upload_size_restricted" => {
            Error::TooLarge(format!("Slack found the post too large ({code})."))
        }
        _ if code.starts_with("restricted_action") => Error::NeedsAction(format!(
            "The bot may not post here ({code}). A Slack administrator must allow it."
        )),
        _ => Error::NeedsAction(format!(
            "Slack refused the request ({code}). {OPERATOR} must look into it."
        )),
    }
}

pub(super) fn missing_scope(scope: Option<&str>) -> Error {
    let scope = scope.map_or("a scope of its manifest".into(), |name| format!("the scope {name}"));
    Error::NeedsAction(format!(
        "The Slack app lacks {scope}. {OPERATOR} must add it under OAuth & Permissions and \
         reinstall the app."
    ))
}

/// An error code or a list of scopes. Anything else in a response is not ours to repeat.
fn keyword(text: Option<&str>) -> Option<&str> {
    let is_plain = |byte: u8| byte.is_ascii_lowercase() || b"_:,.".contains(&byte);
    text.filter(|text| (1..=80).contains(&text.len()) && text.bytes().all(is_plain))
}
