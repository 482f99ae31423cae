//! Confluence's pages, spaces, people and restrictions.

use axum::response::Response;
use serde_json::{Value, json};

use super::{Page, Person, Site, confluence_comments};
use crate::fakes::api::{Request, answer, items};

pub(super) fn v1(site: &Site, request: &Request, path: &[&str]) -> Response {
    match (request.method.as_str(), path) {
        ("GET", ["user", "current"]) => answer(200, site.account().to_json()),
        ("GET", ["content", id, "restriction", "byOperation", "read"]) => {
            let Some(page) = site.pages.get(*id) else { return missing(id) };
            let holders = |kind| {
                let holders = Vec::from_iter(
                    (page.restricted_to == Some(kind)).then(|| json!({ "type": kind })),
                );
                json!({ "size": holders.len(), "results": holders })
            };
            let restrictions = json!({ "user": holders("user"), "group": holders("group") });
            answer(200, json!({ "operation": "read", "restrictions": restrictions }))
        }
        _ => answer(410, json!({ "message": "GoneException: this endpoint has been removed" })),
    }
}

pub(super) fn v2(site: &mut Site, request: &Request, path: &[&str]) -> Response {
    match (request.method.as_str(), path) {
        ("GET", [collection @ ("pages" | "blogposts"), id]) => page(site, request, collection, id),
        ("GET", [collection @ ("pages" | "blogposts")]) => search(site, request, collection),
        ("GET", [collection @ ("pages" | "folders"), id, "ancestors"]) => {
            ancestors(site, request, collection, id)
        }
        ("GET", ["spaces"]) => {
            let wanted = request.query("keys");
            let spaces = spaces(site).filter(|space| space["key"].as_str() == wanted.as_deref());
            listing(site, request, path, spaces.collect())
        }
        ("GET", ["spaces", id]) => match spaces(site).find(|space| space["id"] == *id) {
            Some(space) => answer(200, space),
            None => missing(id),
        },
        ("POST", ["users-bulk"]) => {
            let body = request.json();
            let asked =
                |person: &Person| items(&body["accountIds"]).contains(&person.account_id.into());
            let people: Vec<Value> =
                Person::ALL.into_iter().filter(asked).map(Person::to_json).collect();
            answer(200, json!({ "results": people }))
        }
        _ => confluence_comments::route(site, request, path),
    }
}

pub(super) fn error(status: u16, title: &str) -> Response {
    answer(status, json!({ "errors": [{ "status": status, "title": title, "detail": null }] }))
}

pub(super) fn missing(id: &str) -> Response {
    error(404, &format!("Cannot find content with id [{id}]"))
}

pub(super) fn find<'a>(site: &'a Site, collection: &str, id: &str) -> Option<&'a Page> {
    site.pages.get(id).filter(|page| collection.strip_suffix('s') == Some(page.kind))
}

/// Bodies come only when asked for.
pub(super) fn body(request: &Request, storage: &str) -> Value {
    match request.query("body-format").as_deref() {
        Some("storage") => json!({ "storage": { "representation": "storage", "value": storage } }),
        _ => json!({}),
    }
}

/// One page of `entries`, with a link to the next that omits the gateway's prefix.
pub(super) fn listing(
    site: &Site,
    request: &Request,
    path: &[&str],
    entries: Vec<Value>,
) -> Response {
    let limit = request.number("limit").unwrap_or(25);
    if limit > 250 {
        return error(400, "limit must be at most 250");
    }
    let start = request.number("cursor").unwrap_or(0).min(entries.len());
    let end = entries.len().min(start + limit.min(site.page_size));
    let mut links = json!({});
    if end < entries.len() {
        let query = request.uri.query().unwrap_or_default().split("&cursor=").next();
        let (path, query) = (path.join("/"), query.unwrap_or_default());
        links["next"] = format!("/wiki/api/v2/{path}?{query}&cursor={end}").into();
    }
    answer(200, json!({ "results": entries[start..end], "_links": links }))
}

fn page(site: &mut Site, request: &Request, collection: &str, id: &str) -> Response {
    let filter = request.query_all("status");
    // Which statuses show without a filter is undocumented: here a trashed page does, a draft not.
    let shows = |page: &&Page| match filter.is_empty() {
        true => page.status != "draft",
        false => filter.iter().any(|status| status == page.status),
    };
    let Some(page) = find(site, collection, id).filter(shows).cloned() else { return missing(id) };
    answer(
        200,
        json!({
            "id": id, "status": page.status, "title": page.title,
            "spaceId": site.space_id(&page.space).to_string(),
            "version": { "number": page.version }, "body": body(request, &page.storage),
        }),
    )
}

fn search(site: &Site, request: &Request, collection: &str) -> Response {
    let space = request.number("space-id").and_then(|id| site.spaces.get(id.checked_sub(1)?));
    let title = request.query("title");
    let matches = (site.pages.keys())
        .filter_map(|id| Some((id, find(site, collection, id)?)))
        .filter(|(_, page)| Some(&page.space) == space && Some(&page.title) == title.as_ref())
        .map(|(id, page)| json!({ "id": id, "title": page.title }));
    listing(site, request, &[collection], matches.collect())
}

/// The nearest ancestors, from the top down.
fn ancestors(site: &Site, request: &Request, collection: &str, id: &str) -> Response {
    let Some(page) = find(site, collection, id) else { return missing(id) };
    let limit = request.number("limit").unwrap_or(25).min(250);
    let mut ancestors: Vec<Value> =
        std::iter::successors(page.parent.as_ref(), |id| site.pages[*id].parent.as_ref())
            .take(limit)
            .map(|id| json!({ "id": id, "type": site.pages[id].kind }))
            .collect();
    ancestors.reverse();
    answer(200, json!({ "results": ancestors }))
}

fn spaces(site: &Site) -> impl Iterator<Item = Value> {
    site.spaces.iter().zip(1_usize..).map(|(key, id)| {
        let kind = if key.starts_with('~') { "personal" } else { "global" };
        json!({ "id": id.to_string(), "key": key, "type": kind })
    })
}
