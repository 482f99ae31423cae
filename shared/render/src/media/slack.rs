//! Slack's Block Kit.

use serde_json::{Value, json};

use super::{Medium, ZERO_WIDTH_SPACE};
use crate::text::start_of;
use crate::tree::{Block, Line, Run, Shape, Style};

const MESSAGE_BLOCKS: usize = 50;
const BETWEEN_ENTRIES: &str = "\n\n";
const SECTION_LENGTH: usize = 3000;
/// Escaping makes text at most five times longer, and a piece must fit in a section.
const PIECE_BYTES: usize = 350;

pub struct Slack;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SlackMessage {
    /// What a notification shows: the opening line.
    pub text: String,
    pub blocks: Vec<Value>,
}

impl Medium for Slack {
    type Post = SlackMessage;

    /// Slack refuses blocks at about 13,200 characters.
    const ROOM: usize = 12_000;
    /// Slack shows much of a fold, which would push the next section's worst out of view.
    const FOLDS_LAST: bool = true;

    fn size(block: &Block) -> usize {
        texts(block).iter().map(|(_, text)| length(text) + BETWEEN_ENTRIES.len()).sum()
    }

    fn write(blocks: &[Block]) -> SlackMessage {
        let opening = match blocks.first() {
            Some(Block::Panel(_, lines)) => lines.first().map(Line::text).unwrap_or_default(),
            _ => String::new(),
        };
        let mut texts: Vec<_> = blocks.iter().flat_map(texts).collect();
        if texts.len() > MESSAGE_BLOCKS {
            texts = shared(texts).collect();
        }
        SlackMessage {
            text: escaped(&start_of(&opening, PIECE_BYTES)),
            blocks: texts.into_iter().map(slack_block).collect(),
        }
    }
}

#[derive(Clone, Copy)]
enum Kind {
    Header,
    Section,
    Context,
}

fn slack_block((kind, text): (Kind, String)) -> Value {
    // Without `verbatim`, Slack turns bare names and addresses into mentions and links.
    let mrkdwn = json!({"type": "mrkdwn", "text": text, "verbatim": true});
    match kind {
        Kind::Header => json!({"type": "header", "text": {"type": "plain_text", "text": text}}),
        Kind::Section => json!({"type": "section", "text": mrkdwn}),
        Kind::Context => json!({"type": "context", "elements": [mrkdwn]}),
    }
}

/// The kind and text of each Slack block.
fn texts(block: &Block) -> Vec<(Kind, String)> {
    let all = |kind, lines| sections(lines).into_iter().map(|text| (kind, text)).collect();
    match block {
        Block::Panel(_, lines) | Block::Entry(lines) => all(Kind::Section, lines),
        Block::Heading(text) => vec![(Kind::Header, (*text).to_owned())],
        Block::Fold(title, blocks) => {
            // Slack has no folds. Long sections come closest: it cuts them off at "Show more".
            let sections = shared(blocks.iter().flat_map(texts));
            std::iter::once((Kind::Context, title.clone())).chain(sections).collect()
        }
        Block::Footer(lines) => all(Kind::Context, lines),
    }
}

/// The same texts in as few sections as will hold them.
fn shared(texts: impl IntoIterator<Item = (Kind, String)>) -> impl Iterator<Item = (Kind, String)> {
    let mut sections = Vec::new();
    for (_, text) in texts {
        append(&mut sections, BETWEEN_ENTRIES, "", &text);
    }
    sections.into_iter().map(|text| (Kind::Section, text))
}

/// The lines as mrkdwn, in as few texts as Slack's limit for one allows.
fn sections(lines: &[Line]) -> Vec<String> {
    let mut sections: Vec<String> = Vec::new();
    for line in lines {
        let marker = match line.shape {
            Shape::Paragraph => "",
            Shape::Quote => "> ",
            Shape::Bullet => "• ",
        };
        let mut pieces: Vec<String> = line.runs.iter().flat_map(pieces).collect();
        if pieces.iter().map(|piece| length(piece)).sum::<usize>() + marker.len() < SECTION_LENGTH {
            pieces = vec![pieces.concat()];
        }
        let mut joint = format!("\n{marker}");
        for piece in pieces {
            append(&mut sections, &std::mem::take(&mut joint), marker, &piece);
        }
    }
    sections
}

/// Adds text to the last section after `joint`, or else to a new one after `opening`.
fn append(sections: &mut Vec<String>, joint: &str, opening: &str, text: &str) {
    match sections.last_mut() {
        Some(last) if length(last) + length(joint) + length(text) <= SECTION_LENGTH => {
            last.extend([joint, text]);
        }
        _ => sections.push(format!("{opening}{text}")),
    }
}

/// A run as mrkdwn, in pieces between which a section may end.
fn pieces(run: &Run) -> Vec<String> {
    let short = || escaped(&start_of(&run.text, PIECE_BYTES));
    match &run.style {
        Style::Strong if run.text.len() <= PIECE_BYTES => vec![format!("*{}*", short())],
        Style::Code => vec![format!("`{}`", short())],
        Style::Link(address) => vec![format!("<{address}|{}>", short())],
        Style::Plain | Style::Strong => {
            let (mut pieces, mut rest) = (Vec::new(), run.text.as_str());
            while !rest.is_empty() {
                let limit = rest.floor_char_boundary(PIECE_BYTES);
                let space = rest[..limit].rfind(' ').filter(|_| limit < rest.len());
                let (piece, after) = rest.split_at(space.map_or(limit, |space| space + 1));
                pieces.push(escaped(piece));
                rest = after;
            }
            pieces
        }
    }
}

/// mrkdwn has no escape for its markers, but it does not act on one between zero-width spaces.
fn escaped(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for (position, character) in text.char_indices() {
        let is_inside_word = || {
            text[..position].ends_with(char::is_alphanumeric)
                && text[position + 1..].starts_with(char::is_alphanumeric)
        };
        match character {
            '&' => safe.push_str("&amp;"),
            '<' => safe.push_str("&lt;"),
            '>' => safe.push_str("&gt;"),
            '_' | '@' if is_inside_word() => safe.push(character),
            '@' => safe.extend(['@', ZERO_WIDTH_SPACE]),
            '*' | '_' | '~' | '`' => safe.extend([ZERO_WIDTH_SPACE, character, ZERO_WIDTH_SPACE]),
            _ => safe.push(character),
        }
    }
    safe
}

fn length(text: &str) -> usize {
    text.encode_utf16().count()
}
