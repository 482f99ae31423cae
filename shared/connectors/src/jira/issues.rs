//! A ticket's text, and the pages that it links.

use std::collections::HashSet;

use reqwest::{Method, StatusCode};
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::{Jira, READ, issue_path};
use crate::atlassian::Call;
use crate::{Error, Link, PageLink, Site};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Issue {
    /// The current key, which differs from the one asked for after a move.
    pub key: String,
    pub summary: String,
    /// The description and the acceptance-criteria fields, where they are filled in.
    pub fields: Vec<Field>,
    pub is_service_desk: bool,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Field {
    pub label: String,
    /// ADF blocks.
    pub content: Vec<Value>,
}

impl Issue {
    /// One ADF document: the summary as a paragraph, since many are user stories, then each field
    /// under its label.
    pub fn to_adf(&self) -> Value {
        let mut content = paragraphs(&self.summary);
        for field in &self.fields {
            let label = json!([{ "type": "text", "text": field.label }]);
            content.push(json!({ "type": "heading", "attrs": { "level": 1 }, "content": label }));
            content.extend(field.content.iter().cloned());
        }
        json!({ "type": "doc", "version": 1, "content": content })
    }

    /// Our pages whose addresses are in the fields, each once, and the fields without those links
    /// as one ADF document.
    pub fn pages_in_fields(&self, site: &Site) -> (Vec<PageLink>, Value) {
        let mut content = self.fields.iter().flat_map(|field| field.content.clone()).collect();
        let (mut pages, mut seen) = (Vec::new(), HashSet::new());
        take_pages(&mut content, site, &mut pages);
        pages.retain(|page| seen.insert(page.clone()));
        (pages, json!({ "type": "doc", "version": 1, "content": content }))
    }
}

/// An address is a card, a link's target or plain text.
fn take_pages(nodes: &mut Vec<Value>, site: &Site, pages: &mut Vec<PageLink>) {
    let page = |url: &str| match site.link(url)? {
        Link::Page(page) => Some(page),
        Link::Ticket(_) => None,
    };
    nodes.retain_mut(|node| {
        let marks = node["marks"].as_array().into_iter().flatten();
        let targets = marks.map(|mark| &mark["attrs"]["href"]).chain([&node["attrs"]["url"]]);
        if let Some(linked) = targets.filter_map(Value::as_str).find_map(page) {
            pages.push(linked);
            return false;
        }
        let words = node["text"].as_str().unwrap_or_default().split_whitespace();
        pages.extend(words.filter_map(|word| page(word.trim_matches(['(', ')', '.', ',']))));
        if let Some(Value::Array(children)) = node.get_mut("content") {
            take_pages(children, site, pages);
        }
        true
    });
}

#[derive(Deserialize)]
struct IssueJson {
    key: String,
    fields: Value,
    names: Option<Map<String, Value>>,
}

impl From<IssueJson> for Issue {
    fn from(IssueJson { key, fields, names }: IssueJson) -> Self {
        // Custom fields' ids differ from site to site, so the label is all there is to go by.
        let mut criteria: Vec<(&str, &str)> = (names.iter().flatten())
            .filter_map(|(id, label)| Some((id.as_str(), label.as_str()?)))
            .filter(|(_, label)| is_acceptance_criteria(label))
            .collect();
        // Jira's order varies between calls, and unchanged text must read the same.
        criteria.sort_unstable();
        let filled = ([("description", "Description")].into_iter().chain(criteria))
            .map(|(id, label)| Field { label: label.to_owned(), content: blocks(&fields[id]) })
            .filter(|field| !field.content.is_empty());
        Self {
            key,
            summary: fields["summary"].as_str().unwrap_or_default().to_owned(),
            fields: filled.collect(),
            is_service_desk: fields["project"]["projectTypeKey"] == "service_desk",
        }
    }
}

fn is_acceptance_criteria(label: &str) -> bool {
    let letters = label.to_lowercase().replace(|letter: char| !letter.is_alphabetic(), "");
    letters.contains("acceptancecriteri") || letters == "ac"
}

/// A multi-line field is ADF, a single-line one a string, and a checklist an array.
fn blocks(field: &Value) -> Vec<Value> {
    match field {
        Value::String(text) => paragraphs(text),
        Value::Array(items) => items.iter().flat_map(blocks).collect(),
        Value::Object(_) if field["type"] == "doc" => {
            field["content"].as_array().cloned().unwrap_or_default()
        }
        Value::Object(option) => {
            option.get("value").or(option.get("name")).map(blocks).unwrap_or_default()
        }
        _ => Vec::new(),
    }
}

fn paragraphs(text: &str) -> Vec<Value> {
    (text.lines().filter(|line| !line.trim().is_empty()))
        .map(|line| json!({ "type": "paragraph", "content": [{ "type": "text", "text": line }] }))
        .collect()
}

/// Our site's pages that a ticket links, each once.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct LinkedPages {
    /// "Wiki Page" links, then web links.
    pub chosen: Vec<PageLink>,
    /// Pages that only mention the ticket. Confluence adds these links unasked.
    pub mentioning: Vec<PageLink>,
}

impl Jira {
    pub async fn issue(&self, key: &str) -> Result<Issue, Error> {
        let path = issue_path(key)? + "?expand=names&fields=*all,-comment,-worklog,-attachment";
        let call = Call::new(Method::GET, path, format!("read ticket {key}"), READ);
        self.fetch::<IssueJson>(&call).await.map(Issue::from)
    }

    pub async fn linked_pages(&self, key: &str) -> Result<LinkedPages, Error> {
        const MENTION: u8 = 2;
        let path = issue_path(key)? + "/remotelink";
        let call = Call::new(Method::GET, path, format!("read the links of ticket {key}"), READ);
        let reply = self.0.send(&call).await?;
        // Linking is switched off on this site.
        if reply.status == StatusCode::FORBIDDEN {
            return Ok(LinkedPages::default());
        }
        let mut links: Vec<Value> = self.0.accepted(&call, reply)?.json()?;
        let rank =
            |link: &Value| match link["relationship"].as_str().map(str::to_lowercase).as_deref() {
                Some("wiki page") => 0,
                Some(relationship) if relationship.starts_with("mentioned") => MENTION,
                _ => 1,
            };
        links.sort_by_cached_key(rank);
        let (mut pages, mut seen) = (LinkedPages::default(), HashSet::new());
        for link in &links {
            let url = link["object"]["url"].as_str().unwrap_or_default();
            if let Some(Link::Page(page)) = self.0.login.site.link(url)
                && seen.insert(page.clone())
            {
                let list =
                    if rank(link) == MENTION { &mut pages.mentioning } else { &mut pages.chosen };
                list.push(page);
            }
        }
        Ok(pages)
    }
}
