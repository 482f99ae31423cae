//! XML fragments with undeclared prefixes and HTML's named entities, as Confluence writes them.

use std::borrow::Cow;

use quick_xml::Reader;
use quick_xml::escape::{resolve_html5_entity, unescape_with};
use quick_xml::events::{BytesRef, BytesStart, Event};
use quick_xml::name::QName;

use super::{Element, Lines, Node, Tree};
use crate::ReadError;
use crate::limits::MAX_NODES;

#[derive(Clone, Copy)]
pub enum Names {
    Prefixed,
    /// For formats whose writers choose their own prefixes.
    Local,
}

impl Names {
    fn of(self, name: QName<'_>) -> &str {
        match self {
            Self::Prefixed => name.0,
            Self::Local => name.local_name().into_inner(),
        }
    }
}

/// `format` names what the XML is, for error messages.
pub fn parse<'a>(
    source: &'a str,
    format: &'static str,
    names: Names,
) -> Result<Element<'a>, ReadError> {
    let malformed = |cause: &str, offset: u64| {
        let line = Lines::new(source, 1).at(offset as usize);
        ReadError::malformed(format, format!("{cause} (line {line})"))
    };
    let mut reader = Reader::from_str(source);
    reader.config_mut().allow_dangling_amp = true;
    reader.config_mut().expand_empty_elements = true;
    let mut tree = Tree::default();
    loop {
        // The parser's own messages quote the document.
        let event = reader
            .read_event()
            .map_err(|_| malformed("the XML is not well-formed", reader.error_position()))?;
        match event {
            Event::Start(tag) => tree.open(element(&tag, names))?,
            Event::End(_) => tree.close_to(tree.open.len().saturating_sub(1)),
            Event::Text(text) => tree.add(Node::Text(text.into_inner(), None))?,
            Event::CData(text) => tree.add(Node::Text(text.into_inner(), None))?,
            Event::GeneralRef(entity) => tree.add(Node::Text(resolve(&entity), None))?,
            Event::Eof if tree.open.is_empty() => return Ok(tree.finish()),
            Event::Eof => {
                return Err(malformed(
                    "the XML ends with an element still open",
                    reader.buffer_position(),
                ));
            }
            _ => {}
        }
    }
}

fn element(tag: &BytesStart, names: Names) -> Element<'static> {
    let mut attributes = tag.attributes();
    let attributes =
        attributes.with_checks(false).map_while(Result::ok).take(MAX_NODES).map(|attribute| {
            let value = unescape_with(&attribute.value, resolve_html5_entity);
            (names.of(attribute.key).into(), value.as_deref().unwrap_or(&attribute.value).into())
        });
    Element { attributes: attributes.collect(), ..Element::named(names.of(tag.name()).to_owned()) }
}

/// An unknown entity stays as it was written; none that the document defines is expanded.
fn resolve(entity: &BytesRef) -> Cow<'static, str> {
    match (entity.resolve_char_ref(), resolve_html5_entity(entity)) {
        (Ok(Some(character)), _) => character.to_string().into(),
        (_, Some(text)) => text.into(),
        _ => format!("&{};", &**entity).into(),
    }
}
