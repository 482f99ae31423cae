//! One element tree for XML, HTML and Markdown, bounded in depth and size.

pub mod html;
pub mod xml;

use std::borrow::Cow;

use crate::ReadError;
use crate::limits::{MAX_DEPTH, MAX_NODES};

pub enum Node<'a> {
    Element(Element<'a>),
    Text(Cow<'a, str>, Option<u32>),
    Comment(String),
}

#[derive(Default)]
pub struct Element<'a> {
    pub name: Cow<'a, str>,
    pub attributes: Box<[(Box<str>, Box<str>)]>,
    pub children: Vec<Node<'a>>,
}

impl<'a> Element<'a> {
    pub fn named(name: impl Into<Cow<'a, str>>) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(key, _)| &**key == name).map(|(_, value)| &**value)
    }

    pub fn elements(&self) -> impl Iterator<Item = &Self> {
        self.children.iter().filter_map(|node| match node {
            Node::Element(element) => Some(element),
            _ => None,
        })
    }

    pub fn child(&self, name: &str) -> Option<&Self> {
        self.elements().find(|element| element.name == name)
    }

    /// The first element of this name at any depth.
    pub fn find(&self, name: &str) -> Option<&Self> {
        self.elements().find_map(|element| {
            if element.name == name { Some(element) } else { element.find(name) }
        })
    }

    /// All of the text inside, as written.
    pub fn text(&self) -> String {
        let mut text = String::new();
        self.write_text(&mut text);
        text
    }

    fn write_text(&self, text: &mut String) {
        for node in &self.children {
            match node {
                Node::Text(part, _) => text.push_str(part),
                Node::Element(element) if element.name == "br" => text.push('\n'),
                Node::Element(element) => element.write_text(text),
                Node::Comment(_) => {}
            }
        }
    }
}

/// A tree under construction.
#[derive(Default)]
pub struct Tree<'a> {
    root: Element<'a>,
    open: Vec<Element<'a>>,
    nodes: usize,
}

impl<'a> Tree<'a> {
    pub fn open(&mut self, element: Element<'a>) -> Result<(), ReadError> {
        if self.open.len() == MAX_DEPTH {
            return Err(ReadError::TooDeep);
        }
        self.count(1 + element.attributes.len())?;
        self.open.push(element);
        Ok(())
    }

    pub fn add(&mut self, node: Node<'a>) -> Result<(), ReadError> {
        self.count(1)?;
        self.attach(node);
        Ok(())
    }

    /// Closes the innermost open element of this name, and whatever was left open inside it.
    pub fn close(&mut self, name: &str) {
        if let Some(depth) = self.open.iter().rposition(|element| element.name == name) {
            self.close_to(depth);
        }
    }

    pub fn finish(mut self) -> Element<'a> {
        self.close_to(0);
        self.root
    }

    fn close_to(&mut self, depth: usize) {
        while self.open.len() > depth
            && let Some(mut element) = self.open.pop()
        {
            element.children.shrink_to_fit();
            self.attach(Node::Element(element));
        }
    }

    fn attach(&mut self, node: Node<'a>) {
        self.open.last_mut().unwrap_or(&mut self.root).children.push(node);
    }

    fn count(&mut self, nodes: usize) -> Result<(), ReadError> {
        self.nodes += nodes;
        if self.nodes > MAX_NODES { Err(ReadError::TooManyNodes) } else { Ok(()) }
    }
}

/// Gives the line of each offset, for offsets that mostly rise.
pub struct Lines<'a> {
    source: &'a [u8],
    offset: usize,
    line: u32,
}

impl<'a> Lines<'a> {
    pub fn new(source: &'a str, first_line: u32) -> Self {
        Self { source: source.as_bytes(), offset: 0, line: first_line }
    }

    pub fn at(&mut self, offset: usize) -> u32 {
        if let Some(passed) = self.source.get(self.offset..offset) {
            self.line += passed.iter().filter(|&&byte| byte == b'\n').count() as u32;
            self.offset = offset;
        }
        self.line
    }
}
