//! Jira Cloud, through v3 of the REST API.

mod comments;
mod issues;

use reqwest::Method;
use serde::de::DeserializeOwned;
use serde_json::Value;

pub use crate::atlassian::Account;
pub use comments::Comment;
pub use issues::{Field, Issue};

use crate::Error;
use crate::atlassian::{Api, Call, checked_id, encoded};
use crate::error::found;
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

    /// Creates or replaces a value of up to 32,768 characters beside a comment.
    pub async fn set_comment_property(
        &self,
        comment_id: &str,
        key: &str,
        value: &Value,
    ) -> Result<(), Error> {
        let path = format!("{V3}/comment/{}/properties/{}", checked_id(comment_id)?, encoded(key));
        let purpose = format!("keep data beside comment {comment_id}");
        self.send(&Call::new(Method::PUT, path, purpose, WRITE).with(value.clone())).await.map(drop)
    }

    pub async fn issue_property(&self, issue_key: &str, key: &str) -> Result<Option<Value>, Error> {
        let path = format!("{}/properties/{}", issue_path(issue_key)?, encoded(key));
        let call = Call::new(Method::GET, path, format!("read the data beside {issue_key}"), READ);
        let property = found(self.fetch::<Value>(&call).await)?;
        Ok(property.and_then(|mut property| property.get_mut("value").map(Value::take)))
    }

    /// Needs the "Edit issues" permission, which commenting does not.
    pub async fn set_issue_property(
        &self,
        issue_key: &str,
        key: &str,
        value: &Value,
    ) -> Result<(), Error> {
        let path = format!("{}/properties/{}", issue_path(issue_key)?, encoded(key));
        let purpose = format!("keep data beside {issue_key}");
        self.send(&Call::new(Method::PUT, path, purpose, WRITE).with(value.clone())).await.map(drop)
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
