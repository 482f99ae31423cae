//! Atlassian Document Format, for Jira.

use serde_json::{Value, json};

use super::Medium;
use crate::tree::{Block, Line, Run, Shape, Style, Tone, lists};

pub struct Adf;

impl Medium for Adf {
    type Post = Value;

    /// Jira takes 32,767 characters and does not say how it counts, so the compact JSON stays
    /// under 30,000 bytes.
    const ROOM: usize = 29_900;

    fn size(block: &Block) -> usize {
        nodes(block).iter().map(|node| node.to_string().len() + ",".len()).sum()
    }

    fn write(blocks: &[Block]) -> Value {
        let mut document = node("doc", blocks.iter().flat_map(nodes));
        document["version"] = json!(1);
        document
    }
}

fn nodes(block: &Block) -> Vec<Value> {
    let with = |mut node: Value, attributes: Value| {
        node["attrs"] = attributes;
        vec![node]
    };
    match block {
        Block::Panel(tone, lines) => {
            let kind = match tone {
                Tone::Good => "success",
                Tone::Neutral => "info",
                Tone::Warning => "warning",
            };
            with(node("panel", flow(lines)), json!({"panelType": kind}))
        }
        Block::Heading(text) => {
            with(node("heading", [json!({"type": "text", "text": text})]), json!({"level": 3}))
        }
        Block::Entry(lines) => flow(lines).collect(),
        Block::Fold(title, blocks) => {
            with(node("expand", blocks.iter().flat_map(nodes)), json!({"title": title}))
        }
        Block::Footer(lines) => [json!({"type": "rule"})].into_iter().chain(flow(lines)).collect(),
    }
}

fn flow(lines: &[Line]) -> impl Iterator<Item = Value> {
    lists(lines).map(|(shape, lines)| match shape {
        Shape::Paragraph => paragraph(&lines[0]),
        Shape::Quote => node("blockquote", lines.iter().map(paragraph)),
        Shape::Bullet => {
            node("bulletList", lines.iter().map(|line| node("listItem", [paragraph(line)])))
        }
    })
}

fn paragraph(line: &Line) -> Value {
    node("paragraph", line.runs.iter().map(text))
}

fn text(run: &Run) -> Value {
    let mark = match &run.style {
        Style::Plain => return json!({"type": "text", "text": run.text}),
        Style::Strong => json!({"type": "strong"}),
        Style::Code => json!({"type": "code"}),
        Style::Link(address) => json!({"type": "link", "attrs": {"href": address}}),
    };
    json!({"type": "text", "text": run.text, "marks": [mark]})
}

fn node(kind: &str, content: impl IntoIterator<Item = Value>) -> Value {
    Value::from_iter([("type", Value::from(kind)), ("content", Value::from_iter(content))])
}
