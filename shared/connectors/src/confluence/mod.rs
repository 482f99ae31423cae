//! Confluence Cloud: v2 of the REST API, and v1 where v2 has no such call.

mod comments;
mod pages;
mod properties;
mod restrictions;

use std::collections::HashMap;

use reqwest::{Method, StatusCode};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

pub use crate::atlassian::Account;
pub use comments::Comment;
pub use pages::{Kind, Page, PageId, Space, Status};

use crate::atlassian::{Api, Call};
use crate::transport::Reply;
use crate::{Error, limits};

const V2: &str = "/wiki/api/v2";
const PAGE_SIZE: usize = 250;

#[derive(Clone)]
pub struct Confluence(pub(crate) Api);

#[derive(Deserialize)]
struct Listing<T> {
    results: Vec<T>,
    #[serde(rename = "_links")]
    links: Option<Links>,
}

#[derive(Deserialize)]
struct Links {
    next: Option<String>,
}

impl<T> Listing<T> {
    fn next(&self) -> Option<&str> {
        self.links.as_ref()?.next.as_deref().filter(|next| !next.is_empty())
    }
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Version {
    number: u32,
    author_id: Option<String>,
    created_at: Option<String>,
}

fn storage_of(mut body: Value) -> String {
    match body.pointer_mut("/storage/value").map(Value::take) {
        Some(Value::String(storage)) => storage,
        _ => String::new(),
    }
}

impl Confluence {
    /// The account that we post as. Asked once for each [`crate::Connectors`].
    pub async fn account(&self) -> Result<Account, Error> {
        let known = &self.0.login.confluence_account;
        if let Some(account) = known.get() {
            return Ok(account.clone());
        }
        let account = self.log_in().await?;
        Ok(known.get_or_init(|| account).clone())
    }

    /// Names by account id. An account that Confluence does not show is left out.
    pub async fn display_names(
        &self,
        account_ids: &[&str],
    ) -> Result<HashMap<String, String>, Error> {
        let mut names = HashMap::new();
        for account_ids in account_ids.chunks(PAGE_SIZE) {
            let (path, purpose) = (format!("{V2}/users-bulk"), "read people's names".into());
            let call = Call::new(Method::POST, path, purpose, "read:user:confluence")
                .with(json!({ "accountIds": account_ids }));
            let accounts = self.fetch::<Listing<Account>>(&call).await?.results.into_iter();
            names.extend(accounts.filter_map(|one| Some((one.account_id, one.display_name?))));
        }
        Ok(names)
    }

    async fn log_in(&self) -> Result<Account, Error> {
        let (path, purpose) = ("/wiki/rest/api/user/current".into(), "find our account".into());
        let call = Call::new(Method::GET, path, purpose, "read:confluence-user");
        let reply = self.0.send(&call).await?;
        if reply.status == StatusCode::FORBIDDEN {
            return Err(self.0.token_refused());
        }
        let account: Value = self.0.accepted(&call, reply)?.json()?;
        // A site that is open to the public answers for the anonymous user, who has no id.
        let account = Account::deserialize(account).ok();
        account
            .filter(|account| !account.account_id.is_empty())
            .ok_or_else(|| self.0.token_refused())
    }

    /// A bad token gets 403 from v1 and a 404 that names nothing from v2. Only a login tells
    /// those from a real refusal.
    async fn send(&self, call: &Call) -> Result<Reply, Error> {
        let reply = self.0.send(call).await?;
        let is_suspect = reply.status == StatusCode::FORBIDDEN
            || (reply.status == StatusCode::NOT_FOUND && reply.mentions("\"not found\""));
        if is_suspect {
            self.log_in().await?;
        }
        Ok(reply)
    }

    async fn fetch<T: DeserializeOwned>(&self, call: &Call) -> Result<T, Error> {
        self.0.accepted(call, self.send(call).await?)?.json()
    }

    /// Confluence answers 404 to a write that the account has no permission for.
    fn written(&self, call: &Call, reply: Reply) -> Result<Reply, Error> {
        if reply.status == StatusCode::NOT_FOUND {
            return Err(self.0.forbidden(call));
        }
        self.0.accepted(call, reply)
    }

    /// Every entry of a listing, or an error: a part could hide one of our own posts.
    async fn list<T: DeserializeOwned>(&self, mut call: Call) -> Result<Vec<T>, Error> {
        let mut entries = Vec::new();
        for _ in 0..limits::LISTING_PAGES {
            let reply = self.0.accepted(&call, self.send(&call).await?)?;
            let mut listing: Listing<T> = reply.json()?;
            entries.append(&mut listing.results);
            let Some(next) = listing.next() else { return Ok(entries) };
            // The link is appended to our own address, so the token cannot be led elsewhere.
            let Some(start) = next.find("/wiki/") else {
                return Err(reply.passing("sent a listing that cannot be followed"));
            };
            call = call.at(next[start..].to_owned());
        }
        let limit = limits::LISTING_PAGES * PAGE_SIZE;
        Err(Error::TooLarge(format!("Confluence lists more than the limit of {limit} entries.")))
    }
}

/// Whether a write may have been refused for its version number, or because its key is taken.
fn is_clash(reply: &Reply) -> bool {
    matches!(reply.status, StatusCode::BAD_REQUEST | StatusCode::CONFLICT)
}
