//! The `rich_text` blocks that Slack's editor writes.

use serde_json::Value;

use super::MENTION;
use crate::readers::{items, string};

/// Slack's editor indents no further.
const MAX_INDENT: u64 = 8;

pub fn shown(block: &Value) -> String {
    let parts = items(&block["elements"]).iter().map(|part| match string(&part["type"]) {
        "rich_text_preformatted" => format!("```\n{}\n```", runs(part)),
        "rich_text_quote" => format!("> {}", runs(part).replace('\n', "\n> ")),
        "rich_text_list" => {
            let indent = "  ".repeat(part["indent"].as_u64().unwrap_or(0).min(MAX_INDENT) as usize);
            let item = |item| {
                format!("{indent}• {}\n", runs(item).replace('\n', &format!("\n{indent}  ")))
            };
            items(&part["elements"]).iter().map(item).collect()
        }
        _ => runs(part),
    });
    parts.collect::<Vec<_>>().join("\n\n")
}

fn runs(section: &Value) -> String {
    items(&section["elements"])
        .iter()
        .filter(|run| run["style"]["strike"] != true)
        .map(run)
        .collect()
}

fn run(run: &Value) -> String {
    let first_of = |keys: &[&str]| {
        keys.iter().map(|&key| string(&run[key])).find(|text| !text.is_empty()).unwrap_or_default()
    };
    match string(&run["type"]) {
        "user" | "usergroup" | "broadcast" => MENTION.to_string(),
        "channel" => "#channel".to_owned(),
        "emoji" => format!("`:{}:`", first_of(&["name"])),
        _ if run["style"]["code"] == true => format!("`{}`", first_of(&["text", "url"])),
        _ => first_of(&["text", "url", "fallback", "value"]).to_owned(),
    }
}
