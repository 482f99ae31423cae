//! Confluence's footer comments and their properties.

use axum::response::Response;
use serde_json::{Value, json};

use super::confluence::{body, error, find, listing, missing};
use super::site::fits_property;
use super::{Comment, Site, storage};
use crate::fakes::api::{Request, answer, text};

pub(super) fn route(site: &mut Site, request: &Request, path: &[&str]) -> Response {
    match (request.method.as_str(), path) {
        ("GET", [collection, id, "footer-comments"]) => match find(site, collection, id) {
            Some(_) => list(site, request, path, id),
            None => missing(id),
        },
        ("POST", ["footer-comments"]) => create(site, request),
        (_, ["footer-comments" | "comments", id, ..]) if !site.comments.contains_key(*id) => {
            missing(id)
        }
        ("GET", ["footer-comments", id]) => answer(200, to_json(&site.comments[*id], request)),
        ("GET", ["footer-comments", id, "children"]) => list(site, request, path, id),
        ("PUT", ["footer-comments", id]) => edit(site, request, id),
        ("GET", ["comments", id, "properties"]) => {
            let (comment, wanted) = (&site.comments[*id], request.query("key"));
            let keys = comment.properties.keys();
            let keys = keys.filter(|key| wanted.as_ref().is_none_or(|wanted| wanted == *key));
            listing(site, request, path, keys.map(|key| property(comment, key)).collect())
        }
        ("POST", ["comments", id, "properties"]) => set_property(site, request, id, None),
        ("PUT", ["comments", id, "properties", old]) => set_property(site, request, id, Some(old)),
        _ => error(405, "No such route"),
    }
}

fn to_json(comment: &Comment, request: &Request) -> Value {
    let version = json!({
        "number": comment.version, "authorId": comment.author.account_id,
        "createdAt": format!("2027-01-02T12:{:02}:00.000Z", comment.minute),
    });
    let body = body(request, text(&comment.body));
    json!({ "id": comment.id, "status": "current", "version": version, "body": body })
}

fn list(site: &Site, request: &Request, path: &[&str], place: &str) -> Response {
    let mut comments: Vec<Value> =
        site.comments_at(place).map(|one| to_json(one, request)).collect();
    // Without a sort, no order is promised.
    if request.query("sort").as_deref() != Some("created-date") {
        comments.reverse();
    }
    listing(site, request, path, comments)
}

fn saved_body(json: &Value) -> Option<String> {
    let value = json["body"]["value"].as_str().filter(|value| !value.is_empty())?;
    storage::saved(value).filter(|_| json["body"]["representation"] == "storage")
}

fn create(site: &mut Site, request: &Request) -> Response {
    let json = request.json();
    let (collection, id) = match (json["pageId"].as_str(), json["blogPostId"].as_str()) {
        (Some(id), None) => ("pages", id),
        (None, Some(id)) => ("blogposts", id),
        _ => return error(400, "Exactly one container must be given"),
    };
    let page = find(site, collection, id);
    if !page.is_some_and(|page| page.may_comment && page.status != "trashed") {
        return missing(id);
    }
    let Some(body) = saved_body(&json) else { return error(400, "Error parsing xhtml") };
    answer(201, to_json(site.post_comment(id, body.into()), request))
}

fn edit(site: &mut Site, request: &Request, id: &str) -> Response {
    let (json, account) = (request.json(), site.account());
    let Some(comment) = site.comments.get_mut(id).filter(|one| one.author == account) else {
        return missing(id);
    };
    if json["version"]["number"] != comment.version + 1 {
        return error(400, "Version must be incremented when updating a comment");
    }
    let Some(body) = saved_body(&json) else { return error(400, "Error parsing xhtml") };
    comment.body = body.into();
    comment.version += 1;
    answer(200, to_json(comment, request))
}

fn property(comment: &Comment, key: &str) -> Value {
    let (id, version) = comment.property_versions.get(key).cloned().unwrap_or(("1".into(), 1));
    json!({ "id": id, "key": key, "value": comment.properties[key], "version": { "number": version } })
}

fn set_property(site: &mut Site, request: &Request, id: &str, replaces: Option<&str>) -> Response {
    let (json, new_id) = (request.json(), site.new_id());
    let (key, comment) = (text(&json["key"]), site.comments.get_mut(id).expect("checked by route"));
    if !fits_property(key, &json["value"]) {
        return error(400, "The property's value is too long");
    }
    let old = comment.property_versions.get(key).filter(|_| comment.properties.contains_key(key));
    let next = match (old, replaces) {
        (None, None) => (new_id, 1),
        (Some(_), None) => return error(409, "A property with this key already exists"),
        (Some((id, version)), Some(replaces)) if id == replaces => {
            if json["version"]["number"] != version + 1 {
                return error(409, "Version must be incremented");
            }
            (id.clone(), version + 1)
        }
        (_, Some(replaces)) => return missing(replaces),
    };
    comment.property_versions.insert(key.into(), next);
    comment.properties.insert(key.into(), json["value"].clone());
    answer(200, property(comment, key))
}
