//! CommonMark with no HTML in it, for files and for copying.

use super::{Medium, ZERO_WIDTH_SPACE};
use crate::tree::{Block, Line, Shape, Style, lists};

pub struct Markdown;

impl Medium for Markdown {
    type Post = String;

    const ROOM: usize = usize::MAX;
    const QUOTED_FACTS: usize = usize::MAX;

    fn size(_: &Block) -> usize {
        0
    }

    fn write(blocks: &[Block]) -> String {
        blocks.iter().map(markup).collect::<Vec<_>>().join("\n")
    }
}

fn markup(block: &Block) -> String {
    match block {
        Block::Panel(_, lines) | Block::Entry(lines) => flow(lines),
        Block::Heading(text) => format!("## {text}\n"),
        Block::Fold(title, blocks) => format!("### {title}\n\n{}", Markdown::write(blocks)),
        Block::Footer(lines) => format!("---\n\n{}", flow(lines)),
    }
}

fn flow(lines: &[Line]) -> String {
    let element = |(shape, lines): (Shape, &[Line])| {
        let marker = match shape {
            Shape::Paragraph => "",
            Shape::Quote => "> ",
            Shape::Bullet => "- ",
        };
        lines.iter().map(|line| format!("{marker}{}\n", inline(line))).collect::<String>()
    };
    lists(lines).map(element).collect::<Vec<_>>().join("\n")
}

fn inline(line: &Line) -> String {
    let mut markup = String::new();
    for (position, run) in line.runs.iter().enumerate() {
        let text = escaped(&run.text);
        // Beside a letter, `**` may not work, and it would split a word or an address.
        let touches_word = markup.ends_with(|before: char| !is_boundary(before))
            || (line.runs.get(position + 1))
                .is_some_and(|next| !next.text.starts_with(is_boundary));
        let is_worded = run.text.starts_with(char::is_alphanumeric)
            && run.text.ends_with(char::is_alphanumeric);
        markup.push_str(&match &run.style {
            Style::Plain if position == 0 => without_block_marker(text.trim_start()),
            Style::Strong if is_worded || !touches_word => format!("**{text}**"),
            Style::Plain | Style::Strong => text,
            Style::Code => format!("`{}`", run.text),
            Style::Link(address) => format!("[{text}]({address})"),
        });
    }
    markup.trim_end().to_owned()
}

fn is_boundary(character: char) -> bool {
    character == ' ' || character.is_ascii_punctuation()
}

/// Escapes only what CommonMark or GitHub would act on, so that the source stays readable.
fn escaped(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for (position, character) in text.char_indices() {
        let (before, after) = (&text[..position], &text[position + character.len_utf8()..]);
        let is_special = match character {
            '\\' | '`' | '*' | '[' | ']' | '~' | '^' | '$' => true,
            '_' => {
                !(before.ends_with(char::is_alphanumeric)
                    && after.starts_with(char::is_alphanumeric))
            }
            '&' => after
                .trim_start_matches(|it: char| it == '#' || it.is_ascii_alphanumeric())
                .starts_with(';'),
            ':' => after.starts_with("//"),
            '.' => before
                .get(position.saturating_sub(3)..)
                .is_some_and(|it| it.eq_ignore_ascii_case("www")),
            _ => false,
        };
        match character {
            '<' if !after.starts_with(' ') => safe.push_str("&lt;"),
            '@' if !after.starts_with(' ') => safe.extend(['@', ZERO_WIDTH_SPACE]),
            _ if is_special => safe.extend(['\\', character]),
            _ => safe.push(character),
        }
    }
    safe
}

/// Keeps the start of a line from opening a heading, a quote, a list or a rule.
fn without_block_marker(text: &str) -> String {
    let rest = text.trim_start_matches(|it: char| it.is_ascii_digit());
    let number = &text[..text.len() - rest.len()];
    let markers: &[char] =
        if number.is_empty() { &['#', '>', '-', '+', '=', ':'] } else { &['.', ')'] };
    if rest.starts_with(markers) { format!("{number}\\{rest}") } else { text.to_owned() }
}
