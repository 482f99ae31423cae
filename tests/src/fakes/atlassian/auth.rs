//! Logins and scopes, with each product's own way of refusing a bad token.

use axum::response::{Html, IntoResponse, Response};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::json;

use super::{CLOUD_ID, EMAIL, Site, Token, confluence, jira};
use crate::fakes::api::{Request, answer, status};

pub(super) fn at_site(site: &mut Site, request: &Request) -> Response {
    let path = request.segments();
    if path == ["_edge", "tenant_info"] {
        return answer(200, json!({ "cloudId": CLOUD_ID }));
    }
    if !logs_in(site, request) {
        return as_anonymous(&path);
    }
    if site.token != Token::Classic {
        return (status(401), Html("<html><body>Unauthorized (401)</body></html>")).into_response();
    }
    route(site, request, &path)
}

pub(super) fn at_gateway(site: &mut Site, request: &Request) -> Response {
    let path = request.segments();
    let (["ex", "confluence", CLOUD_ID, rest @ ..] | ["ex", "jira", CLOUD_ID, rest @ ..]) =
        &path[..]
    else {
        return answer(404, json!({ "status": 404, "error": "Not Found" }));
    };
    if !logs_in(site, request) {
        return answer(401, json!({ "code": 401, "message": "Unauthorized" }));
    }
    let is_other_product = (path[1] == "confluence") != rest.starts_with(&["wiki"]);
    if is_other_product || site.missing_scopes.contains(&scope(request.method.as_str(), rest)) {
        return answer(
            401,
            json!({ "code": 401, "message": "Unauthorized; scope does not match" }),
        );
    }
    route(site, request, rest)
}

fn logs_in(site: &Site, request: &Request) -> bool {
    let expected = STANDARD.encode(format!("{EMAIL}:{}", site.api_token));
    request.header("authorization").strip_prefix("Basic ") == Some(&expected)
}

fn route(site: &mut Site, request: &Request, path: &[&str]) -> Response {
    match path {
        ["wiki", "api", "v2", rest @ ..] => confluence::v2(site, request, rest),
        ["wiki", "rest", "api", rest @ ..] => confluence::v1(site, request, rest),
        ["rest", "api", "3", rest @ ..] => jira::v3(site, request, rest),
        _ => status(404).into_response(),
    }
}

fn as_anonymous(path: &[&str]) -> Response {
    let failed = |response| ([("x-seraph-loginreason", "AUTHENTICATED_FAILED")], response);
    match path {
        ["wiki", "api", ..] => confluence::error(404, "Not Found"),
        ["wiki", ..] => answer(403, json!({ "message": "Current user not permitted" })),
        [.., "myself"] => failed(status(401).into_response()).into_response(),
        [.., "remotelink"] => failed(answer(200, json!([]))).into_response(),
        _ => failed(jira::missing_issue()).into_response(),
    }
}

fn scope(method: &str, path: &[&str]) -> &'static str {
    match (method, path) {
        (_, ["rest", .., "myself"]) => "read:jira-user",
        ("GET", ["rest", ..]) | (_, ["rest", .., "comment", "list"]) => "read:jira-work",
        (_, ["rest", ..]) => "write:jira-work",
        (_, [.., "user", "current"]) => "read:confluence-user",
        (_, ["wiki", "rest", ..]) => "read:confluence-content.all",
        (_, [.., "users-bulk"]) => "read:user:confluence",
        (_, [.., "ancestors"]) => "read:content.metadata:confluence",
        (_, [_, _, _, "spaces", ..]) => "read:space:confluence",
        (_, [_, _, _, "pages" | "blogposts"] | [_, _, _, "pages" | "blogposts", _]) => {
            "read:page:confluence"
        }
        ("GET", _) => "read:comment:confluence",
        _ => "write:comment:confluence",
    }
}
