//! A whole HTML page.

use std::collections::HashSet;

use super::elements;
use crate::ReadError;
use crate::builder::Builder;
use crate::markup::{Element, Node, Tree, html};

pub fn read(builder: &mut Builder, source: &str) -> Result<(), ReadError> {
    let mut tree = Tree::default();
    html::parse_into(&mut tree, source, 1)?;
    let mut page = tree.finish();
    let style_sheet = page.find("style").map(Element::text).unwrap_or_default();
    mark_struck(&mut page, &striking_classes(&style_sheet));
    elements::children(builder, &page);
    Ok(())
}

/// Google Docs exports struck-out text as a class, such as `.c3{text-decoration:line-through}`.
fn striking_classes(style_sheet: &str) -> HashSet<&str> {
    let rules = style_sheet.split('}').filter_map(|rule| rule.split_once('{'));
    let striking = rules.filter(|(_, declarations)| declarations.contains("line-through"));
    striking.filter_map(|(selector, _)| selector.trim().strip_prefix('.')).collect()
}

fn mark_struck(element: &mut Element, striking: &HashSet<&str>) {
    let mut classes = element.attribute("class").unwrap_or_default().split_whitespace();
    if classes.any(|class| striking.contains(class)) && element.name == "span" {
        element.name = "del".into();
    }
    for child in &mut element.children {
        if let Node::Element(inner) = child {
            mark_struck(inner, striking);
        }
    }
}
