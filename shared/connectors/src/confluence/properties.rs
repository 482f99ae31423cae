//! JSON values kept beside a comment, up to 32 KB each.

use std::collections::BTreeMap;

use reqwest::Method;
use serde::Deserialize;
use serde_json::{Value, json};

use super::comments::{READ_COMMENTS, WRITE_COMMENTS};
use super::{Confluence, PAGE_SIZE, V2, Version, is_clash};
use crate::Error;
use crate::atlassian::{Call, checked_id, encoded, id};

#[derive(Deserialize)]
struct Property {
    #[serde(deserialize_with = "id")]
    id: String,
    key: String,
    #[serde(default)]
    value: Value,
    version: Option<Version>,
}

impl Confluence {
    pub async fn comment_properties(
        &self,
        comment_id: &str,
    ) -> Result<BTreeMap<String, Value>, Error> {
        let properties = self.properties(comment_id, &format!("limit={PAGE_SIZE}")).await?;
        Ok(properties.into_iter().map(|property| (property.key, property.value)).collect())
    }

    /// Creates or replaces a property.
    pub async fn set_comment_property(
        &self,
        comment_id: &str,
        key: &str,
        value: &Value,
    ) -> Result<(), Error> {
        let path = properties_path(comment_id)?;
        let write = |method, path| {
            Call::new(
                method,
                path,
                format!("keep data beside comment {comment_id}"),
                WRITE_COMMENTS,
            )
        };
        // Keys are unique, so a repeat cannot make a second property.
        let create = write(Method::POST, path.clone()).with(json!({ "key": key, "value": value }));
        let mut reply = self.send(&create).await?;
        if is_clash(&reply) {
            let properties = self.properties(comment_id, &format!("key={}", encoded(key))).await?;
            if let Some(old) = properties.into_iter().find(|property| property.key == key) {
                if old.value == *value {
                    return Ok(());
                }
                let next =
                    json!({ "number": old.version.unwrap_or_default().number.saturating_add(1) });
                let replace = write(Method::PUT, format!("{path}/{}", checked_id(&old.id)?))
                    .with(json!({ "key": key, "value": value, "version": next }));
                reply = self.send(&replace).await?;
            }
        }
        self.written(&create, reply).map(drop)
    }

    async fn properties(&self, comment_id: &str, query: &str) -> Result<Vec<Property>, Error> {
        let path = format!("{}?{query}", properties_path(comment_id)?);
        let purpose = format!("read the data beside comment {comment_id}");
        self.list(Call::new(Method::GET, path, purpose, READ_COMMENTS)).await
    }
}

fn properties_path(comment_id: &str) -> Result<String, Error> {
    Ok(format!("{V2}/comments/{}/properties", checked_id(comment_id)?))
}
