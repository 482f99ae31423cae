//! A review as it is kept beside its comment and carried in a delivery job. A stored format.

use std::collections::BTreeMap;
use std::io::Read;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use flate2::Compression;
use flate2::read::{ZlibDecoder, ZlibEncoder};
use reqreview_review::Record;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

pub const KEY_PREFIX: &str = "reqreview-state-";
const VERSION: u32 = 1;
/// Jira and Confluence allow a property 32,768 characters.
const CHUNK_BYTES: usize = 30_000;
/// Enough for the rules' review of a document at the size limit.
const MAX_CHUNKS: usize = 32;
/// Whoever can edit a comment can edit its properties, so they are inflated only this far.
const MAX_INFLATED_BYTES: u64 = 16 << 20;

pub type Properties = BTreeMap<String, Value>;

/// One review, whichever comments show it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Edition {
    pub id: String,
    /// Of the extracted text and the review settings.
    pub hash: String,
    pub page_version: Option<u32>,
    pub record: Record,
}

/// An [`Edition`]'s JSON, compressed with zlib, in base64.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Packed(String);

#[derive(Deserialize)]
struct Chunk {
    chunks: usize,
    data: String,
}

impl Edition {
    pub fn pack(&self) -> Packed {
        let json = serde_json::to_vec(self).expect("an edition has only string keys");
        let mut compressed = Vec::new();
        ZlibEncoder::new(&json[..], Compression::default())
            .read_to_end(&mut compressed)
            .expect("compressing in memory cannot fail");
        Packed(STANDARD.encode(compressed))
    }

    /// Empty when the review is too large to keep.
    pub fn to_properties(&self) -> Properties {
        let Packed(text) = self.pack();
        let chunks = text.len().div_ceil(CHUNK_BYTES);
        if chunks > MAX_CHUNKS {
            tracing::warn!(chunks, "the review is too large to keep beside its comment");
            return Properties::new();
        }
        let property = |(index, data)| {
            let data = String::from_utf8_lossy(data);
            (key(index), json!({ "version": VERSION, "chunks": chunks, "data": data }))
        };
        text.as_bytes().chunks(CHUNK_BYTES).enumerate().map(property).collect()
    }

    /// `None` when a chunk is missing, damaged or another review's: zlib's checksum tells.
    pub fn from_properties(properties: &Properties) -> Option<Self> {
        let version = properties.get(&key(0))?["version"].as_u64()?;
        if version != u64::from(VERSION) {
            tracing::warn!(version, "a comment's state is from a newer release of reqreview");
            return None;
        }
        let chunk = |index| Chunk::deserialize(properties.get(&key(index))?).ok();
        let chunks = chunk(0)?.chunks.min(MAX_CHUNKS);
        let text = (0..chunks).map(|index| Some(chunk(index)?.data)).collect::<Option<_>>()?;
        Packed(text).unpack()
    }
}

impl Packed {
    pub fn unpack(&self) -> Option<Edition> {
        let compressed = STANDARD.decode(&self.0).ok()?;
        let mut json = Vec::new();
        ZlibDecoder::new(&compressed[..]).take(MAX_INFLATED_BYTES).read_to_end(&mut json).ok()?;
        serde_json::from_slice(&json).ok()
    }
}

fn key(index: usize) -> String {
    format!("{KEY_PREFIX}{index}")
}

#[cfg(test)]
mod tests {
    use reqreview_review::{Outline, Review, digest};

    use super::*;

    /// An edition with about this many bytes that do not compress.
    fn edition(seed: &str, bytes: usize) -> Edition {
        let fingerprints = (0..bytes / 32).map(|n| digest([seed, &n.to_string()], 64)).collect();
        let record =
            Record { review: Review::default(), fingerprints, outline: Outline::default() };
        Edition { id: seed.into(), hash: "hash".into(), page_version: Some(3), record }
    }

    #[test]
    fn a_large_review_is_kept_in_properties_that_each_fit() {
        let edition = edition("a", 100_000);
        let properties = edition.to_properties();
        assert!(properties.len() > 3);
        assert!(properties.values().all(|value| value.to_string().len() < 32_000));
        assert_eq!(Edition::from_properties(&properties), Some(edition));
    }

    #[test]
    fn a_missing_foreign_or_newer_chunk_loses_the_state() {
        let whole = edition("a", 50_000).to_properties();
        let foreign = edition("b", 50_000).to_properties()[&key(1)].clone();
        let mut newer = whole[&key(0)].clone();
        newer["version"] = json!(2);
        for (index, value) in [(1, json!({})), (1, foreign), (0, newer)] {
            let mut properties = whole.clone();
            properties.insert(key(index), value);
            assert_eq!(Edition::from_properties(&properties), None);
        }
    }

    #[test]
    fn a_review_past_the_limit_is_not_kept() {
        assert!(edition("a", CHUNK_BYTES * MAX_CHUNKS).to_properties().is_empty());
    }

    #[test]
    fn inflation_is_bounded() {
        let mut edition = edition("a", 0);
        edition.record.review.summary = " ".repeat(MAX_INFLATED_BYTES as usize);
        assert_eq!(edition.pack().unpack(), None);
    }
}
