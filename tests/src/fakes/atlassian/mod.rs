//! One Atlassian site, with Confluence and Jira, and the gateway that scoped tokens use.

pub mod adf;
mod auth;
mod confluence;
mod confluence_comments;
mod jira;
mod site;
mod storage;

use std::sync::{Arc, Mutex, MutexGuard};

use serde_json::{Value, json};

pub use site::{Comment, Page, Person, Site, Ticket, Token};

use super::api::router;
use super::server::{Network, Server};

pub const EMAIL: &str = "reviewer@acme.example";
pub const API_TOKEN: &str = "atlassian-token-4f1c9e";
pub const CLOUD_ID: &str = "11111111-2222-3333-4444-555555555555";
/// The space that pages are in unless a test says otherwise.
pub const SPACE: &str = "PAY";

/// A "place" below is a page's id or a ticket's key.
pub struct FakeAtlassian {
    site: Arc<Mutex<Site>>,
    server: Server,
    gateway: Server,
}

impl FakeAtlassian {
    pub async fn start(network: &Network) -> Self {
        let site = Arc::default();
        let server = Server::start("atlassian", router(&site, auth::at_site), network).await;
        let gateway = Server::start("atlassian", router(&site, auth::at_gateway), network).await;
        Self { site, server, gateway }
    }

    pub fn url(&self) -> String {
        self.server.url()
    }

    /// The worker's settings for the kind of token that the site now expects.
    pub fn settings(&self) -> Vec<(&'static str, String)> {
        let site = self.site();
        let mut settings = vec![
            ("ATLASSIAN_SITE_URL", self.url()),
            ("ATLASSIAN_API_URL", self.gateway.url()),
            ("ATLASSIAN_EMAIL", EMAIL.into()),
            ("ATLASSIAN_API_TOKEN", site.api_token.clone()),
        ];
        if site.token != Token::Classic {
            settings.push(("ATLASSIAN_CLOUD_ID", CLOUD_ID.into()));
        }
        settings
    }

    /// The whole state, to read or change. Don't hold it across an `await`.
    pub fn site(&self) -> MutexGuard<'_, Site> {
        self.site.lock().expect("no handler panicked")
    }

    pub fn expire_token(&self) {
        self.site().api_token = "atlassian-token-renewed".into();
    }

    /// Adds a published page to [`SPACE`] and returns its id.
    pub fn add_page(&self, storage: &str) -> String {
        self.add(Page::new(storage))
    }

    pub fn add(&self, page: Page) -> String {
        let mut site = self.site();
        let id = site.new_id();
        site.space_id(&page.space);
        site.pages.insert(id.clone(), page);
        id
    }

    /// Publishes a new version.
    pub fn edit_page(&self, id: &str, storage: &str) {
        self.change_page(id, |page| {
            page.storage = storage.into();
            page.version += 1;
        });
    }

    pub fn change_page(&self, id: &str, change: impl FnOnce(&mut Page)) {
        change(self.site().pages.get_mut(id).expect("a page that was added"));
    }

    pub fn page_url(&self, id: &str) -> String {
        format!("{}/wiki/pages/viewpage.action?pageId={id}", self.url())
    }

    /// Each line of `description` becomes a paragraph. An empty one is null, as in Jira.
    pub fn add_ticket(&self, key: &str, summary: &str, description: &str) {
        let ticket = Ticket { summary: summary.into(), ..Ticket::default() };
        self.site().tickets.insert(key.into(), ticket);
        self.edit_ticket(key, description);
    }

    pub fn edit_ticket(&self, key: &str, description: &str) {
        let adf = if description.is_empty() { Value::Null } else { adf::document(description) };
        self.change_ticket(key, |ticket| ticket.description = adf);
    }

    pub fn change_ticket(&self, key: &str, change: impl FnOnce(&mut Ticket)) {
        change(self.site().tickets.get_mut(key).expect("a ticket that was added"));
    }

    /// Links a page as Jira's "Link Confluence page" does.
    pub fn link(&self, key: &str, page_id: &str) {
        self.link_url(key, &self.page_url(page_id), Some("Wiki Page"));
    }

    pub fn link_url(&self, key: &str, url: &str, relationship: Option<&str>) {
        let mut link = json!({ "id": 1, "object": { "url": url, "title": "Page" } });
        if let Some(relationship) = relationship {
            link["relationship"] = relationship.into();
            link["application"] = json!({ "type": "com.atlassian.confluence" });
        }
        self.change_ticket(key, |ticket| ticket.links.push(link));
    }

    /// Someone comments on a page or a ticket, or replies to a Confluence comment by its id.
    /// Each line becomes a paragraph. Returns the new comment's id.
    pub fn say(&self, place: &str, author: Person, text: &str) -> String {
        let is_ticket = self.site().tickets.contains_key(place);
        let body = if is_ticket { adf::document(text) } else { storage::paragraphs(text).into() };
        self.say_formatted(place, author, body)
    }

    /// `body` is ADF on a ticket and a string of storage format elsewhere.
    pub fn say_formatted(&self, place: &str, author: Person, body: Value) -> String {
        self.site().add_comment(place, author, body).id.clone()
    }

    /// The comments at a place, or the replies to a comment, oldest first.
    pub fn comments(&self, place: &str) -> Vec<Comment> {
        self.site().comments_at(place).cloned().collect()
    }

    /// The comments that came through the API.
    pub fn posts(&self, place: &str) -> Vec<Comment> {
        self.site().comments_at(place).filter(|comment| comment.is_from_api).cloned().collect()
    }

    pub fn change_comment(&self, id: &str, change: impl FnOnce(&mut Comment)) {
        change(self.site().comments.get_mut(id).expect("a comment that exists"));
    }

    pub fn delete_comment(&self, id: &str) {
        self.site().comments.remove(id).expect("a comment that exists");
    }
}
