//! The meaning of HTML elements, wherever they come from: a page, Markdown or Confluence.

use super::{storage, text};
use crate::builder::{Builder, Cell, CellStyle};
use crate::markup::html::{BLOCKS, INLINE};
use crate::markup::{Element, Node};

/// Stands for the end of a source line in a Markdown paragraph. No HTML tag can have this name.
pub const WRAP: &str = " wrap";
/// Likewise, for a Markdown footnote and its mark, which share an `id`.
pub const NOTE: &str = " note";
pub const CITATION: &str = " citation";
/// Likewise, for lines that are read as plain text.
pub const PLAIN: &str = " plain";

pub fn children(builder: &mut Builder, parent: &Element) {
    parent.children.iter().for_each(|child| node(builder, child));
}

fn node(builder: &mut Builder, node: &Node) {
    match node {
        Node::Element(inner) => element(builder, inner),
        Node::Comment(comment) => builder.comment(comment),
        Node::Text(text, line) => {
            builder.line = *line;
            builder.text(text);
        }
    }
}

fn element(builder: &mut Builder, element: &Element) {
    if is_struck_or_hidden(element) || is_page_furniture(element) {
        return builder.omit();
    }
    let inside = |builder: &mut Builder| children(builder, element);
    let attribute = |name| element.attribute(name).filter(|value| !value.starts_with("data:"));
    match &*element.name {
        WRAP => builder.wrap(),
        CITATION => builder.cite(attribute("id").unwrap_or_default().to_owned()),
        NOTE => builder.note(attribute("id").unwrap_or_default(), inside),
        _ if attribute("role") == Some("doc-endnotes") => builder.note("", inside),
        PLAIN => text::read(builder, &element.text(), first_line(element)),
        "details" => builder.panel(inside),
        "br" => builder.end_block(),
        "hr" => builder.rule(),
        "title" | "script" | "style" | "template" | "noscript" | "nav" => {}
        name @ ("h1" | "h2" | "h3" | "h4" | "h5" | "h6") => {
            builder.heading(name.as_bytes()[1] - b'0', inside)
        }
        "li" => builder.item(0, inside),
        "ul" | "ol" if let Some(level) = numbered_level(element) => {
            for item in element.elements().filter(|item| !is_struck_or_hidden(item)) {
                builder.item(level, |builder| children(builder, item));
            }
        }
        "blockquote" => builder.quote(inside),
        "table" => table(builder, element),
        "pre" => {
            builder.line = first_line(element);
            builder.code(&element.text());
        }
        "code" | "kbd" | "samp" | "tt" => {
            builder.line = first_line(element);
            builder.literal(&element.text());
        }
        "strong" | "b" => builder.weighted(!is_unbolded(element), inside),
        "sup" => builder.superscript(&element.text()),
        name @ ("mfrac" | "msup") => builder.chip(|builder| {
            for (part, sign) in element.elements().zip(["", if name == "msup" { "^" } else { "/" }])
            {
                let text = part.text();
                let is_one_term = text.trim().chars().all(char::is_alphanumeric);
                let (open, close) = if is_one_term { ("", "") } else { ("(", ")") };
                builder.text(&format!("{sign}{open}{}{close}", text.trim()));
            }
        }),
        "time" if element.children.is_empty() => {
            builder.chip(|builder| builder.text(attribute("datetime").unwrap_or_default()))
        }
        "img" | "svg" | "canvas" => {
            builder.unread("image", attribute("src").or(attribute("alt")).unwrap_or_default())
        }
        "iframe" | "embed" | "object" | "video" | "audio" => {
            builder.unread("embed", attribute("src").or(attribute("data")).unwrap_or_default());
        }
        name if name.starts_with("ac:") || name.starts_with("ri:") => {
            storage::element(builder, element)
        }
        name if BLOCKS.contains(&name) => builder.block(inside),
        name if INLINE.contains(&name) => inside(builder),
        _ => builder.chip(inside),
    }
}

