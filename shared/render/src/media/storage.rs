//! Confluence storage format.

use quick_xml::escape::{escape, partial_escape};

use super::Medium;
use crate::tree::{Block, Line, Run, Shape, Style, Tone, lists};

pub struct Storage;

impl Medium for Storage {
    type Post = String;

    /// Confluence states no limit for a comment, so this keeps to about what Jira takes.
    const ROOM: usize = 32_000;

    fn size(block: &Block) -> usize {
        markup(block).len()
    }

    fn write(blocks: &[Block]) -> String {
        blocks.iter().map(markup).collect()
    }
}

fn markup(block: &Block) -> String {
    match block {
        Block::Panel(tone, lines) => {
            let name = match tone {
                Tone::Good => "tip",
                Tone::Neutral => "info",
                Tone::Warning => "note",
            };
            structured_macro(name, "", &flow(lines))
        }
        Block::Heading(text) => format!("<h3>{text}</h3>"),
        Block::Entry(lines) => flow(lines),
        Block::Fold(title, blocks) => {
            let title = partial_escape(title);
            let parameter = format!(r#"<ac:parameter ac:name="title">{title}</ac:parameter>"#);
            structured_macro("expand", &parameter, &Storage::write(blocks))
        }
        Block::Footer(lines) => format!("<hr />{}", flow(lines)),
    }
}

fn structured_macro(name: &str, parameters: &str, body: &str) -> String {
    format!(
        "<ac:structured-macro ac:name=\"{name}\">{parameters}\
         <ac:rich-text-body>{body}</ac:rich-text-body></ac:structured-macro>"
    )
}

fn flow(lines: &[Line]) -> String {
    let element = |(shape, lines): (Shape, &[Line])| match shape {
        Shape::Paragraph => paragraph(&lines[0]),
        Shape::Quote => format!("<blockquote>{}</blockquote>", paragraph(&lines[0])),
        Shape::Bullet => {
            let items = lines.iter().map(|line| format!("<li>{}</li>", paragraph(line)));
            format!("<ul>{}</ul>", items.collect::<String>())
        }
    };
    lists(lines).map(element).collect()
}

fn paragraph(line: &Line) -> String {
    format!("<p>{}</p>", line.runs.iter().map(inline).collect::<String>())
}

fn inline(run: &Run) -> String {
    let text = partial_escape(&run.text);
    match &run.style {
        Style::Plain => text.into_owned(),
        Style::Strong => format!("<strong>{text}</strong>"),
        Style::Code => format!("<code>{text}</code>"),
        Style::Link(address) => format!(r#"<a href="{}">{text}</a>"#, escape(address)),
    }
}
