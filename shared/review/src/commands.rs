//! `dismiss` and `reopen`, as people type them in replies.

mod following;

use std::collections::HashSet;

use crate::digest::digest;

/// A reason is shown in every later review, so a pasted essay is shortened.
const MAX_REASON_CHARS: usize = 500;
/// In a mention, after its first.
const NAME_WORDS: usize = 3;
const COURTESIES: &[&str] = &[
    "agreed", "all", "also", "and", "hello", "hey", "hi", "kindly", "ok", "okay", "please", "pls",
    "team", "thanks",
];
const NAMES_AN_ID: &[&str] = &["finding", "findings", "gap", "id", "ids"];

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Command {
    /// Who typed it.
    pub by: String,
    verb: Verb,
    ids: Vec<String>,
    reason: String,
    origin: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Verb {
    Dismiss,
    Reopen,
}

impl Verb {
    fn named(word: &str) -> Option<Self> {
        [Self::Dismiss, Self::Reopen]
            .into_iter()
            .find(|verb| verb.name().eq_ignore_ascii_case(word))
    }

    fn name(self) -> &'static str {
        match self {
            Self::Dismiss => "dismiss",
            Self::Reopen => "reopen",
        }
    }
}

impl Command {
    /// Reads `dismiss ID[, ID…]: reason` or `reopen ID`. `origin` names the reply that holds the line.
    pub fn parse(line: &str, by: &str, origin: &str) -> Option<Self> {
        let order = after_courtesies(after_mention(after_courtesies(line)));
        let is_courteous = Verb::named(first_word(after_mention(line)).0).is_none();
        let (word, rest) = first_word(order);
        let verb = Verb::named(word)?;
        let (id, mut rest) = first_id(after_any(rest.trim_start_matches(':'), NAMES_AN_ID));
        // "Dismiss the dialog first" is conversation; "dismiss 7f3a" and "dismiss zzzzz:" are typos.
        let is_typo = id.contains(|c: char| c.is_ascii_digit())
            || (!id.is_empty() && (rest.is_empty() || rest.starts_with(':')));
        if !is_id(id) && !is_typo {
            return None;
        }
        let mut ids = vec![id.to_lowercase()];
        while let Some((id, after)) = next_id(rest) {
            ids.push(id.to_lowercase());
            rest = after;
        }
        // "Dismiss 7f3a9? I would not" asks, and does not tell.
        if rest.trim_start().starts_with(['?', '？']) || is_conditional(rest) {
            return None;
        }
        // People are courteous to each other too: "OK, dismiss 7f3a9 or fix it".
        if is_courteous && !(is_id(id) && is_set_off(rest)) {
            return None;
        }
        let reason = rest.trim_start_matches(|c: char| c.is_whitespace() || ":：,.-–—".contains(c));
        let reason = match reason.char_indices().nth(MAX_REASON_CHARS) {
            Some((end, _)) => format!("{}…", &reason[..end]),
            None => reason.trim_end().trim_end_matches([',', ';']).to_owned(),
        };
        Some(Self { by: by.to_owned(), verb, ids, reason, origin: origin.to_owned() })
    }

    /// A command may open any sentence of a line. Its reason runs on to the next command.
    pub fn all_in(line: &str, by: &str, origin: &str) -> Vec<Self> {
        let verb =
            |text: &str| Self::parse(text, by, origin).filter(Self::has_ids).map(|it| it.verb);
        let (mut starts, mut offset) = (vec![0], 0);
        for sentence in line.split_inclusive(['.', '!', '?']) {
            let is_command = !sentence.ends_with('?') && verb(sentence).is_some();
            starts.extend((is_command && offset > 0).then_some(offset));
            let mut is_past_first = false;
            for part in sentence.split_inclusive([';', ',']) {
                let verb = is_command.then(|| verb(part)).flatten();
                // In "if you disagree, reopen 7f3a9" the condition comes first.
                let orders = |verb| verb == Verb::Dismiss || line[..offset].ends_with(';');
                starts.extend((is_past_first && verb.is_some_and(orders)).then_some(offset));
                is_past_first |= verb.is_some();
                offset += part.len();
            }
        }
        starts.push(line.len());
        starts.windows(2).filter_map(|at| Self::parse(&line[at[0]..at[1]], by, origin)).collect()
    }

    /// The same without any of its author's words, for readers who may not see them.
    pub fn withheld(mut self) -> Option<Self> {
        if self.has_reason() {
            self.reason = "the reason is in a restricted comment".to_owned();
        }
        self.has_ids().then_some(self)
    }

