//! Untrusted text, made safe to show and short enough to read.

/// The text on one line, with nothing that steers a terminal, reorders text or breaks XML.
pub fn printable(text: &str) -> String {
    let shown = |character: char| match character {
        '\t' | '\n' | '\r' | '\u{85}' | '\u{2028}' | '\u{2029}' => ' ',
        _ if is_unprintable(character) => '\u{fffd}',
        _ => character,
    };
    text.chars().map(shown).collect()
}

pub fn is_unprintable(character: char) -> bool {
    let reorders = matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    reorders || character.is_control() || matches!(character, '\u{fffe}' | '\u{ffff}')
}

/// At most `bytes` from the start, with an ellipsis when something was cut.
pub(crate) fn start_of(text: &str, bytes: usize) -> String {
    if text.len() <= bytes {
        return text.to_owned();
    }
    format!("{}…", &text[..text.floor_char_boundary(bytes)])
}

/// The text for use in a URL, with only unreserved characters and those in `kept` left alone.
pub(crate) fn percent_encoded(text: &str, kept: &[u8]) -> String {
    let encoded = |byte: u8| {
        let is_safe =
            byte.is_ascii_alphanumeric() || b"-._~".contains(&byte) || kept.contains(&byte);
        if is_safe { char::from(byte).to_string() } else { format!("%{byte:02X}") }
    };
    text.bytes().map(encoded).collect()
}

/// Where a span stands in its clause: as whole words if it can, so `it` is not found in `limit`.
pub(crate) fn locate(clause: &str, span: &str) -> Option<std::ops::Range<usize>> {
    if span.is_empty() {
        return None;
    }
    let stands_alone = |&start: &usize| {
        !clause[..start].ends_with(char::is_alphanumeric)
            && !clause[start + span.len()..].starts_with(char::is_alphanumeric)
    };
    let mut starts = clause.match_indices(span).map(|(start, _)| start).peekable();
    let first = *starts.peek()?;
    let start = starts.find(stands_alone).unwrap_or(first);
    Some(start..start + span.len())
}

/// A printable quote, cut down to the surroundings of its fault when the clause is very long.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Excerpt {
    pub before: String,
    /// Empty when the whole clause is at fault.
    pub fault: String,
    pub after: String,
}

impl Excerpt {
    /// A clause up to this long is always quoted whole.
    const SHORT: usize = 500;
    /// How much of a longer one is kept on each side of the fault.
    const SURROUNDINGS: usize = 200;
    const LONGEST: usize = 1500;

    pub fn new(clause: &str, span: Option<&str>) -> Self {
        let Some(fault) = span.and_then(|span| locate(clause, span)) else {
            return Self { after: printable(&start_of(clause, Self::LONGEST)), ..Self::default() };
        };
        let room = if clause.len() <= Self::SHORT { Self::SHORT } else { Self::SURROUNDINGS };
        Self {
            before: printable(&last_words(&clause[..fault.start], room)),
            after: printable(&first_words(&clause[fault.end..], room)),
            fault: printable(&start_of(&clause[fault], Self::LONGEST)),
        }
    }
}

fn first_words(text: &str, bytes: usize) -> String {
    let kept = &text[..text.floor_char_boundary(bytes)];
    let space = kept.rfind(' ').filter(|&space| space > bytes / 2 && kept.len() < text.len());
    start_of(text, space.unwrap_or(bytes))
}

fn last_words(text: &str, bytes: usize) -> String {
    if text.len() <= bytes {
        return text.to_owned();
    }
    let kept = &text[text.ceil_char_boundary(text.len() - bytes)..];
    let space = kept.find(' ').filter(|&space| space < bytes / 2);
    format!("…{}", &kept[space.map_or(0, |space| space + 1)..])
}
