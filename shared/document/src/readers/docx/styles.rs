//! What Word's styles mean. Their ids are translated in each language, but their names are not.

use std::collections::HashMap;

use super::{is_on, number, value};
use crate::markup::Element;

const MAX_INHERITANCE: usize = 10;
/// Bold, then the switches that strike text out or hide it.
const SWITCHES: [&str; 4] = ["b", "strike", "dstrike", "vanish"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Body,
    Heading(u8),
    Item(usize),
    Quote,
    Code,
    /// An entry in the table of contents.
    Contents,
}

#[derive(Default)]
pub struct Look {
    pub is_bold: bool,
    /// Struck out or hidden.
    pub is_dropped: bool,
}

#[derive(Default)]
pub struct Styles(HashMap<String, Style>);

struct Style {
    role: Option<Role>,
    based_on: Option<String>,
    /// Each of [`SWITCHES`], where the style sets it.
    switches: [Option<bool>; 4],
}

impl Styles {
    pub fn new(root: &Element) -> Self {
        let styles = root.elements().filter_map(|style| {
            let named = value(Some(style), "name").and_then(role_by_name);
            let role = named.or_else(|| role_by_properties(style.child("pPr")));
            let based_on = value(Some(style), "basedOn").map(str::to_owned);
            Some((
                style.attribute("styleId")?.to_owned(),
                Style { role, based_on, switches: switches(style.child("rPr")) },
            ))
        });
        Self(styles.collect())
    }

    pub fn of_paragraph(&self, paragraph: &Element) -> Role {
        let properties = paragraph.child("pPr");
        match (self.role(value(properties, "pStyle")), role_by_properties(properties)) {
            (Some(styled @ (Role::Heading(_) | Role::Code)), _) => styled,
            (Some(Role::Item(level)), Some(Role::Item(0))) => Role::Item(level),
            (styled, own) => own.or(styled).unwrap_or(Role::Body),
        }
    }

    pub fn is_code(&self, run_properties: Option<&Element>) -> bool {
        self.role(value(run_properties, "rStyle")) == Some(Role::Code)
    }

    fn role(&self, id: Option<&str>) -> Option<Role> {
        if !self.0.contains_key(id?) {
            return role_by_name(id?);
        }
        self.ancestry(id).find_map(|style| style.role)
    }

    /// By the run itself, its style or its paragraph's style. A caption's style is bold too, so a
    /// paragraph's makes no text bold.
    pub fn look(&self, paragraph: &Element, run: &Element) -> Look {
        let properties = run.child("rPr");
        let ids = [value(properties, "rStyle"), value(paragraph.child("pPr"), "pStyle")];
        let own = switches(properties);
        let is_on = |switch: usize, ids: &[Option<&str>]| {
            let mut styles = ids.iter().flat_map(|&id| self.ancestry(id));
            own[switch].or_else(|| styles.find_map(|style| style.switches[switch])) == Some(true)
        };
        Look {
            is_bold: is_on(0, &ids[..1]),
            is_dropped: (1..SWITCHES.len()).any(|switch| is_on(switch, &ids)),
        }
    }

    fn ancestry(&self, id: Option<&str>) -> impl Iterator<Item = &Style> {
        let style = id.and_then(|id| self.0.get(id));
        std::iter::successors(style, |style| self.0.get(style.based_on.as_ref()?))
            .take(MAX_INHERITANCE)
    }
}

fn switches(properties: Option<&Element>) -> [Option<bool>; 4] {
    SWITCHES.map(|switch| properties?.child(switch).map(|_| is_on(properties, switch)))
}

fn role_by_name(name: &str) -> Option<Role> {
    let name = name.replace(' ', "").to_ascii_lowercase();
    let stem = name.trim_end_matches(|character: char| character.is_ascii_digit());
    let level = name[stem.len()..].parse::<u8>().unwrap_or(1).max(1);
    match stem {
        "heading" | "title" => Some(Role::Heading(level)),
        "listbullet" | "listnumber" => Some(Role::Item(usize::from(level) - 1)),
        "quote" | "intensequote" | "blocktext" | "quotations" => Some(Role::Quote),
        "code" | "codeblock" | "sourcecode" | "htmlcode" | "htmlpreformatted"
        | "preformattedtext" | "sourcetext" | "verbatimchar" => Some(Role::Code),
        "toc" | "tocheading" => Some(Role::Contents),
        _ => None,
    }
}

fn role_by_properties(properties: Option<&Element>) -> Option<Role> {
    // Outline level 9 is body text, and list 0 is no list.
    if let Some(level @ 0..9) = number(properties, "outlineLvl") {
        return Some(Role::Heading(level as u8 + 1));
    }
    let list = properties?.child("numPr")?;
    (number(Some(list), "numId") != Some(0))
        .then(|| Role::Item(number(Some(list), "ilvl").unwrap_or(0)))
}
