//! What the site holds.

use std::collections::{BTreeMap, HashMap};

use serde_json::{Value, json};

use super::{API_TOKEN, SPACE, adf, storage};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Token {
    Classic,
    /// A person's token with scopes. Works only at the gateway.
    Scoped,
    /// Scoped too, and its account is an app.
    ServiceAccount,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Person {
    pub account_id: &'static str,
    pub name: &'static str,
    pub account_type: &'static str,
}

impl Person {
    /// Whose token we use. With a classic token they write comments of their own too.
    pub const TOKEN_OWNER: Self = Self::new("712020:owner", "Robin Owner", "atlassian");
    pub const SERVICE_ACCOUNT: Self = Self::new("712020:service", "Reviewer", "app");
    pub const AUTHOR: Self = Self::new("712020:author", "Ada Author", "atlassian");
    pub const CUSTOMER: Self = Self::new("qm:customer", "Casey Customer", "customer");
    pub(super) const ALL: [Self; 4] =
        [Self::TOKEN_OWNER, Self::SERVICE_ACCOUNT, Self::AUTHOR, Self::CUSTOMER];

    const fn new(account_id: &'static str, name: &'static str, account_type: &'static str) -> Self {
        Self { account_id, name, account_type }
    }

    pub(super) fn to_json(self) -> Value {
        json!({
            "accountId": self.account_id, "displayName": self.name, "accountType": self.account_type,
        })
    }
}

#[derive(Debug, Clone)]
pub struct Page {
    /// `page`, `blogpost` or `folder`.
    pub kind: &'static str,
    /// `current`, `archived`, `trashed` or `draft`.
    pub status: &'static str,
    pub title: String,
    /// The space's key. One that starts with `~` is personal.
    pub space: String,
    pub parent: Option<String>,
    /// `user` or `group`, when only those may read it. We are among them.
    pub restricted_to: Option<&'static str>,
    pub may_comment: bool,
    pub version: u32,
    pub storage: String,
}

impl Page {
    pub fn new(storage: &str) -> Self {
        Self {
            kind: "page",
            status: "current",
            title: "Refund policy".into(),
            space: SPACE.into(),
            parent: None,
            restricted_to: None,
            may_comment: true,
            version: 1,
            storage: storage.into(),
        }
    }
}

#[derive(Debug, Clone, Default)]
pub struct Ticket {
    pub summary: String,
    pub description: Value,
    /// Labels and values.
    pub custom_fields: Vec<(&'static str, Value)>,
    pub links: Vec<Value>,
    /// A key that it had before it was moved.
    pub old_key: Option<&'static str>,
    pub is_service_desk: bool,
    pub refuses_comments: bool,
}

#[derive(Debug, Clone)]
pub struct Comment {
    pub id: String,
    pub author: Person,
    /// ADF on a ticket; a string of storage format on a page.
    pub body: Value,
    /// From 1, and one more for each edit.
    pub version: u32,
    /// The minute of its current version, on a page.
    pub minute: u8,
    /// The only role that may read it, on a ticket.
    pub role: Option<&'static str>,
    pub properties: BTreeMap<String, Value>,
    pub(super) property_versions: BTreeMap<String, (String, u32)>,
    pub(super) is_from_api: bool,
}

impl Comment {
    /// What a reader sees, a line for each block.
    pub fn text(&self) -> String {
        self.body.as_str().map_or_else(|| adf::text_of(&self.body), storage::text_of)
    }

    /// All that is stored, link targets and properties included.
    pub fn everything(&self) -> String {
        format!("{}\n{}\n{}", self.text(), self.body, json!(self.properties))
    }

    /// Whether a service desk hides it from customers.
    pub fn is_internal(&self) -> bool {
        self.properties.get("sd.public.comment").is_some_and(|value| value["internal"] == true)
    }
}

pub struct Site {
    pub token: Token,
    /// The one token that logs in.
    pub api_token: String,
    /// Refused at the gateway.
    pub missing_scopes: Vec<&'static str>,
    pub has_linking: bool,
    /// Whether Jira ignores properties when it lists a ticket's comments or edits one.
    pub ignores_properties: bool,
    /// The most entries that any listing gives at once.
    pub page_size: usize,
    pub pages: HashMap<String, Page>,
    pub tickets: HashMap<String, Ticket>,
    pub comments: HashMap<String, Comment>,
    /// Space keys. A space's id is its position plus one.
    pub(super) spaces: Vec<String>,
    /// Comment ids by page, ticket or parent comment. Deleted ones stay listed.
    threads: HashMap<String, Vec<String>>,
    last_id: u64,
}

impl Default for Site {
    fn default() -> Self {
        Self {
            token: Token::Classic,
            api_token: API_TOKEN.into(),
            missing_scopes: Vec::new(),
            has_linking: true,
            ignores_properties: false,
            page_size: 250,
            pages: HashMap::new(),
            tickets: HashMap::new(),
            comments: HashMap::new(),
            spaces: vec![SPACE.into()],
            threads: HashMap::new(),
            last_id: 9_000_000,
        }
    }
}

impl Site {
    /// The account that the token logs in as.
    pub fn account(&self) -> Person {
        match self.token {
            Token::Classic | Token::Scoped => Person::TOKEN_OWNER,
            Token::ServiceAccount => Person::SERVICE_ACCOUNT,
        }
    }

    pub(super) fn new_id(&mut self) -> String {
        self.last_id += 1;
        self.last_id.to_string()
    }

    pub(super) fn space_id(&mut self, key: &str) -> usize {
        let known = self.spaces.iter().position(|space| space == key);
        1 + known.unwrap_or_else(|| {
            self.spaces.push(key.into());
            self.spaces.len() - 1
        })
    }

    pub(super) fn comments_at(&self, place: &str) -> impl Iterator<Item = &Comment> {
        self.threads.get(place).into_iter().flatten().filter_map(|id| self.comments.get(id))
    }

    pub(super) fn add_comment(&mut self, place: &str, author: Person, body: Value) -> &mut Comment {
        let id = self.new_id();
        self.threads.entry(place.into()).or_default().push(id.clone());
        self.comments.entry(id.clone()).or_insert(Comment {
            id,
            author,
            body,
            version: 1,
            minute: 0,
            role: None,
            properties: BTreeMap::new(),
            property_versions: BTreeMap::new(),
            is_from_api: false,
        })
    }

    pub(super) fn post_comment(&mut self, place: &str, body: Value) -> &mut Comment {
        let comment = self.add_comment(place, self.account(), body);
        comment.is_from_api = true;
        comment
    }
}

/// Both products allow a property 32 KB of JSON and a key of 255 characters.
pub(super) fn fits_property(key: &str, value: &Value) -> bool {
    (1..=255).contains(&key.len()) && !value.is_null() && value.to_string().len() <= 32_768
}