    fn has_reason(&self) -> bool {
        self.reason.contains(char::is_alphanumeric)
    }

    /// False for a mistyped id, and for prose such as "Dismiss button: closes the dialog".
    pub fn has_ids(&self) -> bool {
        self.ids.iter().all(|id| is_id(id))
    }

    /// The keys under which this command's dismissals of the `ended` findings are remembered.
    pub(crate) fn keys_for(&self, ended: &HashSet<&str>) -> Vec<String> {
        let ids = self.ids.iter().filter(|id| ended.contains(id.as_str()));
        ids.filter(|_| self.verb == Verb::Dismiss).map(|id| self.key(id)).collect()
    }

    fn key(&self, id: &str) -> String {
        digest([self.origin.as_str(), id, &self.reason], 12)
    }
}

/// "Reopen 7f3a9 if you disagree" leaves it to someone else.
fn is_conditional(after_ids: &str) -> bool {
    let word = first_word(after_any(after_ids.trim_start_matches([',', ' ']), &["only"])).0;
    ["if", "once", "unless"].iter().any(|it| it.eq_ignore_ascii_case(word))
}

/// Whether the ids end the order, with any reason set off from it.
fn is_set_off(after_ids: &str) -> bool {
    let rest = after_ids.trim();
    rest.is_empty() || rest.starts_with(|c| ":：.!;-–—".contains(c)) || rest.starts_with("because")
}

fn after_courtesies(line: &str) -> &str {
    after_any(line.trim_start_matches([',', ':']), COURTESIES)
}

/// The text after those of `words` that open it.
fn after_any<'a>(mut text: &'a str, words: &[&str]) -> &'a str {
    loop {
        let (word, rest) = first_word(text);
        if !words.iter().any(|it| it.eq_ignore_ascii_case(word)) {
            return text;
        }
        text = rest.trim_start_matches([',', ':']);
    }
}

/// The line after a name such as `@Review Bot`. In "@Ann do not dismiss", only `@Ann` is one.
fn after_mention(line: &str) -> &str {
    fn split(text: &str) -> Option<(&str, &str)> {
        text.trim_start().split_once(char::is_whitespace)
    }
    let is_verb = |word| Verb::named(first_word(word).0).is_some();
    let mention = split(line).filter(|(word, _)| word.starts_with('@') && !is_verb(word));
    let Some((_, mut rest)) = mention else { return line };
    for _ in 0..NAME_WORDS {
        let is_name =
            |word: &str| word.starts_with(char::is_uppercase) && !word.contains(['\'', '’']);
        match split(rest) {
            Some((word, after)) if is_name(word) && !is_verb(word) => rest = after,
            _ => break,
        }
    }
    rest
}

/// A further id of a list, and what follows it. A reason can start with a word that looks like one,
/// such as "added" or "10000", so in doubt it is an id only where the list goes on or plainly ends.
fn next_id(text: &str) -> Option<(&str, &str)> {
    let listed = text.trim_start_matches([',', ' ']);
    let listed = listed.strip_prefix("and ").or(listed.strip_prefix("& ")).unwrap_or(listed);
    let (id, after) = first_id(listed);
    let is_unmistakable = listed.len() < text.trim_start().len()
        && id.contains(char::is_alphabetic)
        && id.contains(char::is_numeric);
    let is_closed = after.trim().is_empty()
        || [":", "：", ",", " and ", " because ", " - ", " – ", " — "]
            .iter()
            .any(|mark| after.starts_with(mark));
    (is_id(id) && (is_unmistakable || is_closed)).then_some((id, after))
}

fn is_id(word: &str) -> bool {
    (5..=8).contains(&word.len()) && word.chars().all(|c| c.is_ascii_hexdigit())
}

/// Quotation marks may stand around an id. Around a verb they make it someone else's words.
fn first_id(text: &str) -> (&str, &str) {
    const QUOTES: [char; 6] = ['"', '“', '”', '\'', '‘', '’'];
    let (id, rest) = first_word(text.trim_start().trim_start_matches(QUOTES));
    (id, rest.trim_start_matches(QUOTES))
}

/// The first word without the marks that people put around one, and what follows it.
fn first_word(text: &str) -> (&str, &str) {
    let text = text.trim_start_matches(|c: char| c.is_whitespace() || "@#/`*[(".contains(c));
    let (word, rest) =
        text.split_at(text.find(|c: char| !c.is_alphanumeric()).unwrap_or(text.len()));
    (word, rest.trim_start_matches(['`', '*', ']', ')']))
}
