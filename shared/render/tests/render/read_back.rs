//! Each reader asserts its service's rules, and returns the text that a person would see.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use quick_xml::escape::resolve_xml_entity;
use quick_xml::events::Event as Xml;
use reqreview_render::{Adf, Frame, MAX_POSTS, Slack, SlackMessage, Storage};
use reqreview_review::Review;
use serde_json::Value;

/// The visible text of each post, in ADF, storage, Slack and Markdown.
pub fn everywhere(review: &Review, frame: &Frame) -> [Vec<String>; 4] {
    let media: [Vec<String>; 4] = [
        reqreview_render::review::<Adf>(review, frame).iter().map(adf).collect(),
        reqreview_render::review::<Storage>(review, frame).iter().map(|it| storage(it)).collect(),
        reqreview_render::review::<Slack>(review, frame).iter().map(slack).collect(),
        vec![markdown(&reqreview_render::markdown(review, frame))],
    ];
    assert!(media.iter().all(|posts| (1..=MAX_POSTS).contains(&posts.len())));
    media
}

fn assert_is_our_link(address: &str) {
    assert!(address.starts_with("https://acme.atlassian.net/"), "a link came alive: {address}");
}

pub fn adf(document: &Value) -> String {
    fn visit(node: &Value, seen: &mut String) {
        for mark in node["marks"].as_array().into_iter().flatten() {
            mark["attrs"]["href"].as_str().inspect(|address| assert_is_our_link(address));
        }
        if let Some(title) = node["attrs"]["title"].as_str() {
            seen.extend([title, "\n"]);
        }
        if let Some(text) = node["text"].as_str() {
            assert!(!text.is_empty());
            seen.push_str(text);
        }
        if let Some(children) = node["content"].as_array() {
            assert!(!children.is_empty());
            children.iter().for_each(|child| visit(child, seen));
        }
        if node["type"] == "paragraph" || node["type"] == "heading" {
            seen.push('\n');
        }
    }
    assert!(document.to_string().len() <= 30_000);
    let mut seen = String::new();
    visit(document, &mut seen);
    seen
}

pub fn storage(body: &str) -> String {
    const OURS: &str = "p h3 ul li blockquote strong code a ac:structured-macro ac:parameter \
                        ac:rich-text-body";
    assert!(body.len() <= 32_000);
    assert!(!body.contains("]]>") && !body.contains(['\u{fffe}', '\u{ffff}']));
    assert!(!body.contains(char::is_control));
    let (mut reader, mut seen, mut depth) = (quick_xml::Reader::from_str(body), String::new(), 0);
    loop {
        match reader.read_event().expect("well-formed XML") {
            Xml::Start(tag) => {
                assert!(OURS.split(' ').any(|name| name == tag.name().as_ref()), "{tag:?}");
                if let Some(address) = tag.try_get_attribute("href").unwrap() {
                    assert_is_our_link(&address.value);
                }
                depth += 1;
            }
            Xml::End(tag) => {
                seen.extend(
                    ["p", "h3", "ac:parameter"].contains(&tag.name().as_ref()).then_some('\n'),
                );
                depth -= 1;
            }
            Xml::Empty(tag) => assert_eq!(tag.name().as_ref(), "hr"),
            Xml::Text(text) => seen.push_str(&text),
            Xml::GeneralRef(name) => seen.push_str(resolve_xml_entity(&name).unwrap()),
            Xml::Eof if depth == 0 => return seen,
            other => panic!("unexpected {other:?}"),
        }
    }
}

pub fn slack(message: &SlackMessage) -> String {
    assert!(message.blocks.len() <= 50);
    assert!(message.text.len() <= 4000 && !message.text.contains('<'));
    let (mut seen, mut total) = (String::new(), 0);
    for block in &message.blocks {
        let (object, limit) = match block["type"].as_str().unwrap() {
            "header" => (&block["text"], 150),
            "section" => (&block["text"], 3000),
            "context" => (&block["elements"][0], 3000),
            other => panic!("unexpected {other} block"),
        };
        assert!(object["type"] == "plain_text" || object["verbatim"] == true);
        let text = object["text"].as_str().unwrap();
        assert!((1..=limit).contains(&text.encode_utf16().count()));
        text.split('<').skip(1).for_each(assert_is_our_link);
        total += text.encode_utf16().count();
        seen.extend([text, "\n"]);
    }
    assert!(total <= 12_000);
    // A marker between zero-width spaces is text. Any other is our own formatting.
    let unmarked = seen.split('\u{200b}').map(|piece| match piece.len() {
        1 => piece.to_owned(),
        _ => piece.replace(['*', '`'], ""),
    });
    unmarked.collect::<String>().replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")
}

pub fn markdown(source: &str) -> String {
    assert!(!source.contains(|it: char| it.is_control() && it != '\n'));
    let mut seen = String::new();
    for event in Parser::new_ext(source, Options::all() - Options::ENABLE_SMART_PUNCTUATION) {
        match event {
            Event::Text(text) | Event::Code(text) => seen.push_str(&text),
            Event::Start(Tag::Link { dest_url, .. }) => assert_is_our_link(&dest_url),
            Event::End(TagEnd::Paragraph | TagEnd::Heading(_) | TagEnd::Item) => seen.push('\n'),
            Event::Start(
                Tag::Paragraph
                | Tag::Heading { .. }
                | Tag::BlockQuote(None)
                | Tag::List(None)
                | Tag::Item
                | Tag::Strong,
            )
            | Event::End(_)
            | Event::Rule => {}
            other => panic!("{other:?} came alive in:\n{source}"),
        }
    }
    seen.replace('\u{200b}', "")
}
