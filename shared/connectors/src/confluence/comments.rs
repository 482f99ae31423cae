//! Footer comments and their replies.

use reqwest::Method;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Confluence, Kind, PAGE_SIZE, PageId, V2, Version, is_clash, storage_of};
use crate::Error;
use crate::atlassian::{Call, Created, checked_id, id};

pub(super) const READ_COMMENTS: &str = "read:comment:confluence";
pub(super) const WRITE_COMMENTS: &str = "write:comment:confluence";

#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
#[serde(from = "CommentJson")]
pub struct Comment {
    pub id: String,
    /// The account that wrote the current version. Empty for an anonymous one.
    pub author_id: String,
    pub version: u32,
    /// When the current version was written, in RFC 3339.
    pub written_at: String,
    pub storage: String,
}

#[derive(Deserialize)]
struct CommentJson {
    #[serde(deserialize_with = "id")]
    id: String,
    version: Option<Version>,
    #[serde(default)]
    body: Value,
}

impl From<CommentJson> for Comment {
    fn from(comment: CommentJson) -> Self {
        let version = comment.version.unwrap_or_default();
        Self {
            id: comment.id,
            author_id: version.author_id.unwrap_or_default(),
            version: version.number,
            written_at: version.created_at.unwrap_or_default(),
            storage: storage_of(comment.body),
        }
    }
}

impl Confluence {
    /// A page's top-level footer comments, oldest first.
    pub async fn comments(&self, page: &PageId) -> Result<Vec<Comment>, Error> {
        let purpose = format!("read the comments on page {}", page.id);
        self.list_comments(page.path()? + "/footer-comments", purpose).await
    }

    /// The direct replies to a comment, oldest first. A reply may have replies of its own.
    pub async fn replies(&self, comment_id: &str) -> Result<Vec<Comment>, Error> {
        let purpose = format!("read the replies to comment {comment_id}");
        self.list_comments(comment_path(comment_id)? + "/children", purpose).await
    }

    /// Returns the new comment's id. Its version is 1.
    pub async fn post_comment(&self, page: &PageId, storage: &str) -> Result<String, Error> {
        let parent = match page.kind {
            Kind::Page => "pageId",
            Kind::BlogPost => "blogPostId",
        };
        let (path, purpose) =
            (format!("{V2}/footer-comments"), format!("comment on page {}", page.id));
        let call = Call::new(Method::POST, path, purpose, WRITE_COMMENTS)
            .with(json!({ parent: checked_id(&page.id)?, "body": body(storage) }))
            .at_most_once();
        Ok(self.written(&call, self.send(&call).await?)?.json::<Created>()?.id)
    }

    /// Replaces a comment's body. `version` is the one last seen; a stale one costs two more calls.
    pub async fn edit_comment(&self, id: &str, version: u32, storage: &str) -> Result<(), Error> {
        let path = comment_path(id)?;
        let edit = |version: u32| {
            let next = json!({ "number": version.saturating_add(1) });
            Call::new(Method::PUT, path.clone(), format!("edit comment {id}"), WRITE_COMMENTS)
                .with(json!({ "version": next, "body": body(storage) }))
        };
        let call = edit(version);
        let mut reply = self.send(&call).await?;
        if is_clash(&reply) {
            let read =
                Call::new(Method::GET, path.clone(), format!("read comment {id}"), READ_COMMENTS);
            let current: Comment = self.fetch(&read).await?;
            if current.version != version {
                reply = self.send(&edit(current.version)).await?;
            }
        }
        self.0.accepted(&call, reply).map(drop)
    }

    async fn list_comments(&self, path: String, purpose: String) -> Result<Vec<Comment>, Error> {
        let path = format!("{path}?body-format=storage&sort=created-date&limit={PAGE_SIZE}");
        self.list(Call::new(Method::GET, path, purpose, READ_COMMENTS)).await
    }
}

fn comment_path(id: &str) -> Result<String, Error> {
    Ok(format!("{V2}/footer-comments/{}", checked_id(id)?))
}

fn body(storage: &str) -> Value {
    json!({ "representation": "storage", "value": storage })
}
