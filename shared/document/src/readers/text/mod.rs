//! Plain text, with the conventions that people type by hand: bullets, numbers, `#` or underlined
//! headings, `>` quotes, code fences, and tables drawn with bars, tabs or spaces.

mod columns;

use std::collections::HashMap;

use crate::ReadError;
use crate::builder::{
    Builder, Cell, CellStyle, TYPED_LEVEL, after_bullet, after_task_box, is_lettered,
    is_plainly_a_title, is_title_shaped, needs_more,
};
use crate::limits::MAX_NODES;

pub const FENCE: &str = "```";
const STRIKE: &str = "~~";

#[derive(Clone, Copy)]
struct Line<'a> {
    number: Option<u32>,
    indent: usize,
    /// Without the indent.
    text: &'a str,
    raw: &'a str,
}

/// `first_line` is `None` when the text has no lines that a person could look up.
pub fn read(builder: &mut Builder, source: &str, first_line: Option<u32>) {
    if source.matches(['\n', '|', '\t']).count() > MAX_NODES {
        return builder.fail(ReadError::TooManyNodes);
    }
    let lines = lines(source, first_line);
    let mut list_indents = Vec::new();
    let mut rest = &lines[..];
    let (mut chapter, mut after_gap) = (None, true);
    while let Some(&first) = rest.first() {
        let length = match numbered_heading(rest, chapter).filter(|_| after_gap) {
            Some((number, text)) => {
                chapter = Some(number);
                list_indents.clear();
                builder.heading(TYPED_LEVEL, |builder| {
                    paragraph(builder, Line { text, ..first }, &[])
                });
                1
            }
            None => block(builder, rest, &mut list_indents),
        };
        after_gap = first.text.is_empty();
        rest = &rest[length..];
    }
}

fn lines(source: &str, first_line: Option<u32>) -> Vec<Line<'_>> {
    let lines = source.split('\n').zip(0..).map(|(raw, index)| Line {
        number: first_line.map(|first| first + index),
        indent: raw
            .chars()
            .take_while(|c| c.is_whitespace())
            .map(|c| if c == '\t' { 4 } else { 1 })
            .sum(),
        text: raw.trim(),
        raw,
    });
    lines.collect()
}

/// The length in bytes of each table that is lined up with spaces and runs into no other Markdown,
/// by the number of its first line.
pub fn lined_up_tables(source: &str, first_line: u32) -> HashMap<u32, usize> {
    if !source.contains("-- --") || source.matches('\n').count() > MAX_NODES {
        return HashMap::new();
    }
    let lines = lines(source, None);
    let after_gaps =
        (0..lines.len()).filter(|&start| start == 0 || lines[start - 1].text.is_empty());
    let table = |start: usize| {
        let rows = &lines[start..][..columns::find(&lines[start..])?.length];
        let is_markup = |line: &Line| {
            hashed(line.text).is_some() || line.text.contains(FENCE) || line.text.contains("<!--")
        };
        let bytes = rows.iter().map(|line| line.raw.len() + 1).sum::<usize>() - 1;
        (!rows[2..].iter().any(is_markup)).then_some((first_line + start as u32, bytes))
    };
    after_gaps.filter_map(table).collect()
}

/// The number and title of "1. INTRODUCTION", or of any title that has the next chapter's number.
fn numbered_heading<'a>(lines: &[Line<'a>], chapter: Option<u8>) -> Option<(u8, &'a str)> {
    let numbered = |line: &Line<'a>| {
        let (number, title) = line.text.split_once(char::is_whitespace)?;
        Some((number.strip_suffix(['.', ')'])?.parse::<u8>().ok()?, title.trim_start()))
    };
    let (number, title) = numbered(&lines[0]).filter(|(_, title)| is_title_shaped(title))?;
    let next = lines[1..].iter().find(|line| !line.text.is_empty())?;
    let is_in_list = numbered(next).is_some_and(|(next, _)| next > number);
    let is_next_chapter = chapter.is_some() && chapter == number.checked_sub(1);
    let goes_on = next.text.starts_with(char::is_lowercase);
    (!is_in_list && !goes_on && (is_next_chapter || is_plainly_a_title(title)))
        .then_some((number, title))
}

