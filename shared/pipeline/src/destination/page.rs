//! A Confluence page's footer comments. The reference is a comment's last paragraph.

use std::sync::OnceLock;

use async_trait::async_trait;
use futures::future::try_join;
use futures::{StreamExt, TryStreamExt, stream};
use reqreview_connectors::confluence::{Comment, Kind, PageId};
use reqreview_connectors::{Confluence, Connectors, Error, limits};
use reqreview_render::{Frame, Storage};
use serde_json::Value;
use tokio::time::Instant;

use super::Destination;
use crate::content::Content;
use crate::history::{History, Post};
use crate::plan::Part;
use crate::reference::Reference;
use crate::state::Properties;

pub struct Page {
    connectors: Connectors,
    id: String,
    /// Learned from the comments, so that a page which cannot be read can still be told so.
    kind: OnceLock<Kind>,
}

impl Page {
    pub fn new(connectors: Connectors, id: String) -> Self {
        Self { connectors, id, kind: OnceLock::new() }
    }

    fn page_id(&self) -> PageId {
        PageId { kind: self.kind.get().copied().unwrap_or(Kind::Page), id: self.id.clone() }
    }

    async fn comments(&self, confluence: &Confluence) -> Result<Vec<Comment>, Error> {
        let mut page = self.page_id();
        let mut comments = confluence.comments(&page).await;
        if self.kind.get().is_none() && matches!(comments, Err(Error::NotFound(_))) {
            page.kind = Kind::BlogPost;
            comments = confluence.comments(&page).await;
        }
        comments.inspect(|_| _ = self.kind.set(page.kind))
    }
}

#[async_trait]
impl Destination for Page {
    fn render(&self, content: &Content, frame: &Frame) -> Vec<Value> {
        content.render::<Storage>(frame).into_iter().map(Value::String).collect()
    }

    async fn look(&self, until: Instant) -> Result<History, Error> {
        let confluence = self.connectors.confluence(until)?;
        let (us, comments) = try_join(confluence.account(), self.comments(&confluence)).await?;
        let ours = comments.into_iter().filter(|comment| comment.author_id == us.account_id);
        Ok(History::new(ours.filter_map(|comment| {
            let reference = Reference::parse(last_paragraph(&comment.storage)?)?;
            Some(Post { version: comment.version, ..Post::new(comment.id, reference) })
        })))
    }

    async fn create(&self, part: &Part<'_>, until: Instant) -> Result<String, Error> {
        self.connectors.confluence(until)?.post_comment(&self.page_id(), storage(part)).await
    }

    async fn edit(&self, post: &Post, part: &Part<'_>, until: Instant) -> Result<(), Error> {
        let confluence = self.connectors.confluence(until)?;
        confluence.edit_comment(&post.id, post.version, storage(part)).await
    }

    async fn load_state(&self, post: &Post, until: Instant) -> Result<Properties, Error> {
        self.connectors.confluence(until)?.comment_properties(&post.id).await
    }

    async fn keep_state(&self, id: &str, state: &Properties, until: Instant) -> Result<(), Error> {
        let confluence = self.connectors.confluence(until)?;
        let writes: Vec<_> = state
            .iter()
            .map(|(key, value)| confluence.set_comment_property(id, key, value))
            .collect();
        stream::iter(writes).buffer_unordered(limits::CONCURRENT_CALLS).try_collect().await
    }
}

fn storage<'a>(part: &'a Part) -> &'a str {
    part.body.as_str().unwrap_or_default()
}

/// The text of a last paragraph that is plain and not quoted. Confluence may add attributes to it,
/// or an empty paragraph after it.
fn last_paragraph(storage: &str) -> Option<&str> {
    let storage = storage.trim_end().trim_end_matches("<p />").trim_end();
    let (before, text) = storage.strip_suffix("</p>")?.rsplit_once('>')?;
    let (above, tag) = before.rsplit_once('<')?;
    // Each post of ours says something above its reference.
    (tag.split(' ').next() == Some("p") && !above.is_empty()).then_some(text)
}

#[cfg(test)]
mod tests {
    use super::last_paragraph;

    #[test]
    fn only_a_whole_last_paragraph_can_be_a_reference() {
        assert_eq!(last_paragraph("<p>a</p><p>ref</p>"), Some("ref"));
        assert_eq!(last_paragraph("<p>a</p><p local-id=\"1\">ref</p><p />\n"), Some("ref"));
        assert_eq!(last_paragraph("<p>a</p><blockquote><p>ref</p></blockquote>"), None);
        assert_eq!(last_paragraph("<p>a</p><p>see <br />ref</p>"), None);
        assert_eq!(last_paragraph("<p>ref</p>"), None);
    }
}
