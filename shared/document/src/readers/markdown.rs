//! GitHub-flavoured Markdown. It becomes the HTML elements that it stands for, so that raw HTML
//! can open in one block and close in another.

use std::borrow::Cow;
use std::collections::HashMap;
use std::ops::Range;

use pulldown_cmark::{CowStr, Event, Options, Parser, Tag, TagEnd};

use super::elements::{self, CITATION, NOTE, PLAIN, WRAP};
use super::text::lined_up_tables;
use crate::ReadError;
use crate::builder::Builder;
use crate::markup::html::{self, BLOCKS, INLINE, VOID};
use crate::markup::{Element, Lines, Node, Tree};

/// A noncharacter that stands in for a `<` which the parser must not take for a tag.
const ANGLE: &str = "\u{fdd0}";

pub fn read(builder: &mut Builder, source: &str) -> Result<(), ReadError> {
    let start = front_matter_length(source);
    let first_line = Lines::new(source, 1).at(start);
    let source = space_markers(&source[start..]);
    let source = protect_placeholders(&source);
    let options = Options::ENABLE_TABLES
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_TASKLISTS
        | Options::ENABLE_FOOTNOTES
        | Options::ENABLE_GFM;
    let mut converter = Converter {
        source: &source,
        lines: Lines::new(&source, first_line),
        tree: Tree::default(),
        open: Vec::new(),
        html_block: None,
        cell_end: 0,
        tables: lined_up_tables(&source, first_line),
        table_end: 0,
    };
    for (event, range) in Parser::new_ext(&source, options).into_offset_iter() {
        converter.add(event, range)?;
    }
    let mut root = converter.tree.finish();
    restore_placeholders(&mut root);
    elements::children(builder, &root);
    Ok(())
}

/// A Mac types a no-break space after `#` when Option is still held, and pasted lists have them.
/// Those that indent a line stay, as spaces there would make it code.
fn space_markers(source: &str) -> String {
    let mut spaced = String::with_capacity(source.len());
    for piece in source.split_inclusive('\u{a0}') {
        match piece.strip_suffix('\u{a0}') {
            Some(text) if text.ends_with(['#', '-', '*', '+', '.', ')']) => {
                spaced.extend([text, " "]);
            }
            _ => spaced.push_str(piece),
        }
    }
    spaced
}

struct Converter<'a> {
    source: &'a str,
    lines: Lines<'a>,
    tree: Tree<'a>,
    /// The element that each open Markdown construct became, if any.
    open: Vec<Option<&'static str>>,
    /// The lines of the open HTML block, and the number of the first.
    html_block: Option<(String, u32)>,
    cell_end: usize,
    /// pandoc writes these, and to this parser they are rules and paragraphs.
    tables: HashMap<u32, usize>,
    table_end: usize,
}

impl<'a> Converter<'a> {
    fn add(&mut self, event: Event<'a>, range: Range<usize>) -> Result<(), ReadError> {
        let line = self.lines.at(range.start);
        let text = |text: CowStr<'a>| Node::Text(text.into(), Some(line));
        if range.start < self.table_end {
            return Ok(());
        }
        let is_prose = self.open.is_empty() && !matches!(event, Event::Start(Tag::CodeBlock(_)));
        if let Some(length) = is_prose.then(|| self.tables.remove(&line)).flatten() {
            let start = self.source[..range.start].rfind('\n').map_or(0, |end| end + 1);
            self.table_end = start + length;
            return self.leaf(PLAIN, vec![text(self.source[start..self.table_end].into())]);
        }
        match event {
            Event::Start(tag) => self.start(&tag, &range),
            Event::End(tag) => self.end(tag, range, line),
            Event::Text(content) => self.tree.add(text(content)),
            Event::Code(code) => self.leaf("code", vec![text(code)]),
            Event::Html(part) => {
                self.html_block.get_or_insert((String::new(), line)).0.push_str(&part);
                Ok(())
            }
            Event::InlineHtml(tag) => html::parse_into(&mut self.tree, &tag, line),
            Event::FootnoteReference(label) => {
                let attributes = [("id".into(), label.as_ref().into())].into();
                self.tree.add(Node::Element(Element { attributes, ..Element::named(CITATION) }))
            }
            Event::SoftBreak => self.leaf(WRAP, Vec::new()),
            Event::HardBreak => self.leaf("br", Vec::new()),
            Event::Rule => self.leaf("hr", Vec::new()),
            _ => Ok(()),
        }
    }

    fn start(&mut self, tag: &Tag, range: &Range<usize>) -> Result<(), ReadError> {
        let name = match tag {
            Tag::Paragraph => Some("p"),
            Tag::Heading { level, .. } => {
                Some(["h1", "h2", "h3", "h4", "h5", "h6"][*level as usize - 1])
            }
            Tag::BlockQuote(None) => Some("blockquote"),
            Tag::BlockQuote(Some(_)) => Some("aside"),
            Tag::FootnoteDefinition(_) => Some(NOTE),
            Tag::CodeBlock(_) => Some("pre"),
            Tag::List(_) => Some("ul"),
            Tag::Item => Some("li"),
            Tag::Table(_) => Some("table"),
            Tag::TableHead | Tag::TableRow => Some("tr"),
            Tag::TableCell => Some("td"),
            Tag::Strong => Some("strong"),
            Tag::Strikethrough => Some("del"),
            Tag::Image { .. } => Some("img"),
            _ => None,
        };
        self.open.push(name);
        match tag {
            Tag::TableHead => self.tree.open(Element::named("thead"))?,
            Tag::Emphasis => self.keep_multiplication(range)?,
            _ => {}
        }
        let Some(name) = name else { return Ok(()) };
        let mut element = Element::named(name);
        element.attributes = match tag {
            Tag::Image { dest_url, .. } => [("src".into(), dest_url.as_ref().into())].into(),
            Tag::FootnoteDefinition(label) => [("id".into(), label.as_ref().into())].into(),
            _ => Box::default(),
        };
        self.tree.open(element)
    }

