//! The documented routes to a comment's properties. Listing and editing comments usually covers
//! properties too, but Atlassian does not promise it.

use reqwest::Method;
use serde::Deserialize;
use serde_json::{Value, json};

use super::comments::PAGE_SIZE;
use super::{Account, Comment, Jira, READ, V3, WRITE};
use crate::Error;
use crate::atlassian::{Call, checked_id, encoded};
use crate::error::found;

#[derive(Deserialize)]
struct Listing {
    values: Vec<Comment>,
}

impl Jira {
    /// Fetches the properties of `author`'s comments, if their listing came without any.
    pub async fn fill_properties(
        &self,
        comments: &mut [Comment],
        author: &Account,
    ) -> Result<(), Error> {
        let mut own: Vec<&mut Comment> =
            comments.iter_mut().filter(|it| it.author.account_id == author.account_id).collect();
        if own.iter().any(|comment| !comment.properties.is_empty()) {
            return Ok(());
        }
        for batch in own.chunks_mut(PAGE_SIZE) {
            let ids: Vec<u64> = batch.iter().filter_map(|it| it.id.parse().ok()).collect();
            let path = format!("{V3}/comment/list?expand=properties");
            let call = Call::new(Method::POST, path, "read its own comments".into(), READ)
                .with(json!({ "ids": ids }));
            for full in self.fetch::<Listing>(&call).await?.values {
                if let Some(comment) = batch.iter_mut().find(|it| it.id == full.id) {
                    comment.properties = full.properties;
                }
            }
        }
        Ok(())
    }

    /// Succeeds when the property is gone already.
    pub async fn delete_comment_property(&self, id: &str, key: &str) -> Result<(), Error> {
        found(self.send(&change(Method::DELETE, id, key)?).await).map(drop)
    }

    pub(super) async fn set_comment_property(
        &self,
        id: &str,
        key: &str,
        value: &Value,
    ) -> Result<(), Error> {
        self.send(&change(Method::PUT, id, key)?.with(value.clone())).await.map(drop)
    }
}

fn change(method: Method, id: &str, key: &str) -> Result<Call, Error> {
    let path = format!("{V3}/comment/{}/properties/{}", checked_id(id)?, encoded(key));
    Ok(Call::new(method, path, format!("edit its comment {id}"), WRITE))
}