fn is_struck_or_hidden(element: &Element) -> bool {
    let style = element.attribute("style").map(|style| style.replace(' ', "").to_ascii_lowercase());
    matches!(&*element.name, "del" | "s" | "strike")
        || element.attribute("hidden").is_some()
        || style
            .is_some_and(|style| style.contains("line-through") || style.contains("display:none"))
}

/// Google Docs nests no list, and gives its level in a class such as `lst-kix_a1b2-1`.
fn numbered_level(list: &Element) -> Option<usize> {
    let class = list.attribute("class")?.split(' ').find(|class| class.starts_with("lst-kix_"))?;
    class.rsplit('-').next()?.parse().ok()
}

/// The links to and from a footnote, the header and footer that LibreOffice exports, and the
/// comments that Google Docs does.
fn is_page_furniture(element: &Element) -> bool {
    let is_mark = || element.text().trim_matches(['[', ']', ' ']).parse::<u16>().is_ok();
    let links_to = |link: Option<&Element>, target| {
        link.and_then(|link| link.attribute("href")).is_some_and(|it| it.starts_with(target))
    };
    let first_link = || element.elements().next()?.child("a");
    match &*element.name {
        "sup" if links_to(element.child("a"), "#cmnt") => true,
        "div" if links_to(first_link(), "#cmnt_ref") => true,
        "sup" => links_to(element.child("a"), "#") && is_mark(),
        "a" if links_to(Some(element), "#") => {
            (element.child("sup").is_some() && is_mark())
                || element.attribute("class") == Some("sdfootnotesym")
                || element.text().starts_with('↩')
        }
        "div" => matches!(element.attribute("title"), Some("header" | "footer")),
        _ => false,
    }
}

/// Google Docs wraps all that is copied from it in such a `<b>`.
fn is_unbolded(element: &Element) -> bool {
    element.attribute("style").is_some_and(|style| style.replace(' ', "").contains("weight:normal"))
}

fn first_line(element: &Element) -> Option<u32> {
    element.children.iter().find_map(|child| match child {
        Node::Text(_, line) => *line,
        Node::Element(inner) => first_line(inner),
        Node::Comment(_) => None,
    })
}

fn table(builder: &mut Builder, table: &Element) {
    let mut rows = Vec::new();
    builder.block(|builder| collect_rows(builder, table, &mut rows));
    builder.table(rows, |builder, cell| {
        if !is_struck_or_hidden(cell) {
            children(builder, cell);
        }
    });
}

/// Whatever is not in a cell, such as a caption, is read ahead of the table, as a browser shows it.
fn collect_rows<'a>(
    builder: &mut Builder,
    parent: &'a Element,
    rows: &mut Vec<Vec<Cell<&'a Element<'a>>>>,
) {
    for child in &parent.children {
        match child {
            Node::Element(cell) if matches!(&*cell.name, "td" | "th") => {
                let span = |name| {
                    cell.attribute(name).and_then(|span| span.trim().parse().ok()).unwrap_or(1)
                };
                let style = match &*cell.name {
                    "th" => CellStyle::Header,
                    _ if is_bold(cell) => CellStyle::Bold,
                    _ => CellStyle::Plain,
                };
                let cell =
                    Cell { content: cell, style, columns: span("colspan"), rows: span("rowspan") };
                match rows.last_mut() {
                    Some(row) => row.push(cell),
                    None => rows.push(vec![cell]),
                }
            }
            Node::Element(group) if matches!(&*group.name, "tr" | "thead" | "tbody" | "tfoot") => {
                if group.name == "tr" {
                    rows.push(Vec::new());
                }
                if !is_struck_or_hidden(group) {
                    collect_rows(builder, group, rows);
                }
                if group.name == "thead" {
                    rows.iter_mut()
                        .rev()
                        .take(group.elements().count())
                        .flatten()
                        .for_each(|cell| cell.style = CellStyle::Header);
                }
            }
            stray => node(builder, stray),
        }
    }
}

fn is_bold(element: &Element) -> bool {
    matches!(&*element.name, "strong" | "b")
        || element.children.iter().all(|child| match child {
            Node::Text(text, _) => text.trim().is_empty(),
            Node::Element(inner) => inner.name != "table" && is_bold(inner),
            Node::Comment(_) => true,
        })
}