    fn end(&mut self, tag: TagEnd, range: Range<usize>, line: u32) -> Result<(), ReadError> {
        match tag {
            TagEnd::HtmlBlock => {
                let (block, first_line) = self.html_block.take().unwrap_or_default();
                html::parse_into(&mut self.tree, &block, first_line)?;
                self.leaf("br", Vec::new())?;
            }
            TagEnd::Emphasis => self.keep_multiplication(&range)?,
            TagEnd::TableCell => self.cell_end = range.end,
            TagEnd::TableRow => {
                // The parser drops the cells that a row has beyond its header's.
                let excess = self.source.get(self.cell_end..range.end).unwrap_or_default();
                let excess = excess
                    .trim_matches(|character: char| character == '|' || character.is_whitespace());
                if !excess.is_empty() {
                    self.leaf("td", vec![Node::Text(excess.into(), Some(line))])?;
                }
            }
            _ => {}
        }
        if let Some(name) = self.open.pop().flatten() {
            self.tree.close(if tag == TagEnd::TableHead { "thead" } else { name });
        }
        Ok(())
    }

    /// Markdown reads `2*3*4` as emphasis, which would leave 234.
    fn keep_multiplication(&mut self, emphasis: &Range<usize>) -> Result<(), ReadError> {
        if self.source[..emphasis.start].ends_with(|character: char| character.is_ascii_digit()) {
            return self.tree.add(Node::Text("*".into(), Some(self.lines.at(emphasis.start))));
        }
        Ok(())
    }

    fn leaf(&mut self, name: &'static str, children: Vec<Node<'a>>) -> Result<(), ReadError> {
        self.tree.add(Node::Element(Element { children, ..Element::named(name) }))
    }
}

/// YAML or TOML at the very top. A document that merely opens with a rule has none.
fn front_matter_length(source: &str) -> usize {
    let mut lines = source.split_inclusive('\n');
    let Some(opening) = lines.next().filter(|line| matches!(line.trim_end(), "---" | "+++")) else {
        return 0;
    };
    let is_setting = |line: &str| {
        line.split_once([':', '=']).is_some_and(|(key, _)| key.split_whitespace().count() <= 2)
    };
    let mut length = opening.len();
    let mut has_setting = false;
    for line in lines {
        length += line.len();
        if line.trim_end() == opening.trim_end() || line.trim_end() == "..." {
            return if has_setting { length } else { 0 };
        }
        has_setting |= is_setting(line);
        if !is_setting(line) && line.starts_with(char::is_alphanumeric) {
            return 0;
        }
    }
    0
}

/// Keeps `<TBD>`, `Vec<Order>` and `<link to design>` as text: to Markdown they are tags.
fn protect_placeholders(source: &str) -> Cow<'_, str> {
    let last_end_tags: HashMap<&str, usize> = source
        .match_indices("</")
        .map(|(offset, _)| (tag_name(&source[offset + 2..]), offset))
        .collect();
    let mut protected = String::new();
    let mut copied = 0;
    for (offset, _) in source.match_indices('<') {
        let is_closed = |name: &str| last_end_tags.get(name).is_some_and(|&end| end >= offset);
        let before = &source[..offset];
        let is_escaped = (offset - before.trim_end_matches('\\').len()) % 2 == 1;
        if !is_escaped
            && !before.ends_with("](")
            && is_placeholder(&source[offset + 1..], is_closed)
        {
            protected.extend([&source[copied..offset], ANGLE]);
            copied = offset + 1;
        }
    }
    if copied == 0 { source.into() } else { (protected + &source[copied..]).into() }
}

fn is_placeholder(after_angle: &str, is_closed: impl Fn(&str) -> bool) -> bool {
    const OTHER_ELEMENTS: &[&str] = &[
        "audio", "colgroup", "iframe", "object", "picture", "script", "style", "svg", "time",
        "video",
    ];
    let tag = after_angle.strip_prefix('/').unwrap_or(after_angle);
    let name = tag_name(tag);
    let rest = &tag[name.len()..];
    if !name.starts_with(char::is_alphabetic) || !rest.starts_with([' ', '\t', '\n', '/', '>']) {
        return false;
    }
    let lowercase = name.to_ascii_lowercase();
    if ![BLOCKS, INLINE, VOID, OTHER_ELEMENTS].iter().any(|names| names.contains(&&*lowercase)) {
        return true;
    }
    let attributes = rest.split(['<', '>']).next().unwrap_or(rest).trim_end_matches('/').trim();
    let needs_no_end = matches!(&*lowercase, "br" | "hr" | "wbr")
        || matches!(name, "p" | "li" | "tr" | "td" | "th");
    !(attributes.contains('=')
        || (matches!(attributes, "" | "open") && (needs_no_end || is_closed(name))))
}

fn tag_name(tag: &str) -> &str {
    tag.split(|character: char| !character.is_ascii_alphanumeric() && character != '-')
        .next()
        .unwrap_or(tag)
}

fn restore_placeholders(element: &mut Element) {
    for child in &mut element.children {
        match child {
            Node::Text(text, _) if text.contains(ANGLE) => *text = text.replace(ANGLE, "<").into(),
            Node::Comment(comment) => *comment = comment.replace(ANGLE, "<"),
            Node::Element(inner) => restore_placeholders(inner),
            Node::Text(..) => {}
        }
    }
}
