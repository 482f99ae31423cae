//! Whether a page is hidden from some of its space's readers.

use futures::future::try_join;
use futures::{StreamExt, TryStreamExt, stream};
use reqwest::Method;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::{Confluence, Kind, Listing, PAGE_SIZE, PageId, V2};
use crate::atlassian::{Call, checked_id, encoded, id};
use crate::{Error, limits};

// No field below has a default: an answer of another shape must not read as "unrestricted".
#[derive(Deserialize)]
struct ReadOperation {
    restrictions: Restrictions,
}

#[derive(Deserialize)]
struct Restrictions {
    user: Listing<IgnoredAny>,
    group: Listing<IgnoredAny>,
}

#[derive(Deserialize)]
struct Ancestor {
    #[serde(deserialize_with = "id")]
    id: String,
    #[serde(rename = "type")]
    kind: Option<String>,
}

impl Confluence {
    /// Whether the page or any ancestor has a read restriction. `Ok(false)` only when every one
    /// was checked: treat an error as restricted.
    pub async fn is_restricted(&self, page: &PageId) -> Result<bool, Error> {
        let inherited = async {
            // Confluence leaves inherited restrictions out of a page's own.
            stream::iter(self.ancestors(page).await?)
                .map(|id| async move { self.has_own_restriction(&id).await })
                .buffer_unordered(limits::CONCURRENT_CALLS)
                .try_any(std::future::ready)
                .await
        };
        let (own, inherited) = try_join(self.has_own_restriction(&page.id), inherited).await?;
        Ok(own || inherited)
    }

    async fn has_own_restriction(&self, id: &str) -> Result<bool, Error> {
        let path =
            format!("/wiki/rest/api/content/{}/restriction/byOperation/read", checked_id(id)?);
        let purpose = "read the page's restrictions".into();
        let call = Call::new(Method::GET, path, purpose, "read:confluence-content.all");
        let Restrictions { user, group } = self.fetch::<ReadOperation>(&call).await?.restrictions;
        Ok(!user.results.is_empty() || !group.results.is_empty())
    }

    async fn ancestors(&self, page: &PageId) -> Result<Vec<String>, Error> {
        let mut ids = Vec::new();
        if page.kind == Kind::BlogPost {
            return Ok(ids);
        }
        let mut below = page.path()?;
        for _ in 0..limits::LISTING_PAGES {
            let path = format!("{below}/ancestors?limit={PAGE_SIZE}");
            let purpose = "read the page's ancestors".into();
            let call = Call::new(Method::GET, path, purpose, "read:content.metadata:confluence");
            let listing: Listing<Ancestor> = self.fetch(&call).await?;
            ids.extend(listing.results.iter().map(|ancestor| ancestor.id.clone()));
            // The list runs from the top down, and goes on above its first entry.
            let has_more = listing.next().is_some() || listing.results.len() >= PAGE_SIZE;
            let Some(top) = listing.results.first().filter(|_| has_more) else { return Ok(ids) };
            let kind = encoded(top.kind.as_deref().unwrap_or("page"));
            below = format!("{V2}/{kind}s/{}", checked_id(&top.id)?);
        }
        Err(Error::TooLarge("The page has too many ancestors to check.".into()))
    }
}
