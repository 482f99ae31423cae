//! Jira Cloud, through v3 of the REST API.

mod comments;
mod issues;
mod properties;

use reqwest::Method;
use serde::de::DeserializeOwned;

pub use crate::atlassian::Account;
pub use comments::Comment;
pub use issues::{Field, Issue, LinkedPages};

use crate::Error;
use crate::atlassian::{Api, Call};
use crate::links::{is_id, is_issue_key};
use crate::transport::Reply;

const V3: &str = "/rest/api/3";
const READ: &str = "read:jira-work";
const WRITE: &str = "write:jira-work";

#[derive(Clone)]
pub struct Jira(pub(crate) Api);

impl Jira {
    /// The account that we post as. Asked once for each [`crate::Connectors`].
    pub async fn account(&self) -> Result<Account, Error> {
        let known = &self.0.login.jira_account;
        if let Some(account) = known.get() {
            return Ok(account.clone());
        }
        let (path, purpose) = (format!("{V3}/myself"), "find our account".into());
        let reply = self.send(&Call::new(Method::GET, path, purpose, "read:jira-user")).await?;
        let account: Account = reply.json()?;
        if account.account_id.is_empty() {
            return Err(reply.passing("did not say who we are"));
        }
        Ok(known.get_or_init(|| account).clone())
    }

    async fn send(&self, call: &Call) -> Result<Reply, Error> {
        self.0.accepted(call, self.0.send(call).await?)
    }

    async fn fetch<T: DeserializeOwned>(&self, call: &Call) -> Result<T, Error> {
        self.send(call).await?.json()
    }
}

fn issue_path(key: &str) -> Result<String, Error> {
    if is_issue_key(key) || is_id(key) {
        Ok(format!("{V3}/issue/{key}"))
    } else {
        Err(Error::NotFound("A ticket's key looks like PAY-7.".into()))
    }
}
