//! Slack's Block Kit.

use serde_json::{Value, json};

use super::{Medium, ZERO_WIDTH_SPACE};
use crate::text::start_of;
use crate::tree::{Block, Line, Run, Shape, Style};

const MESSAGE_BLOCKS: usize = 50;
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

    /// Each block costs at least its share of the room, which keeps their number in bounds too.
    fn size(block: &Block) -> usize {
        let cost = |(_, text): &(Kind, String)| length(text).max(Self::ROOM / MESSAGE_BLOCKS);
        texts(block).iter().map(cost).sum()
    }

    fn write(blocks: &[Block]) -> SlackMessage {
        let opening = match blocks.first() {
            Some(Block::Panel(_, lines)) => lines.first().map(Line::text).unwrap_or_default(),
            _ => String::new(),
        };
        SlackMessage {
            text: escaped(&start_of(&opening, PIECE_BYTES)),
            blocks: blocks.iter().flat_map(texts).map(slack_block).collect(),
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

/// The kind and text of each Slack block. Slack cannot fold, so a fold's title is a caption.
fn texts(block: &Block) -> Vec<(Kind, String)> {
    let all = |kind, lines| sections(lines).into_iter().map(|text| (kind, text)).collect();
    match block {
        Block::Panel(_, lines) | Block::Entry(lines) => all(Kind::Section, lines),
        Block::Heading(text) => vec![(Kind::Header, (*text).to_owned())],
        Block::Fold(title, blocks) => {
            let caption = (Kind::Context, title.clone());
            std::iter::once(caption).chain(blocks.iter().flat_map(texts)).collect()
        }
        Block::Footer(lines) => all(Kind::Context, lines),
    }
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
            match sections.last_mut() {
                Some(last) if length(last) + joint.len() + length(&piece) <= SECTION_LENGTH => {
                    last.extend([joint.as_str(), &piece]);
                }
                _ => sections.push(format!("{marker}{piece}")),
            }
            joint.clear();
        }
    }
    sections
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
