//! HTML as browsers accept it: unquoted attributes, missing end tags and stray ones.

use html5gum::emitters::callback::{CallbackEmitter, CallbackEvent};
use html5gum::{Span, Tokenizer};

use super::{Element, Lines, Node, Tree};
use crate::ReadError;

pub const VOID: &[&str] = &[
    "area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "param", "source",
    "track", "wbr",
];

pub const BLOCKS: &[&str] = &[
    "address",
    "article",
    "aside",
    "blockquote",
    "body",
    "caption",
    "center",
    "dd",
    "details",
    "div",
    "dl",
    "dt",
    "fieldset",
    "figcaption",
    "figure",
    "footer",
    "form",
    "h1",
    "h2",
    "h3",
    "h4",
    "h5",
    "h6",
    "header",
    "hr",
    "html",
    "legend",
    "li",
    "main",
    "nav",
    "ol",
    "option",
    "p",
    "pre",
    "section",
    "summary",
    "table",
    "tbody",
    "td",
    "tfoot",
    "th",
    "thead",
    "tr",
    "ul",
];

/// Elements that can start or end inside a word.
pub const INLINE: &[&str] = &[
    "a", "abbr", "b", "big", "cite", "code", "del", "dfn", "em", "font", "i", "ins", "kbd", "mark",
    "q", "s", "samp", "small", "span", "strike", "strong", "sub", "sup", "tt", "u", "var", "wbr",
];

const ATTRIBUTES_READ: &[&str] = &[
    "alt", "class", "colspan", "data", "datetime", "hidden", "href", "role", "rowspan", "src",
    "style", "title",
];

enum Token {
    Start(String),
    Attribute(String),
    Value(String),
    StartEnds { self_closing: bool },
    End(String),
    Text(String, usize),
    Comment(String),
}

/// Adds `source` to a tree that may already have elements open.
pub fn parse_into(tree: &mut Tree, source: &str, first_line: u32) -> Result<(), ReadError> {
    let mut emitter = CallbackEmitter::new(token);
    emitter.naively_switch_states(true);
    let mut lines = Lines::new(source, first_line);
    let mut name = String::new();
    let mut attributes: Vec<(Box<str>, Box<str>)> = Vec::new();
    let mut wants_value = false;
    for Ok(token) in Tokenizer::new_with_emitter(source, emitter) {
        match token {
            Token::Start(started) => {
                name = started;
                attributes.clear();
            }
            Token::Attribute(key) => {
                wants_value = ATTRIBUTES_READ.contains(&&*key)
                    && attributes.iter().all(|known| *known.0 != key);
                if wants_value {
                    attributes.push((key.into(), "".into()));
                }
            }
            Token::Value(value) => {
                if let Some(attribute) = attributes.last_mut().filter(|_| wants_value) {
                    attribute.1 = value.into();
                }
            }
            Token::StartEnds { self_closing } => {
                close_implied(tree, &name);
                tree.open(Element {
                    attributes: std::mem::take(&mut attributes).into(),
                    ..Element::named(name.clone())
                })?;
                if self_closing || VOID.contains(&&*name) {
                    tree.close(&name);
                }
            }
            Token::End(name) if name == "br" => tree.add(Node::Element(Element::named(name)))?,
            Token::End(name) => close_within_cell(tree, &name),
            Token::Text(text, offset) => {
                tree.add(Node::Text(text.into(), Some(lines.at(offset))))?
            }
            Token::Comment(comment) => tree.add(Node::Comment(comment))?,
        }
    }
    Ok(())
}

fn token(event: CallbackEvent<'_>, span: Span<usize>) -> Option<Token> {
    let string = |bytes| String::from_utf8_lossy(bytes).into_owned();
    Some(match event {
        CallbackEvent::OpenStartTag { name } => Token::Start(string(name)),
        CallbackEvent::AttributeName { name } => Token::Attribute(string(name)),
        CallbackEvent::AttributeValue { value } => Token::Value(string(value)),
        CallbackEvent::CloseStartTag { self_closing } => Token::StartEnds { self_closing },
        CallbackEvent::EndTag { name } => Token::End(string(name)),
        CallbackEvent::String { value } => Token::Text(string(value), span.start),
        CallbackEvent::Comment { value } => Token::Comment(string(value)),
        _ => return None,
    })
}

/// Supplies the end tags that HTML lets an author leave out.
fn close_implied(tree: &mut Tree, starting: &str) {
    if BLOCKS.contains(&starting) {
        close_nearest(tree, &["p"], &["table", "li", "blockquote"]);
    }
    match starting {
        "li" => close_nearest(tree, &["li"], &["ul", "ol", "table"]),
        "dt" | "dd" => close_nearest(tree, &["dt", "dd"], &["dl", "table"]),
        "td" | "th" => close_nearest(tree, &["td", "th"], &["table"]),
        "tr" => close_nearest(tree, &["tr", "caption"], &["table"]),
        "thead" | "tbody" | "tfoot" => {
            close_nearest(tree, &["thead", "tbody", "caption", "colgroup"], &["table"])
        }
        "a" | "option" => close_nearest(tree, &[starting], BLOCKS),
        _ => {}
    }
}

/// A stray end tag must not close the table that it stands in.
fn close_within_cell(tree: &mut Tree, name: &str) {
    close_nearest(tree, &[name], &["table"]);
}

fn close_nearest(tree: &mut Tree, names: &[&str], barriers: &[&str]) {
    let is_among = |element: &Element, list: &[&str]| list.contains(&&*element.name);
    let nearest = tree
        .open
        .iter()
        .rposition(|element| is_among(element, names) || is_among(element, barriers));
    if let Some(depth) = nearest.filter(|&depth| is_among(&tree.open[depth], names)) {
        tree.close_to(depth);
    }
}
