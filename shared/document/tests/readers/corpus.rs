//! Real documents lose no visible word and gain no fused one. What is visible is worked out here
//! with patterns, independently of the readers.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use regex::Regex;
use reqreview_document::{Document, Format, read_slack};
use serde_json::Value;
use walkdir::WalkDir;

use crate::support::{document, invariants, texts};

fn files(folder: &str, extension: &str) -> Vec<(PathBuf, String)> {
    let folder = Path::new(&std::env::var("CORPUS_DIR").unwrap()).join(folder);
    let paths = WalkDir::new(folder).into_iter().map(|entry| entry.unwrap().into_path());
    let paths = paths.filter(|path| path.extension().is_some_and(|found| found == extension));
    let files: Vec<_> =
        paths.map(|path| (path.clone(), std::fs::read_to_string(path).unwrap())).collect();
    assert!(!files.is_empty());
    files
}

fn words(text: &str) -> BTreeSet<String> {
    text.split(|character: char| !character.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(str::to_owned)
        .collect()
}

fn replace(text: &str, pattern: &str, with: &str) -> String {
    Regex::new(pattern).unwrap().replace_all(text, with).into_owned()
}

/// `source` also holds the words that come from attributes, such as a link's title.
#[track_caller]
fn assert_same_words(path: &Path, read: &Document, visible: &str, source: &str) {
    let (read, visible) = (words(&texts(read).join(" ")), words(visible));
    let lost: Vec<_> = visible.difference(&read).collect();
    let known = &visible | &words(source);
    let fused: Vec<_> = read.difference(&known).collect();
    assert!(
        lost.is_empty() && fused.is_empty(),
        "{}: lost {lost:?}, fused {fused:?}",
        path.display()
    );
}

#[test]
#[ignore = "needs CORPUS_DIR"]
fn storage_documents_keep_their_words() {
    let unseen = [
        "del",
        "s",
        "ac:parameter",
        "ac:placeholder",
        "ac:task-id",
        "ac:task-uuid",
        "ac:task-status",
    ];
    let unseen = unseen.map(|name| format!("<{name}( [^>]*[^/])?>.*?</{name}>")).join("|");
    let code = Regex::new(r"(?s)<!\[CDATA\[(.*?)\]\]>").unwrap();
    for (path, source) in files("atlassian/storage", "xml") {
        let escaped = code.replace_all(&source, |found: &regex::Captures| {
            quick_xml::escape::escape(&found[1]).into_owned()
        });
        let shown = replace(
            &escaped,
            &format!("(?s)<!--.*?-->|{unseen}|<span[^>]*line-through.*?</span>"),
            "",
        );
        let shown = replace(
            &replace(&shown, "</?(strong|em|u|sub|span|code)( [^>]*)?>", ""),
            "<[^>]*>",
            " ",
        );
        let visible =
            quick_xml::escape::unescape_with(&shown, quick_xml::escape::resolve_html5_entity)
                .unwrap();
        assert_same_words(&path, &document(Format::Storage, &source), &visible, &source);
    }
}

fn adf_text(node: &Value) -> String {
    let marks = node["marks"].to_string();
    match node["text"].as_str() {
        Some(_) if marks.contains(r#""strike""#) => String::new(),
        Some(text) if marks.contains(r#""sup""#) && text.starts_with(char::is_numeric) => {
            format!("^{text}")
        }
        Some(text) => text.to_owned(),
        None => {
            let label = ["text", "title"]
                .map(|name| node["attrs"][name].as_str().unwrap_or_default())
                .join(" ");
            format!(
                " {label} {} ",
                node["content"].as_array().into_iter().flatten().map(adf_text).collect::<String>()
            )
        }
    }
}

#[test]
#[ignore = "needs CORPUS_DIR"]
fn adf_documents_keep_their_words() {
    let date = Regex::new(r"\d{4}-\d\d-\d\d").unwrap();
    for (path, source) in files("atlassian/adf", "json") {
        let read = document(Format::Adf, &source);
        let dates = date
            .find_iter(&texts(&read).join(" "))
            .map(|date| format!(" {} ", date.as_str()))
            .collect::<String>();
        assert_same_words(
            &path,
            &read,
            &adf_text(&serde_json::from_str(&source).unwrap()),
            &(source + &dates),
        );
    }
}

#[test]
#[ignore = "needs CORPUS_DIR"]
fn markdown_documents_keep_their_words() {
    let unseen = r"(?s:<!--.*?-->)|!\[[^\]]*\]\([^)]*\)|\]\([^)\s]*\)|(?m:^[\s>]*(\d+\.|- \[x\]|```\w+))|</?(br|hr|img|a|p|b|ul|ol|li)\b[^>]*>|&\w+;|<br>\d+\.";
    for (path, source) in
        files("documents", "md").into_iter().filter(|(path, _)| !path.ends_with("pulserpc.zh.md"))
    {
        assert_same_words(
            &path,
            &document(Format::Markdown, &source),
            &replace(&source, unseen, " "),
            &source,
        );
    }
}

#[test]
#[ignore = "needs CORPUS_DIR"]
fn slack_events_keep_their_words() {
    for (path, source) in files("slack/slack-events", "json") {
        let envelope: Value = serde_json::from_str(&source).unwrap();
        let event = envelope.get("event").unwrap_or(&envelope);
        let message = event.get("message").unwrap_or(event);
        let read = read_slack(message).unwrap();
        invariants::check(&read);
        assert_same_words(
            &path,
            &read,
            &replace(message["text"].as_str().unwrap_or_default(), "<[@!][^>]*>", " "),
            &source,
        );
    }
}
