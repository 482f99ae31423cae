//! Jira's issues, links and comments.

use axum::response::{IntoResponse, Response};
use serde_json::{Value, json};

use super::site::fits_property;
use super::{Comment, Site, Ticket, adf};
use crate::fakes::api::{Request, answer, items, status, text};

const COMMENT_CHARACTERS: usize = 32_767;
const COMMENTS: usize = 5_000;

pub(super) fn v3(site: &mut Site, request: &Request, path: &[&str]) -> Response {
    match (request.method.as_str(), path) {
        ("GET", ["myself"]) => answer(200, site.account().to_json()),
        ("POST", ["comment", "list"]) => by_ids(site, request),
        (_, ["comment", id, "properties", key]) => on_property(site, request, id, key),
        (_, ["issue", key, rest @ ..]) => match current_key(site, key) {
            Some(key) => on_issue(site, request, &key, rest),
            None => missing_issue(),
        },
        _ => error(405, "No such route"),
    }
}

fn error(status: u16, message: &str) -> Response {
    answer(status, json!({ "errorMessages": [message], "errors": {} }))
}

pub(super) fn missing_issue() -> Response {
    error(404, "Issue does not exist or you do not have permission to see it.")
}

fn current_key(site: &Site, key: &str) -> Option<String> {
    let key = key.to_ascii_uppercase();
    if site.tickets.contains_key(&key) {
        return Some(key);
    }
    let moved = site.tickets.iter().find(|(_, ticket)| ticket.old_key == Some(&key));
    moved.map(|(key, _)| key.clone())
}

fn on_issue(site: &mut Site, request: &Request, key: &str, path: &[&str]) -> Response {
    let ticket = &site.tickets[key];
    match (request.method.as_str(), path) {
        ("GET", []) => answer(200, issue(key, ticket, request)),
        ("GET", ["remotelink"]) if !site.has_linking => error(403, "Issue linking is disabled."),
        ("GET", ["remotelink"]) => answer(200, json!(ticket.links)),
        ("GET", ["comment"]) => list(site, request, key),
        (_, ["comment", ..]) if ticket.refuses_comments => {
            error(400, "You do not have the permission to comment on this issue.")
        }
        ("POST", ["comment"]) if site.comments_at(key).count() >= COMMENTS => {
            error(413, "The per-issue limit has been breached for comments.")
        }
        ("POST", ["comment"]) => write(site, request, key, None),
        (_, ["comment", id]) if !site.comments_at(key).any(|comment| comment.id == *id) => {
            error(404, "Can not find a comment for the id.")
        }
        (_, ["comment", id]) if site.comments[*id].author != site.account() => {
            error(400, "You do not have the permission to edit this comment.")
        }
        ("PUT", ["comment", id]) => write(site, request, key, Some(id)),
        _ => error(405, "No such route"),
    }
}

fn by_ids(site: &Site, request: &Request) -> Response {
    let json = request.json();
    let ids = items(&json["ids"]);
    if !(1..=1000).contains(&ids.len()) || !ids.iter().all(Value::is_u64) {
        return error(400, "Give 1 to 1000 comment ids.");
    }
    let comments = ids.iter().filter_map(|id| site.comments.get(&id.to_string()));
    let with_properties = expands(request, "properties");
    let values: Vec<Value> =
        comments.map(|one| to_json(one, &Ticket::default(), with_properties)).collect();
    answer(200, json!({ "isLast": true, "total": values.len(), "values": values }))
}

fn on_property(site: &mut Site, request: &Request, id: &str, key: &str) -> Response {
    let Some(comment) = site.comments.get_mut(id) else { return error(404, "No such comment.") };
    match request.method.as_str() {
        "PUT" if !fits_property(key, &request.json()) => error(400, "The value is too long."),
        "PUT" => {
            let old = comment.properties.insert(key.into(), request.json());
            status(if old.is_some() { 200 } else { 201 }).into_response()
        }
        "DELETE" if comment.properties.remove(key).is_some() => status(204).into_response(),
        "DELETE" => error(404, "No such property."),
        _ => error(405, "No such route"),
    }
}