/// Reads the block that starts at the first line, and returns how many lines it took.
fn block(builder: &mut Builder, lines: &[Line], list_indents: &mut Vec<usize>) -> usize {
    let first = lines[0];
    let run = |belongs: &dyn Fn(&str) -> bool| {
        1 + lines[1..].iter().take_while(|line| belongs(line.text)).count()
    };
    if first.text.is_empty() {
        return 1;
    }
    if is_fence(first.text) {
        let end = run(&|text| !is_fence(text));
        let code: Vec<&str> = lines[1..end].iter().map(|line| line.raw).collect();
        builder.line = first.number.map(|number| number + 1);
        builder.code(&code.join("\n"));
        return lines.len().min(end + 1);
    }
    if let Some(length) = columns::read(builder, lines) {
        return length;
    }
    if is_rule(first.text) {
        builder.rule();
        return 1;
    }
    if first.text.starts_with('|')
        || (is_tabbed(first.text) && lines.get(1).is_some_and(|next| is_tabbed(next.text)))
    {
        let is_row = |line: &&Line| {
            (line.text.starts_with(['|', '+']) || line.raw.contains('\t'))
                && list_item(line.text).is_none()
        };
        let end = 1 + lines[1..].iter().take_while(is_row).count();
        table(builder, &lines[..end]);
        return end;
    }
    if let Some(text) = quoted(first.text) {
        let end = run(&|text| quoted(text).is_some());
        let rest = lines[1..end]
            .iter()
            .map(|line| Line { text: quoted(line.text).unwrap_or_default(), ..*line });
        let rest: Vec<Line> = rest.collect();
        builder.quote(|builder| paragraph(builder, Line { text, ..first }, &rest));
        return end;
    }
    if let Some((level, text, length)) = heading(lines) {
        builder.heading(level, |builder| paragraph(builder, Line { text, ..first }, &[]));
        return length;
    }
    let Some(text) = list_item(first.text) else {
        list_indents.clear();
        let goes_on = |pair: &&[Line]| {
            !starts_block(pair[1].text) || ends_in_number(pair[0].text, pair[1].text)
        };
        let end = 1 + lines.windows(2).take_while(goes_on).count();
        builder.block(|builder| paragraph(builder, first, &lines[1..end]));
        return end;
    };
    let goes_on = |line: &&Line| {
        !starts_block(line.text)
            && (line.indent > first.indent || line.text.starts_with(char::is_lowercase))
    };
    let end = 1 + lines[1..].iter().take_while(goes_on).count();
    list_indents.truncate(list_indents.partition_point(|&indent| indent < first.indent));
    builder.item(list_indents.len(), |builder| {
        paragraph(builder, Line { text, ..first }, &lines[1..end])
    });
    list_indents.push(first.indent);
    end
}

fn paragraph(builder: &mut Builder, first: Line, rest: &[Line]) {
    let lines = || std::iter::once(&first).chain(rest);
    let strikes: usize = lines().map(|line| line.text.matches(STRIKE).count()).sum();
    let has_strikes = strikes.is_multiple_of(2)
        && !lines().any(|line| line.text.contains("~~~") || line.text.contains('`'));
    let mut is_struck = false;
    for line in lines() {
        if line.text.is_empty() {
            builder.end_block();
        }
        builder.line = line.number;
        let parts = if has_strikes { usize::MAX } else { 1 };
        for (index, part) in line.text.splitn(parts, STRIKE).enumerate() {
            is_struck ^= index > 0;
            if is_struck { builder.omit() } else { inline(builder, part) }
        }
        builder.wrap();
    }
}

