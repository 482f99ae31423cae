//! A Jira ticket's comments. The reference and the state are stored with the post, in one call.

use async_trait::async_trait;
use futures::future::try_join;
use reqreview_connectors::jira::Comment;
use reqreview_connectors::{Connectors, Error, Jira};
use reqreview_render::{Adf, Frame};
use serde_json::{Value, json};
use tokio::time::Instant;

use super::Destination;
use crate::content::Content;
use crate::history::{History, Post};
use crate::plan::Part;
use crate::reference::Reference;
use crate::state::{KEY_PREFIX, Properties};

const REFERENCE_KEY: &str = "reqreview";

pub struct Ticket {
    pub connectors: Connectors,
    pub key: String,
}

/// Our posts, and people's comments since we first reviewed the ticket itself.
pub async fn read(jira: &Jira, key: &str) -> Result<(History, Vec<Comment>), Error> {
    let (us, mut comments) = try_join(jira.account(), jira.comments(key)).await?;
    jira.fill_properties(&mut comments, &us).await?;
    let (mut posts, mut replies) = (Vec::new(), Vec::new());
    let mut has_own_review = false;
    for mut comment in comments {
        match reference(&comment).filter(|_| comment.author.account_id == us.account_id) {
            Some(reference) => {
                has_own_review |= reference.is_review_of_here();
                comment.properties.retain(|key, _| key.starts_with(KEY_PREFIX));
                posts.push(Post { state: comment.properties, ..Post::new(comment.id, reference) });
            }
            None if has_own_review => replies.push(comment),
            None => {}
        }
    }
    Ok((History::new(posts), replies))
}

fn reference(comment: &Comment) -> Option<Reference> {
    Reference::parse(comment.properties.get(REFERENCE_KEY)?["reference"].as_str()?)
}

#[async_trait]
impl Destination for Ticket {
    fn render(&self, content: &Content, frame: &Frame) -> Vec<Value> {
        content.render::<Adf>(frame)
    }

    async fn look(&self, until: Instant) -> Result<History, Error> {
        Ok(read(&self.connectors.jira(until)?, &self.key).await?.0)
    }

    async fn create(&self, part: &Part<'_>, until: Instant) -> Result<String, Error> {
        self.connectors.jira(until)?.post_comment(&self.key, &part.body, &properties(part)).await
    }

    async fn edit(&self, post: &Post, part: &Part<'_>, until: Instant) -> Result<(), Error> {
        let jira = self.connectors.jira(until)?;
        // A full review that becomes counts must leave no quote behind. Deleted first, because a
        // finished edit is not tried again.
        for key in post.state.keys().filter(|key| !part.state.contains_key(*key)) {
            jira.delete_comment_property(&post.id, key).await?;
        }
        jira.edit_comment(&self.key, &post.id, &part.body, &properties(part)).await
    }
}

fn properties(part: &Part) -> Properties {
    let mut properties = part.state.clone();
    properties.insert(REFERENCE_KEY.into(), json!({ "reference": part.reference.to_string() }));
    properties
}
