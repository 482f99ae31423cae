//! The `ac:` and `ri:` elements that Confluence storage format adds to HTML.

use super::elements::children;
use crate::builder::Builder;
use crate::markup::Element;

pub fn element(builder: &mut Builder, element: &Element) {
    let inside = |builder: &mut Builder| children(builder, element);
    match &*element.name {
        "ac:placeholder" | "ac:parameter" | "ac:adf-attribute" | "ac:adf-mark" | "ac:task-id"
        | "ac:task-uuid" | "ac:task-status" => builder.omit(),
        "ac:inline-comment-marker" => inside(builder),
        "ac:structured-macro" | "ac:macro" => read_macro(builder, element),
        "ac:task" => builder.item(0, inside),
        "ac:link" => builder.chip(|builder| link(builder, element)),
        "ac:image" => {
            builder.unread(
                "image",
                resource(element).or(element.attribute("ac:alt")).unwrap_or_default(),
            );
            if let Some(caption) = element.child("ac:caption") {
                builder.block(|builder| children(builder, caption));
            }
        }
        "ac:emoticon" => {
            let emoji = element.attribute("ac:emoji-fallback").or(element.attribute("ac:name"));
            // Confluence writes some as JSON escapes, such as `\uD83D\uDCCA`.
            let emoji = emoji.unwrap_or_default();
            let unescaped = serde_json::from_str::<String>(&format!("\"{emoji}\""));
            builder.chip(|builder| builder.literal(unescaped.as_deref().unwrap_or(emoji)));
        }
        "ac:adf-extension" => extension(builder, element),
        _ => builder.block(inside),
    }
}

/// Macros that show no content of the page's own.
pub fn is_navigation(name: &str) -> bool {
    [
        "anchor",
        "toc",
        "children",
        "pagetree",
        "pagetreesearch",
        "livesearch",
        "recently-updated",
        "change-history",
    ]
    .contains(&name)
}

/// Lists a macro whose content is stored somewhere else.
pub fn unread_macro(builder: &mut Builder, name: &str, target: &str) {
    match name {
        "include" | "excerpt-include" => builder.unread("included page", target),
        "view-file" | "viewpdf" | "viewdoc" | "viewxls" | "viewppt" => {
            builder.unread("attachment", target)
        }
        _ => builder.unread(&format!("{name} macro"), target),
    }
}

fn read_macro(builder: &mut Builder, element: &Element) {
    let name = element.attribute("ac:name").unwrap_or_default();
    let parameter = |key| {
        let mut parameters = element.elements().filter(|child| child.name == "ac:parameter");
        parameters.find(|parameter| parameter.attribute("ac:name") == Some(key)).map(Element::text)
    };
    let title = parameter("title").unwrap_or_default();
    if let Some(body) = element.child("ac:rich-text-body") {
        builder.panel(|builder| {
            builder.block(|builder| builder.text(&title));
            children(builder, body);
        });
    } else if let Some(body) = element.child("ac:plain-text-body") {
        builder.block(|builder| builder.literal(&title));
        builder.code(&body.text());
    } else if name == "status" {
        builder.chip(|builder| builder.text(&title));
    } else if let Some(key) = parameter("key").filter(|_| name == "jira") {
        builder.chip(|builder| builder.literal(&key));
    } else if !is_navigation(name) {
        unread_macro(builder, name, resource(element).unwrap_or(&title));
    }
}

fn link(builder: &mut Builder, link: &Element) {
    let label = link.child("ac:link-body").or(link.child("ac:plain-text-link-body"));
    match label.filter(|label| !label.text().trim().is_empty() || label.elements().next().is_some())
    {
        Some(label) => children(builder, label),
        None if link.child("ri:user").is_some() => builder.mention(None),
        None => builder.text(resource(link).or(link.attribute("ac:anchor")).unwrap_or_default()),
    }
}

/// The name of the page, file or address that an element points to.
fn resource<'a>(element: &'a Element) -> Option<&'a str> {
    [
        ("ri:attachment", "ri:filename"),
        ("ri:page", "ri:content-title"),
        ("ri:blog-post", "ri:content-title"),
        ("ri:url", "ri:value"),
        ("ri:space", "ri:space-key"),
    ]
    .into_iter()
    .find_map(|(name, attribute)| element.find(name)?.attribute(attribute))
}

/// An extension holds its content twice: as a node, and as a fallback for older editors.
fn extension(builder: &mut Builder, extension: &Element) {
    let node = extension.child("ac:adf-node");
    match (
        node.filter(|node| node.find("ac:adf-content").is_some()),
        extension.child("ac:adf-fallback"),
    ) {
        (Some(content), _) => builder.panel(|builder| children(builder, content)),
        (None, Some(fallback)) if !fallback.text().trim().is_empty() => {
            builder.block(|builder| children(builder, fallback))
        }
        _ => builder
            .unread("embed", node.and_then(|node| node.attribute("type")).unwrap_or_default()),
    }
}
