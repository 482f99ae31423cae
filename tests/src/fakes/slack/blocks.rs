//! Block Kit as Slack limits and shows it.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

use crate::fakes::api::{items, text};

/// Slack's error for a message that it will not take.
pub(super) fn fault(message: &Value) -> Option<&'static str> {
    let blocks = items(&message["blocks"]);
    let characters: usize = blocks.iter().flat_map(texts).map(|text| text.chars().count()).sum();
    if blocks.is_empty() && text(&message["text"]).is_empty() {
        Some("no_text")
    } else if !blocks.iter().all(is_valid) || blocks.iter().map(expanded).sum::<usize>() > 50 {
        Some("invalid_blocks")
    } else if characters > 13_200 {
        Some("msg_blocks_too_long")
    } else {
        None
    }
}

fn texts(block: &Value) -> Vec<&str> {
    let objects = [&block["text"]].into_iter().chain(items(&block["fields"]));
    let objects = objects.chain(items(&block["elements"]));
    objects.filter_map(|object| object.as_str().or(object["text"].as_str())).collect()
}

fn is_valid(block: &Value) -> bool {
    let (most_texts, most_characters) = match text(&block["type"]) {
        "divider" => return true,
        "header" if block["text"]["type"] == "plain_text" => (1, 150),
        "section" => (11, 3_000),
        "context" => (10, 3_000),
        "markdown" => (1, 12_000),
        _ => return false,
    };
    let texts = texts(block);
    (1..=most_texts).contains(&texts.len())
        && texts.iter().all(|text| (1..=most_characters).contains(&text.chars().count()))
}

/// Slack turns a `markdown` block into a block for each heading and each run of text.
fn expanded(block: &Value) -> usize {
    let headings = text(&block["text"]).lines().filter(|line| line.starts_with('#')).count();
    1.max(2 * headings)
}

pub(super) fn shown(message: &Value) -> String {
    static LINK: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"<[^<>|]+\|([^<>]*)>").expect("a valid pattern"));
    let lines: Vec<&str> = items(&message["blocks"]).iter().flat_map(texts).collect();
    let marked_up = if lines.is_empty() { text(&message["text"]).into() } else { lines.join("\n") };
    let plain = LINK.replace_all(&marked_up, "$1").replace(['*', '\u{200b}', '\u{2060}'], "");
    plain.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")
}
