//! A ticket's comments. Ours are always internal.

use std::collections::{BTreeMap, HashSet};

use futures::{StreamExt, TryStreamExt, stream};
use reqwest::{Method, StatusCode};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Account, Issue, Jira, READ, WRITE, issue_path};
use crate::atlassian::{Call, Created, checked_id, id};
use crate::transport::Reply;
use crate::{Error, limits};

pub(super) const PAGE_SIZE: usize = 100;

#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
#[serde(from = "CommentJson")]
pub struct Comment {
    pub id: String,
    /// Has an empty id when the comment is anonymous.
    pub author: Account,
    /// ADF.
    pub body: Value,
    /// Whether a service desk shows it to customers. True of all comments in other projects.
    pub jsd_public: bool,
    /// Whether only a role or a group may read it.
    pub is_restricted: bool,
    pub properties: BTreeMap<String, Value>,
}

impl Comment {
    /// Whether the author is surely no service-desk customer. A customer may hold a full Atlassian
    /// account, so on a service desk only an internal note proves it.
    pub fn is_from_staff(&self, issue: &Issue) -> bool {
        !self.author.account_id.is_empty()
            && self.author.account_type.as_deref() != Some("customer")
            && !(issue.is_service_desk && self.jsd_public)
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct CommentJson {
    #[serde(deserialize_with = "id")]
    id: String,
    author: Option<Account>,
    #[serde(default)]
    body: Value,
    jsd_public: Option<bool>,
    visibility: Option<Value>,
    properties: Option<Vec<Property>>,
}

#[derive(Deserialize)]
struct Property {
    key: String,
    #[serde(default)]
    value: Value,
}

impl From<CommentJson> for Comment {
    fn from(comment: CommentJson) -> Self {
        let properties = comment.properties.into_iter().flatten();
        Self {
            id: comment.id,
            author: comment.author.unwrap_or_default(),
            body: comment.body,
            jsd_public: comment.jsd_public.unwrap_or(true),
            is_restricted: comment.visibility.is_some(),
            properties: properties.map(|property| (property.key, property.value)).collect(),
        }
    }
}

#[derive(Deserialize)]
struct Listing {
    comments: Vec<Comment>,
    #[serde(default)]
    total: usize,
}

impl Jira {
    /// All of a ticket's comments with their properties, oldest first.
    pub async fn comments(&self, key: &str) -> Result<Vec<Comment>, Error> {
        let Listing { mut comments, total } = self.comments_from(key, 0).await?;
        if total > limits::TICKET_COMMENTS {
            let limit = limits::TICKET_COMMENTS;
            return Err(Error::TooLarge(format!(
                "{key} has more than the limit of {limit} comments."
            )));
        }
        // Jira may send fewer than asked for, so the first page sets the step.
        let step = comments.len().max(1);
        let mut later = stream::iter((step..total).step_by(step))
            .map(|start| self.comments_from(key, start))
            .buffered(limits::CONCURRENT_CALLS);
        while let Some(listing) = later.try_next().await? {
            comments.extend(listing.comments);
        }
        let mut seen = HashSet::new();
        comments.retain(|comment| seen.insert(comment.id.clone()));
        Ok(comments)
    }

    /// Stores a comment and its properties in one step. Returns its id.
    pub async fn post_comment(
        &self,
        key: &str,
        adf: &Value,
        properties: &BTreeMap<String, Value>,
    ) -> Result<String, Error> {
        let path = issue_path(key)? + "/comment";
        let call = Call::new(Method::POST, path, format!("comment on ticket {key}"), WRITE)
            .with(internal(adf, properties))
            .at_most_once();
        let reply = self.0.send(&call).await?;
        if reply.status == StatusCode::PAYLOAD_TOO_LARGE {
            return Err(Error::NeedsAction(format!(
                "Ticket {key} has as many comments as Jira allows. Someone must delete a few."
            )));
        }
        Ok(self.written(&call, reply)?.json::<Created>()?.id)
    }

    /// Replaces a comment's body and the given properties, notifying nobody.
    pub async fn edit_comment(
        &self,
        key: &str,
        id: &str,
        adf: &Value,
        properties: &BTreeMap<String, Value>,
    ) -> Result<(), Error> {
        let path = comment_path(key, id)? + "?notifyUsers=false&expand=properties";
        let call = Call::new(Method::PUT, path, format!("edit its comment on ticket {key}"), WRITE)
            .with(internal(adf, properties));
        let reply = self.written(&call, self.0.send(&call).await?)?;
        let stored = reply.json::<Comment>().map(|it| it.properties).unwrap_or_default();
        // Backwards, so that a key is written after those that it is a prefix of.
        for (key, value) in properties.iter().rev() {
            if stored.get(key) != Some(value) {
                self.set_comment_property(id, key, value).await?;
            }
        }
        Ok(())
    }

    async fn comments_from(&self, key: &str, start: usize) -> Result<Listing, Error> {
        let query =
            format!("startAt={start}&maxResults={PAGE_SIZE}&orderBy=created&expand=properties");
        let path = format!("{}/comment?{query}", issue_path(key)?);
        let purpose = format!("read the comments on ticket {key}");
        self.fetch(&Call::new(Method::GET, path, purpose, READ)).await
    }

    /// Jira answers 400 when the account lacks a comment permission.
    fn written(&self, call: &Call, reply: Reply) -> Result<Reply, Error> {
        if reply.status == StatusCode::BAD_REQUEST && reply.mentions("permission") {
            return Err(self.0.forbidden(call));
        }
        self.0.accepted(call, reply)
    }
}

fn comment_path(key: &str, id: &str) -> Result<String, Error> {
    Ok(format!("{}/comment/{}", issue_path(key)?, checked_id(id)?))
}

/// A service desk shows a comment to its customers unless told otherwise, on each write.
fn internal(adf: &Value, properties: &BTreeMap<String, Value>) -> Value {
    const VISIBILITY: &str = "sd.public.comment";
    let properties: Vec<Value> = (properties.iter().filter(|(key, _)| *key != VISIBILITY))
        .map(|(key, value)| json!({ "key": key, "value": value }))
        .chain([json!({ "key": VISIBILITY, "value": { "internal": true } })])
        .collect();
    json!({ "body": adf, "properties": properties })
}