/// Text between backticks is code.
pub fn inline(builder: &mut Builder, mut text: &str) {
    while let Some((before, rest)) = text.split_once('`')
        && let Some((code, after)) = rest.split_once('`')
    {
        builder.text(before);
        builder.literal(code);
        text = after;
    }
    builder.text(text);
}

fn table(builder: &mut Builder, lines: &[Line]) {
    let is_border = |line: &Line| {
        line.text.contains(['-', '=']) && line.text.chars().all(|c| "|+-=: ".contains(c))
    };
    let has_header = lines.get(1).is_some_and(is_border) && !is_border(&lines[0]);
    let rows = lines.iter().filter(|line| !is_border(line)).enumerate().map(|(index, line)| {
        let style = if index == 0 && has_header { CellStyle::Header } else { CellStyle::Unmarked };
        let (row, divider) = match line.text.strip_prefix('|') {
            Some(row) => (row.strip_suffix('|').unwrap_or(row), '|'),
            None => (line.raw, '\t'),
        };
        row.split(divider).map(|text| Cell::new(Line { text, ..*line }, style)).collect()
    });
    builder.table(rows.collect(), |builder, cell| paragraph(builder, *cell, &[]));
}

/// The level and text of a heading, and the number of lines that it takes.
fn heading<'a>(lines: &[Line<'a>]) -> Option<(u8, &'a str, usize)> {
    let text = lines[0].text;
    if let Some((level, title)) = hashed(text) {
        return Some((level, title, 1));
    }
    let underline = lines
        .get(1)
        .filter(|next| is_rule(next.text) && !next.text.contains(' ') && !text.ends_with('.'))?;
    Some((if underline.text.starts_with('=') { 1 } else { 2 }, text, 2))
}

fn hashed(text: &str) -> Option<(u8, &str)> {
    let (hashes, title) = text.split_once(' ')?;
    (hashes.len() <= 6 && hashes.bytes().all(|byte| byte == b'#'))
        .then_some((hashes.len() as u8, title))
}

/// What follows a bullet, a number or a letter, and a task's box.
pub fn list_item(text: &str) -> Option<&str> {
    let numbered = || {
        let (marker, rest) = text.split_once(char::is_whitespace)?;
        let is_number = |number: &str| {
            (1..=3).contains(&number.len()) && number.bytes().all(|byte| byte.is_ascii_digit())
        };
        (marker.strip_suffix(['.', ')']).is_some_and(is_number) || is_lettered(marker))
            .then_some(rest.trim_start())
    };
    after_bullet(text).or_else(numbered).map(after_task_box)
}

/// Whether the number or letter that starts `next` ends the sentence above it, and marks no item.
pub fn ends_in_number(line: &str, next: &str) -> bool {
    if next.split(' ').next().is_some_and(is_lettered) {
        return line.ends_with(char::is_alphanumeric);
    }
    next.starts_with(|character: char| character.is_ascii_digit())
        && !next.starts_with("1.")
        && needs_more(line)
}

/// "> 5 retries" compares, and quotes nobody.
fn quoted(text: &str) -> Option<&str> {
    let rest = text.strip_prefix('>')?.trim_start_matches(['>', ' ']);
    (!rest.starts_with(|character: char| character.is_ascii_digit() || character == '='))
        .then_some(rest)
}

fn starts_block(text: &str) -> bool {
    text.is_empty()
        || text.starts_with('|')
        || is_tabbed(text)
        || is_rule(text)
        || is_fence(text)
        || quoted(text).is_some()
        || hashed(text).is_some()
        || list_item(text).is_some()
}

fn is_tabbed(text: &str) -> bool {
    text.contains('\t') && list_item(text).is_none()
}

fn is_fence(text: &str) -> bool {
    text.strip_prefix(FENCE).is_some_and(|language| !language.contains([' ', '`']))
}

fn is_rule(text: &str) -> bool {
    text.len() >= 3 && text.bytes().all(|byte| b"-=_*~ ".contains(&byte))
}
