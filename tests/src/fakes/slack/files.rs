//! Files: their methods, and the hosts that hold their bytes.

use axum::response::{Html, IntoResponse, Redirect, Response};
use serde_json::{Value, json};

use super::methods::{Outcome, from_bot, logs_in};
use super::{Upload, Workspace};
use crate::fakes::api::{Request, status, text};

pub(super) fn add(workspace: &mut Workspace, origin: &str, name: &str, bytes: Vec<u8>) -> Value {
    let id = format!("F{}", workspace.files.len());
    let (filetype, mode) = match name.rsplit_once('.') {
        None => ("text", "snippet"),
        Some((_, "canvas")) => ("quip", "quip"),
        Some((_, "md")) => ("markdown", "hosted"),
        Some((_, "txt")) => ("text", "hosted"),
        Some((_, extension)) => (extension, "hosted"),
    };
    let json = json!({
        "id": id, "name": name, "title": name, "filetype": filetype, "mode": mode,
        "size": bytes.len(), "url_private": format!("{origin}/files-pri/{id}"),
        "url_private_download": format!("{origin}/files-pri/{id}/download"),
    });
    workspace.files.push(Upload { name: name.into(), bytes, json: json.clone(), shared_in: None });
    json
}

pub(super) fn call(
    workspace: &mut Workspace,
    request: &Request,
    method: &str,
    arguments: &Value,
) -> Outcome {
    let argument = |name: &str| arguments[name].as_str().ok_or("invalid_arguments");
    match method {
        "files.info" => {
            Ok(json!({ "file": workspace.file(argument("file")?).ok_or("file_not_found")?.json }))
        }
        "canvases.getContent" => {
            let canvas = workspace.file(argument("canvas_id")?).ok_or("canvas_not_found")?;
            Ok(json!({ "content": String::from_utf8_lossy(&canvas.bytes) }))
        }
        "files.getUploadURLExternal" => {
            let length: usize = argument("length")?.parse().map_err(|_| "invalid_arguments")?;
            let origin = format!("http://{}", request.header("host"));
            let file = add(workspace, &origin, argument("filename")?, Vec::new());
            let id = text(&file["id"]);
            workspace.file(id).expect("just added").json["size"] = json!(length);
            Ok(json!({ "file_id": id, "upload_url": format!("{origin}/upload/{id}") }))
        }
        "files.completeUploadExternal" => {
            let files: Value =
                serde_json::from_str(argument("files")?).map_err(|_| "invalid_arguments")?;
            let (channel, root) = (argument("channel_id")?, argument("thread_ts")?);
            let file = (workspace.file(text(&files[0]["id"])))
                .filter(|file| file.json["size"] == file.bytes.len() && file.shared_in.is_none())
                .ok_or("file_not_found")?;
            file.shared_in = Some((channel.into(), root.into()));
            let mut message = from_bot();
            message["files"] = json!([file.json]);
            workspace.add_message(channel, Some(root), message);
            Ok(json!({ "files": files }))
        }
        _ => Err("unknown_method"),
    }
}

/// Redirects once, so that a client has to send the token again.
pub(super) fn download(workspace: &mut Workspace, request: &Request, id: &str) -> Response {
    if !logs_in(workspace, request) || !workspace.scopes.contains(&"files:read") {
        return Redirect::temporary("/signin").into_response();
    }
    if request.query("origin_team").is_none() {
        return Redirect::temporary(&format!("/files-pri/{id}?origin_team=1")).into_response();
    }
    match workspace.file(id) {
        Some(file) if file.name.ends_with(".html") => Html(file.bytes.clone()).into_response(),
        Some(file) => file.bytes.clone().into_response(),
        None => status(404).into_response(),
    }
}

pub(super) fn receive(workspace: &mut Workspace, request: &Request, id: &str) -> Response {
    let Some(file) = workspace.file(id) else { return status(404).into_response() };
    file.bytes = request.body.to_vec();
    "OK".into_response()
}

pub(super) fn sign_in_page() -> Response {
    let page =
        "<!DOCTYPE html><html><title>Slack</title><p>You must sign in to continue.</p></html>";
    Html(page).into_response()
}
