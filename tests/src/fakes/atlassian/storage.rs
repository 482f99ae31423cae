//! Storage format as Confluence checks, saves and shows it.

use std::sync::LazyLock;

use quick_xml::Reader;
use quick_xml::escape::{escape, unescape};
use quick_xml::events::Event;
use regex::Regex;

/// Some of the characters that Confluence saves as named entities.
const ENTITIES: &[(char, &str)] = &[
    ('"', "&quot;"),
    ('·', "&middot;"),
    ('“', "&ldquo;"),
    ('”', "&rdquo;"),
    ('…', "&hellip;"),
    ('é', "&eacute;"),
];

pub(super) fn paragraphs(lines: &str) -> String {
    lines.lines().map(|line| format!("<p>{}</p>", escape(line))).collect()
}

/// What is kept: no HTML comments, and markup that differs from what was sent. `None` when the
/// XML is not well formed.
pub(super) fn saved(storage: &str) -> Option<String> {
    if storage.chars().any(|letter| letter < ' ' && !matches!(letter, '\t' | '\n' | '\r')) {
        return None;
    }
    let mut reader = Reader::from_str(storage);
    let (mut saved, mut depth) = (String::new(), 0);
    loop {
        let start = reader.buffer_position() as usize;
        let event = reader.read_event().ok()?;
        let raw = &storage[start..reader.buffer_position() as usize];
        match event {
            Event::Eof => return (depth == 0).then_some(saved),
            Event::Comment(_) => {}
            Event::Text(_) if raw.contains("]]>") => return None,
            Event::Text(_) => saved.push_str(&with_entities(raw)),
            Event::CData(_) => saved.push_str(raw),
            _ => {
                unescape(raw).ok()?;
                depth += i32::from(matches!(event, Event::Start(_)));
                depth -= i32::from(matches!(event, Event::End(_)));
                saved.push_str(if raw == "<p>" { "<p local-id=\"a1\">" } else { raw });
            }
        }
    }
}

fn with_entities(text: &str) -> String {
    ENTITIES.iter().fold(text.to_owned(), |text, (letter, entity)| text.replace(*letter, entity))
}

pub(super) fn text_of(storage: &str) -> String {
    static LINE_END: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(</(p|h[1-6]|li|td|th|ac:parameter)>|<br ?/>)+").expect("a valid pattern")
    });
    static TAG: LazyLock<Regex> = LazyLock::new(|| Regex::new("<[^>]*>").expect("a valid pattern"));
    let lines = LINE_END.replace_all(storage, "\n");
    unescape(&TAG.replace_all(&lines, "")).expect("entities were checked on saving").into_owned()
}
