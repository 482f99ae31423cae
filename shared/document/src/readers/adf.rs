//! Atlassian Document Format, which Jira and Confluence's editor write.

use serde_json::Value;

use super::storage::{is_navigation, unread_macro};
use super::{items, string};
use crate::ReadError;
use crate::builder::{Builder, Cell, CellStyle};
use crate::limits::MAX_NODES;

const FORMAT: &str = "Atlassian Document Format (ADF)";

pub fn parse(source: &str) -> Result<Value, ReadError> {
    // Parsed JSON is many times the size of its text, so its values are counted first.
    if source.bytes().filter(|byte| b"{[,".contains(byte)).count() > MAX_NODES {
        return Err(ReadError::TooManyNodes);
    }
    serde_json::from_str(source).map_err(|error| match error.to_string() {
        cause if cause.starts_with("recursion limit") => ReadError::TooDeep,
        cause => ReadError::malformed(FORMAT, format!("the JSON cannot be read: {cause}")),
    })
}

pub fn read(builder: &mut Builder, document: &Value) -> Result<(), ReadError> {
    if document["type"] != "doc" {
        return Err(ReadError::malformed(
            FORMAT,
            r#"the JSON must be an object with "type": "doc""#,
        ));
    }
    children(builder, document);
    Ok(())
}

fn children(builder: &mut Builder, parent: &Value) {
    items(&parent["content"]).iter().for_each(|child| node(builder, child));
}

fn node(builder: &mut Builder, node: &Value) {
    let attributes = &node["attrs"];
    let attribute = |name| string(&attributes[name]);
    let inside = |builder: &mut Builder| children(builder, node);
    match string(&node["type"]) {
        "text" => text(builder, node),
        "hardBreak" => builder.end_block(),
        "placeholder" => builder.omit(),
        "heading" => {
            builder.heading(attributes["level"].as_u64().unwrap_or(1).clamp(1, 6) as u8, inside)
        }
        "listItem" | "taskItem" | "blockTaskItem" | "decisionItem" => builder.item(0, inside),
        "blockquote" => builder.quote(inside),
        "codeBlock" => builder.code(
            &items(&node["content"]).iter().map(|part| string(&part["text"])).collect::<String>(),
        ),
        "table" => table(builder, node),
        "mention" => builder.mention(attributes["text"].as_str()),
        "status" => builder.chip(|builder| builder.text(attribute("text"))),
        "date" => builder
            .chip(|builder| builder.text(&date(&attributes["timestamp"]).unwrap_or_default())),
        "emoji" => builder.chip(|builder| {
            builder.literal(attributes["text"].as_str().unwrap_or(attribute("shortName")))
        }),
        "inlineCard" => builder.chip(|builder| builder.literal(card_address(attributes))),
        "blockCard" | "embedCard" => builder.unread("embed", card_address(attributes)),
        "media" | "mediaInline" => {
            builder.unread("image", attributes["url"].as_str().unwrap_or(attribute("alt")))
        }
        "mediaGroup" => builder.unread("attachment", ""),
        "syncBlock" => builder.unread("synced block", ""),
        "extension" | "inlineExtension" if is_navigation(attribute("extensionKey")) => {}
        "extension" | "inlineExtension" => {
            let target = string(&attributes["parameters"]["macroParams"][""]["value"]);
            unread_macro(builder, attribute("extensionKey"), target);
        }
        "paragraph" | "bulletList" | "orderedList" | "layoutSection" | "layoutColumn" => {
            builder.block(inside)
        }
        _ => builder.panel(|builder| {
            builder.block(|builder| builder.text(attribute("title")));
            inside(builder);
        }),
    }
}

fn text(builder: &mut Builder, node: &Value) {
    let text = string(&node["text"]);
    if mark(node, "strike").is_some() {
        builder.omit();
    } else if mark(node, "code").is_some() {
        builder.literal(text);
    } else if mark(node, "subsup").is_some_and(|mark| mark["attrs"]["type"] == "sup") {
        builder.superscript(text);
    } else {
        // Integrations put whole descriptions into one text node.
        for (index, line) in text.split('\n').enumerate() {
            if index > 0 {
                builder.wrap();
            }
            builder.weighted(mark(node, "strong").is_some(), |builder| builder.text(line));
        }
    }
}

fn mark<'a>(node: &'a Value, kind: &str) -> Option<&'a Value> {
    items(&node["marks"]).iter().find(|mark| mark["type"] == kind)
}

fn card_address(attributes: &Value) -> &str {
    let data = &attributes["data"];
    [&attributes["url"], &data["name"], &data["url"]]
        .into_iter()
        .find_map(Value::as_str)
        .unwrap_or_default()
}

fn date(timestamp: &Value) -> Option<String> {
    let milliseconds = timestamp.as_i64().or_else(|| timestamp.as_str()?.parse().ok())?;
    Some(jiff::Timestamp::from_millisecond(milliseconds).ok()?.strftime("%Y-%m-%d").to_string())
}

fn table(builder: &mut Builder, table: &Value) {
    let rows = items(&table["content"])
        .iter()
        .map(|row| items(&row["content"]).iter().map(cell).collect());
    builder.table(rows.collect(), |builder, cell| children(builder, cell));
}

fn cell(cell: &Value) -> Cell<&Value> {
    let span = |name| cell["attrs"][name].as_f64().map_or(1, |span| span as usize);
    let mut runs =
        items(&cell["content"]).iter().flat_map(|paragraph| items(&paragraph["content"]));
    let style = match string(&cell["type"]) {
        "tableHeader" => CellStyle::Header,
        _ if runs.all(|run| mark(run, "strong").is_some()) => CellStyle::Bold,
        _ => CellStyle::Plain,
    };
    Cell { content: cell, style, columns: span("colspan"), rows: span("rowspan") }
}
