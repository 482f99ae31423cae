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
    let mut style_sheet = String::new();
    collect_styles(&page, &mut style_sheet);
    mark_struck(&mut page, &striking_selectors(&style_sheet));
    elements::children(builder, &page);
    Ok(())
}

/// Without their comments.
fn collect_styles(element: &Element, style_sheet: &mut String) {
    if element.name != "style" {
        return element.elements().for_each(|inner| collect_styles(inner, style_sheet));
    }
    let source = element.text();
    style_sheet.extend(source.split("*/").filter_map(|part| part.split("/*").next()));
}

/// The element name, which may be empty, and the class of each rule such as
/// `.c3{text-decoration:line-through}`. That is how Google Docs exports struck-out text.
fn striking_selectors(style_sheet: &str) -> HashSet<(&str, &str)> {
    let rules = style_sheet.split('}').filter_map(|rule| rule.split_once('{'));
    let striking = rules.filter(|(_, declarations)| declarations.contains("line-through"));
    let selectors =
        striking.flat_map(|(list, _)| list.rsplit(';').take(1)).flat_map(|list| list.split(','));
    selectors.filter_map(|selector| selector.trim().split_once('.')).collect()
}

fn mark_struck(element: &mut Element, striking: &HashSet<(&str, &str)>) {
    let mut classes = element.attribute("class").unwrap_or_default().split_whitespace();
    if classes
        .any(|class| ["", &element.name].iter().any(|&name| striking.contains(&(name, class))))
    {
        // Its other attributes stay, since a struck-out cell still spans its columns.
        let hidden = [("hidden".into(), "".into())];
        element.attributes = element.attributes.iter().cloned().chain(hidden).collect();
    }
    for child in &mut element.children {
        if let Node::Element(inner) = child {
            mark_struck(inner, striking);
        }
    }
}