fn expands(request: &Request, what: &str) -> bool {
    request.query("expand").is_some_and(|expand| expand.split(',').any(|one| one == what))
}

fn issue(key: &str, ticket: &Ticket, request: &Request) -> Value {
    let project_type = if ticket.is_service_desk { "service_desk" } else { "software" };
    let mut fields = json!({
        "summary": ticket.summary, "description": ticket.description,
        "project": { "projectTypeKey": project_type },
    });
    let mut names = json!({ "summary": "Summary", "description": "Description" });
    for ((label, value), number) in ticket.custom_fields.iter().zip(10_040..) {
        let id = format!("customfield_{number}");
        fields[&id] = value.clone();
        names[&id] = json!(label);
    }
    let mut issue = json!({ "id": "10001", "key": key, "fields": fields });
    if expands(request, "names") {
        issue["names"] = names;
    }
    issue
}

fn to_json(comment: &Comment, ticket: &Ticket, with_properties: bool) -> Value {
    let mut json = json!({
        "id": comment.id, "author": comment.author.to_json(), "body": comment.body,
        "created": "2027-01-02T12:00:00.000+0000",
        "jsdPublic": !(ticket.is_service_desk && comment.is_internal()),
    });
    if let Some(role) = comment.role {
        json["visibility"] = json!({ "type": "role", "value": role });
    }
    if with_properties {
        let properties = comment.properties.iter();
        json["properties"] =
            properties.map(|(key, value)| json!({ "key": key, "value": value })).collect();
    }
    json
}

fn list(site: &Site, request: &Request, key: &str) -> Response {
    let mut all: Vec<&Comment> = site.comments_at(key).collect();
    if request.query("orderBy").as_deref() == Some("-created") {
        all.reverse();
    }
    let start = request.number("startAt").unwrap_or(0);
    let size = request.number("maxResults").unwrap_or(100).min(100).min(site.page_size);
    let page = all.iter().skip(start).take(size);
    let with_properties = expands(request, "properties") && !site.ignores_properties;
    let page: Vec<Value> =
        page.map(|one| to_json(one, &site.tickets[key], with_properties)).collect();
    answer(
        200,
        json!({ "startAt": start, "maxResults": size, "total": all.len(), "comments": page }),
    )
}

fn write(site: &mut Site, request: &Request, key: &str, replaces: Option<&str>) -> Response {
    let json = request.json();
    let (body, properties) = (&json["body"], items(&json["properties"]));
    if !adf::is_valid(body) {
        return error(400, "INVALID_INPUT");
    }
    if body.to_string().encode_utf16().count() > COMMENT_CHARACTERS {
        return error(400, "CONTENT_LIMIT_EXCEEDED");
    }
    if !properties.iter().all(|one| fits_property(text(&one["key"]), &one["value"])) {
        return error(400, "The property's value is too long.");
    }
    let ticket = site.tickets[key].clone();
    let is_ignored = site.ignores_properties && replaces.is_some();
    let comment = match replaces.and_then(|id| site.comments.get_mut(id)) {
        Some(comment) => {
            comment.body = body.clone();
            comment.version += 1;
            if is_ignored {
                return answer(200, to_json(comment, &ticket, false));
            }
            // The worst case, since none is documented: an edit that says nothing makes it public.
            comment.properties.remove("sd.public.comment");
            comment
        }
        None => site.post_comment(key, body.clone()),
    };
    let properties = properties.iter().map(|one| (text(&one["key"]).into(), one["value"].clone()));
    comment.properties.extend(properties);
    answer(
        if replaces.is_some() { 200 } else { 201 },
        to_json(comment, &ticket, expands(request, "properties")),
    )
}
