//! ADF as Jira checks and shows it.

use serde_json::{Value, json};

use crate::fakes::api::{items, text};

const INLINE: &[&str] = &["text", "hardBreak", "status", "mention", "emoji", "inlineCard", "date"];
const LISTS: &[&str] = &["bulletList", "orderedList"];

/// A paragraph for each line.
pub fn document(lines: &str) -> Value {
    json!({ "type": "doc", "version": 1, "content": lines.lines().map(paragraph).collect::<Value>() })
}

pub fn paragraph(line: &str) -> Value {
    json!({ "type": "paragraph", "content": [{ "type": "text", "text": line }] })
}

/// The rules of Atlassian's schema that a comment can break.
pub(super) fn is_valid(document: &Value) -> bool {
    document["type"] == "doc" && document["version"] == 1 && is_valid_node(document)
}

fn is_valid_node(node: &Value) -> bool {
    let (kind, children) = (text(&node["type"]), items(&node["content"]));
    let is_whole = match kind {
        "text" => {
            let marks: Vec<&str> =
                items(&node["marks"]).iter().map(|mark| text(&mark["type"])).collect();
            let code_is_alone = !marks.contains(&"code")
                || marks.iter().all(|mark| matches!(*mark, "code" | "link"));
            !text(&node["text"]).is_empty() && code_is_alone
        }
        "heading" => node["attrs"]["level"].as_u64().is_some_and(|level| (1..=6).contains(&level)),
        "panel" => node["attrs"]["panelType"].is_string() && !children.is_empty(),
        "paragraph" | "codeBlock" | "rule" => true,
        _ => INLINE.contains(&kind) || !children.is_empty(),
    };
    is_whole
        && children.iter().all(|child| may_hold(kind, text(&child["type"])) && is_valid_node(child))
}

fn may_hold(parent: &str, child: &str) -> bool {
    let in_item = LISTS.contains(&child) || matches!(child, "paragraph" | "codeBlock");
    let in_panel = in_item || matches!(child, "heading" | "rule");
    let in_cell = in_panel || matches!(child, "panel" | "blockquote");
    match parent {
        "paragraph" | "heading" => INLINE.contains(&child),
        "codeBlock" => child == "text",
        "bulletList" | "orderedList" => child == "listItem",
        "listItem" | "blockquote" => in_item,
        "panel" => in_panel,
        "table" => child == "tableRow",
        "tableRow" => matches!(child, "tableCell" | "tableHeader"),
        "nestedExpand" => in_cell,
        "tableCell" | "tableHeader" => in_cell || child == "nestedExpand",
        "expand" => in_cell || matches!(child, "table" | "nestedExpand"),
        "doc" => in_cell || matches!(child, "table" | "expand"),
        _ => false,
    }
}

pub(super) fn text_of(node: &Value) -> String {
    let inner: String = items(&node["content"]).iter().map(text_of).collect();
    match text(&node["type"]) {
        "text" => text(&node["text"]).into(),
        "status" => text(&node["attrs"]["text"]).into(),
        "hardBreak" => "\n".into(),
        "paragraph" | "heading" | "codeBlock" => inner + "\n",
        "expand" | "nestedExpand" => format!("{}\n{inner}", text(&node["attrs"]["title"])),
        _ => inner,
    }
}
