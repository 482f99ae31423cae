//! The reviews in a `--previous` file.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use reqreview_review::{Record, Review, Status};
use serde_json::{Deserializer, Value};

use crate::local;

pub struct Previous {
    /// `None` for a source that is named but could not be reviewed then.
    records: HashMap<PathBuf, Option<Record>>,
    /// One saved review and one input belong together whatever their names, as after a rename.
    is_one_to_one: bool,
}

impl Previous {
    pub fn load(path: &Path, inputs: usize) -> Result<Self> {
        let (text, name) = (local::read_text(path)?, path.display());
        anyhow::ensure!(
            !text.trim().is_empty(),
            "{name} is empty. The shell empties the file after > before reqreview starts, so send \
             the output to another file and rename that afterwards"
        );
        let mut records: HashMap<PathBuf, Option<Record>> = HashMap::new();
        for value in Deserializer::from_str(&text).into_iter::<Value>() {
            let context = || format!("cannot use {name} as the output of --format json");
            let review = Review::from_json(&value.with_context(context)?.to_string());
            let review = review.with_context(context)?;
            let kept = records.entry(key(&review.source)).or_default();
            let is_bettered = kept.as_ref().is_some_and(|kept| !kept.review.is_stopgap());
            if !review.is_stopgap() || !(is_bettered || review.status == Status::NotReviewable) {
                *kept = Some(review.into());
            }
        }
        Ok(Self { is_one_to_one: inputs == 1 && records.len() == 1, records })
    }

    pub fn of(&self, source: &str) -> Option<&Record> {
        let only = self.records.values().next().filter(|_| self.is_one_to_one);
        let record = self.records.get(&key(source)).or(only);
        if record.is_none() {
            local::warn(&format!(
                "--previous has no review of {source}, so it is reviewed in full"
            ));
        }
        record?.as_ref()
    }
}

/// The same for `spec.md`, `./spec.md` and its absolute path.
fn key(source: &str) -> PathBuf {
    std::path::absolute(source).unwrap_or_else(|_| source.into())
}
