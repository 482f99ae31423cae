//! Slack messages. People paste whole documents into one, bullets and all, so a message is first
//! written out as the plain text that it shows and then read as such.

mod mrkdwn;
mod rich_text;

use serde_json::Value;

use super::{items, string, text};
use crate::builder::{Builder, Cell, CellStyle};

/// A noncharacter that stands for a mention until its place in the message is known.
const MENTION: char = '\u{fdd1}';

pub fn read(builder: &mut Builder, message: &Value) {
    let blocks = items(&message["blocks"]);
    let typed: Vec<String> =
        blocks.iter().filter(|block| block["type"] == "rich_text").map(rich_text::shown).collect();
    let shown =
        if typed.is_empty() { mrkdwn::shown(string(&message["text"])) } else { typed.join("\n") };
    text::read(builder, &unfenced(name_mentions(without_address(&shown))), None);

    let attached =
        items(&message["attachments"]).iter().flat_map(|attachment| items(&attachment["blocks"]));
    for table in blocks.iter().chain(attached).filter(|block| block["type"] == "table") {
        let rows = items(&table["rows"]).iter();
        let rows = rows.map(|row| {
            items(row).iter().map(|cell| Cell::new(cell, CellStyle::Unmarked)).collect()
        });
        builder.table(rows.collect(), |builder, cell| {
            for line in name_mentions(&cell_text(cell)).lines() {
                builder
                    .block(|builder| text::inline(builder, text::list_item(line).unwrap_or(line)));
            }
        });
    }
}

/// Mentions at either end say who the message is for, and are no part of the document.
fn without_address(shown: &str) -> &str {
    let is_address = |character: char| character == MENTION || character.is_whitespace();
    let body = shown.trim_matches(is_address);
    if shown.trim_start().starts_with(MENTION) { body.trim_start_matches([':', ',']) } else { body }
}

/// People paste a document into a code block to keep its layout, and quote a sentence in backticks.
/// Such text is most of the message, and has next to none of the symbols that code has.
fn unfenced(shown: String) -> String {
    let (mark, joint) = if shown.contains(text::FENCE) { (text::FENCE, "\n") } else { ("`", "") };
    let pieces: Vec<&str> = shown.splitn(4, mark).collect();
    let [before, block, after] = pieces[..] else { return shown };
    let symbols = block.matches(['{', '}', '<', '>', '=', ';', '_', '$', '\\']).count();
    let is_document = block.len() > before.len() + after.len()
        && symbols * 100 < block.len()
        && (mark == text::FENCE || block.split_whitespace().nth(2).is_some());
    if is_document { pieces.join(joint) } else { shown }
}

fn name_mentions(shown: &str) -> String {
    shown.replace(MENTION, "@user")
}

fn cell_text(cell: &Value) -> String {
    match (&cell["text"], &cell["value"]) {
        (Value::String(text), _) => text.clone(),
        (_, Value::Number(number)) => number.to_string(),
        _ => rich_text::shown(cell),
    }
}
