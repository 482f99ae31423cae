//! The Web API.

use axum::response::{IntoResponse, Response};
use serde_json::{Value, json};

use super::{BOT_ID, BOT_USER, TEAM, Workspace, blocks, files};
use crate::fakes::api::{Request, answer, status, text};

/// A method's answer, or its `error`.
pub(super) type Outcome = Result<Value, &'static str>;

pub(super) fn route(workspace: &mut Workspace, request: &Request) -> Response {
    match request.segments()[..] {
        ["api", method] => {
            let body = call(workspace, request, method);
            ([("x-oauth-scopes", workspace.scopes.join(","))], answer(200, body)).into_response()
        }
        ["files-pri", id, ..] => files::download(workspace, request, id),
        ["upload", id] => files::receive(workspace, request, id),
        ["signin"] => files::sign_in_page(),
        _ => status(404).into_response(),
    }
}

pub(super) fn logs_in(workspace: &Workspace, request: &Request) -> bool {
    request.header("authorization").strip_prefix("Bearer ") == Some(&workspace.token)
}

fn call(workspace: &mut Workspace, request: &Request, method: &str) -> Value {
    let refusal = |error| json!({ "ok": false, "error": error });
    if !logs_in(workspace, request) {
        return refusal("invalid_auth");
    }
    let arguments = match request.json() {
        Value::Null => json!(request.form()),
        _ if matches!(
            method,
            "conversations.replies" | "files.info" | "files.getUploadURLExternal"
        ) =>
        {
            return refusal("invalid_arguments");
        }
        json => json,
    };
    let channel = arguments["channel"].as_str().unwrap_or(text(&arguments["channel_id"]));
    if let Some(needed) = scope(method, channel).filter(|scope| !workspace.scopes.contains(scope)) {
        return json!({ "ok": false, "error": "missing_scope", "needed": needed });
    }
    if workspace.left_channels.iter().any(|left| left == channel) {
        return refusal("not_in_channel");
    }
    let outcome = match method {
        "auth.test" => {
            Ok(json!({ "team": "Acme", "team_id": TEAM, "user_id": BOT_USER, "bot_id": BOT_ID }))
        }
        "conversations.replies" => replies(workspace, channel, &arguments),
        "chat.postMessage" => post(workspace, channel, &arguments),
        "chat.update" => update(workspace, channel, &arguments),
        _ => files::call(workspace, request, method, &arguments),
    };
    outcome.map_or_else(refusal, |mut body| {
        body["ok"] = json!(true);
        body
    })
}

fn scope(method: &str, channel: &str) -> Option<&'static str> {
    Some(match method {
        "conversations.replies" if channel.starts_with('D') => "im:history",
        "conversations.replies" if channel.starts_with('G') => "groups:history",
        "conversations.replies" => "channels:history",
        "chat.postMessage" | "chat.update" => "chat:write",
        "files.info" => "files:read",
        "files.getUploadURLExternal" | "files.completeUploadExternal" => "files:write",
        "canvases.getContent" => "canvases:read",
        _ => return None,
    })
}

/// Accounts of the order differ, so this takes the least convenient: the newest page first, and
/// the root on every page.
fn replies(workspace: &Workspace, channel: &str, arguments: &Value) -> Outcome {
    let number = |name: &str| text(&arguments[name]).parse::<usize>().ok();
    let thread = workspace.thread(channel, text(&arguments["ts"])).ok_or("thread_not_found")?;
    let oldest = text(&arguments["oldest"]);
    let replies: Vec<&Value> = thread[1..].iter().filter(|one| text(&one["ts"]) > oldest).collect();
    let end = number("cursor").unwrap_or(replies.len()).min(replies.len());
    let start = end.saturating_sub(number("limit").unwrap_or(1000).min(workspace.page_size));
    let mut messages = vec![thread[0].clone()];
    messages.extend(replies[start..end].iter().copied().cloned());
    if arguments["include_all_metadata"] != "true" {
        for metadata in messages.iter_mut().filter_map(|message| message.get_mut("metadata")) {
            *metadata = json!({ "event_type": metadata["event_type"] });
        }
    }
    let cursor = if start > 0 { start.to_string() } else { String::new() };
    Ok(json!({
        "messages": messages, "has_more": start > 0, "response_metadata": { "next_cursor": cursor },
    }))
}

pub(super) fn from_bot() -> Value {
    json!({ "type": "message", "user": BOT_USER, "bot_id": BOT_ID, "team": TEAM })
}

fn fill(message: &mut Value, arguments: &Value) -> Result<(), &'static str> {
    blocks::fault(arguments).map_or(Ok(()), Err)?;
    let metadata = &arguments["metadata"];
    if !metadata.is_null() && !metadata["event_payload"].is_object() {
        return Err("invalid_metadata_format");
    }
    message["text"] = arguments["text"].clone();
    message["blocks"] = arguments["blocks"].clone();
    if metadata["event_type"].as_str().is_some_and(|name| !name.contains('.')) {
        message["metadata"] = metadata.clone();
    }
    Ok(())
}

fn post(workspace: &mut Workspace, channel: &str, arguments: &Value) -> Outcome {
    let mut message = from_bot();
    fill(&mut message, arguments)?;
    // A `thread_ts` that is no root puts the post in the channel itself.
    let root = arguments["thread_ts"].as_str().filter(|ts| workspace.thread(channel, ts).is_some());
    let message = workspace.add_message(channel, root, message);
    Ok(json!({ "channel": channel, "ts": message["ts"], "message": message }))
}

fn update(workspace: &mut Workspace, channel: &str, arguments: &Value) -> Outcome {
    let message = workspace.message(channel, text(&arguments["ts"])).ok_or("message_not_found")?;
    if message["bot_id"] != BOT_ID {
        return Err("cant_update_message");
    }
    if text(&arguments["text"]).len() > 4_000 {
        return Err("msg_too_long");
    }
    fill(message, arguments)?;
    message["edited"] = json!({ "user": BOT_USER });
    Ok(json!({ "channel": channel, "ts": message["ts"] }))
}
