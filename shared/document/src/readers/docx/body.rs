//! Word's paragraphs and the runs of text in them.

use super::styles::{Look, Role, Styles};
use super::{is_on, note_key, table, value};
use crate::builder::Builder;
use crate::markup::Element;

pub fn blocks(builder: &mut Builder, styles: &Styles, parent: &Element) {
    let is_code =
        |element: &Element| element.name == "p" && styles.of_paragraph(element) == Role::Code;
    let elements: Vec<&Element> = parent.elements().filter(|element| is_shown(element)).collect();
    let groups = elements.chunk_by(|one, next| {
        (loses_its_end(one) && next.name == "p") || (is_code(one) && is_code(next))
    });
    for group in groups {
        match &*group[0].name {
            "p" => paragraph(builder, styles, group),
            "tbl" => table::read(builder, styles, group[0]),
            "altChunk" => builder.unread("embedded document", ""),
            _ => blocks(builder, styles, group[0]),
        }
    }
}

/// Not deleted, moved away, a template's prompt, or a second copy for older versions of Word.
pub fn is_shown(element: &Element) -> bool {
    !matches!(&*element.name, "del" | "moveFrom" | "Fallback" | "pPr" | "rPr" | "sdtPr" | "rt")
        && !is_on(element.child("sdtPr"), "showingPlcHdr")
}

/// A paragraph whose mark is deleted runs on into the next.
fn loses_its_end(paragraph: &Element) -> bool {
    let mark = paragraph.child("pPr").and_then(|properties| properties.child("rPr"));
    is_on(mark, "del") || is_on(mark, "moveFrom")
}

fn paragraph(builder: &mut Builder, styles: &Styles, parts: &[&Element]) {
    let mut text_boxes = Vec::new();
    let content = |builder: &mut Builder| {
        parts.iter().for_each(|part| runs(builder, styles, part, part, &mut text_boxes))
    };
    match styles.of_paragraph(parts[parts.len() - 1]) {
        Role::Body => builder.block(content),
        Role::Heading(level) => builder.heading(level, content),
        Role::Item(level) => builder.item(level, content),
        Role::Quote => builder.quote(content),
        Role::Code => {
            builder.code(&parts.iter().map(|part| code(part)).collect::<Vec<_>>().join("\n"))
        }
        Role::Contents => {}
    }
    for text_box in text_boxes {
        blocks(builder, styles, text_box);
    }
}

fn runs<'a>(
    builder: &mut Builder,
    styles: &Styles,
    paragraph: &Element,
    parent: &'a Element<'a>,
    text_boxes: &mut Vec<&'a Element<'a>>,
) {
    let properties = parent.child("rPr");
    let look = if parent.name == "r" { styles.look(paragraph, parent) } else { Look::default() };
    if !is_shown(parent) || look.is_dropped {
        return builder.omit();
    }
    let write = match value(properties, "vertAlign") {
        _ if styles.is_code(properties) => Builder::literal,
        Some("superscript") => Builder::superscript,
        _ => Builder::text,
    };
    for element in parent.elements() {
        match &*element.name {
            "pPr" | "rPr" => {}
            "t" => builder.weighted(look.is_bold, |builder| write(builder, &element.text())),
            "tab" | "ptab" => builder.text(" "),
            "noBreakHyphen" => builder.text("-"),
            "br" | "cr" => builder.end_block(),
            "footnoteReference" | "endnoteReference" => builder.cite(note_key(element)),
            "sym" => builder.unread("symbol", ""),
            "oMath" => builder.unread("equation", ""),
            "object" => builder.unread("embed", ""),
            "drawing" | "pict" => drawing(builder, element, text_boxes),
            _ => runs(builder, styles, paragraph, element, text_boxes),
        }
    }
}

fn drawing<'a>(
    builder: &mut Builder,
    drawing: &'a Element<'a>,
    text_boxes: &mut Vec<&'a Element<'a>>,
) {
    let known = text_boxes.len();
    collect_text_boxes(drawing, text_boxes);
    // A horizontal rule is drawn as a picture.
    let is_rule = drawing.elements().any(|shape| shape.attribute("hr").is_some());
    if text_boxes.len() == known && !is_rule {
        let label = |name| drawing.find("docPr")?.attribute(name).filter(|label| !label.is_empty());
        builder.unread("image", label("descr").or(label("name")).unwrap_or_default());
    }
}

fn collect_text_boxes<'a>(parent: &'a Element<'a>, text_boxes: &mut Vec<&'a Element<'a>>) {
    for element in parent.elements() {
        match &*element.name {
            "txbxContent" => text_boxes.push(element),
            _ => collect_text_boxes(element, text_boxes),
        }
    }
}

fn code(parent: &Element) -> String {
    let parts =
        parent.elements().filter(|element| is_shown(element)).map(|element| match &*element.name {
            "t" => element.text(),
            "tab" => "\t".to_owned(),
            "br" | "cr" => "\n".to_owned(),
            _ => code(element),
        });
    parts.collect()
}
