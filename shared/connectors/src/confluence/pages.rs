//! Pages, blog posts and their spaces.

use futures::future::join3;
use reqwest::Method;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Confluence, Listing, V2, Version, storage_of};
use crate::atlassian::{Call, Created, checked_id, encoded, id};
use crate::error::found;
use crate::{Error, PageLink};

const READ_PAGES: &str = "read:page:confluence";
const READ_SPACES: &str = "read:space:confluence";

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Page,
    BlogPost,
}

impl Kind {
    fn collection(self) -> &'static str {
        match self {
            Self::Page => "pages",
            Self::BlogPost => "blogposts",
        }
    }
}

/// Where comments go. Pages and blog posts share one range of ids, but not their routes.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct PageId {
    pub kind: Kind,
    pub id: String,
}

impl PageId {
    pub(super) fn path(&self) -> Result<String, Error> {
        Ok(format!("{V2}/{}/{}", self.kind.collection(), checked_id(&self.id)?))
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Draft,
    Archived,
    #[serde(alias = "deleted")]
    Trashed,
    #[serde(other)]
    Current,
}

/// A page or a blog post.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Page {
    pub id: PageId,
    pub status: Status,
    pub title: String,
    pub space_id: String,
    pub version: u32,
    /// The body, in storage format.
    pub storage: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct PageJson {
    #[serde(rename = "id", deserialize_with = "id")]
    _id: String,
    status: Option<Status>,
    title: Option<String>,
    #[serde(default, deserialize_with = "id")]
    space_id: String,
    version: Option<Version>,
    #[serde(default)]
    body: Value,
}

#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
pub struct Space {
    pub key: String,
    #[serde(rename = "type")]
    kind: Option<String>,
}

impl Space {
    pub fn is_personal(&self) -> bool {
        self.kind.as_deref() == Some("personal") || self.key.starts_with('~')
    }
}

impl Confluence {
    /// The page or blog post with this id, whatever its status.
    pub async fn page(&self, id: &str) -> Result<Page, Error> {
        const UNPUBLISHED: &str = "&status=trashed&status=draft";
        let not_found = match self.read(Kind::Page, id, "").await {
            Err(error @ Error::NotFound(_)) => error,
            other => return other,
        };
        let (blog_post, hidden_page, hidden_blog_post) = join3(
            self.read(Kind::BlogPost, id, ""),
            self.read(Kind::Page, id, &format!("{UNPUBLISHED}&status=archived")),
            self.read(Kind::BlogPost, id, UNPUBLISHED),
        )
        .await;
        if let Some(blog_post) = found(blog_post)? {
            return Ok(blog_post);
        }
        // These two only sharpen "not found", so a refusal of the filter changes nothing.
        match (hidden_page, hidden_blog_post) {
            (Ok(page), _) | (_, Ok(page)) => Ok(page),
            (Err(error), _) | (_, Err(error)) if error.is_passing() => Err(error),
            _ => Err(not_found),
        }
    }

    /// The current version's number, without the body.
    pub async fn version(&self, page: &PageId) -> Result<u32, Error> {
        let page: PageJson = self.fetch(&read_call(page, "")?).await?;
        Ok(page.version.unwrap_or_default().number)
    }

    pub async fn space(&self, space_id: &str) -> Result<Space, Error> {
        let path = format!("{V2}/spaces/{}", checked_id(space_id)?);
        self.fetch(&Call::new(Method::GET, path, "read the page's space".into(), READ_SPACES)).await
    }

    /// The id of the page or blog post that a link names.
    pub async fn resolve(&self, link: &PageLink) -> Result<String, Error> {
        let (space_key, title) = match link {
            PageLink::Id(id) => return Ok(id.clone()),
            PageLink::Title { space_key, title } => (encoded(space_key), encoded(title)),
        };
        if let Some(space) = self.first(format!("spaces?keys={space_key}"), READ_SPACES).await? {
            let filter = format!("space-id={}&title={title}", checked_id(&space)?);
            for kind in [Kind::Page, Kind::BlogPost] {
                let search = format!("{}?{filter}", kind.collection());
                if let Some(id) = self.first(search, READ_PAGES).await? {
                    return Ok(id);
                }
            }
        }
        Err(Error::NotFound(
            "Confluence has no page by the linked title that the reviewer's account may see. \
             If the page was renamed, link it again."
                .into(),
        ))
    }

    async fn first(&self, search: String, scope: &'static str) -> Result<Option<String>, Error> {
        let call = Call::new(Method::GET, format!("{V2}/{search}"), "find the page".into(), scope);
        let listing: Listing<Created> = self.fetch(&call).await?;
        Ok(listing.results.into_iter().next().map(|entry| entry.id))
    }

    async fn read(&self, kind: Kind, id: &str, filter: &str) -> Result<Page, Error> {
        let id = PageId { kind, id: id.to_owned() };
        let call = read_call(&id, &format!("?body-format=storage{filter}"))?;
        let page: PageJson = self.fetch(&call).await?;
        Ok(Page {
            id,
            status: page.status.unwrap_or(Status::Current),
            title: page.title.unwrap_or_default(),
            space_id: page.space_id,
            version: page.version.unwrap_or_default().number,
            storage: storage_of(page.body),
        })
    }
}

fn read_call(page: &PageId, query: &str) -> Result<Call, Error> {
    Ok(Call::new(Method::GET, page.path()? + query, format!("read page {}", page.id), READ_PAGES))
}
