//! Reading our posts as a person would, apart from the code that wrote them.

use std::collections::BTreeSet;

use regex::Regex;

pub const VERIFIED: &str = "(automated): verified";
pub const CHECKED_AGAIN: &str = "checked again, unchanged";

#[track_caller]
pub fn assert_says(text: &str, phrases: &[&str]) {
    for phrase in phrases {
        assert!(text.contains(phrase), "{phrase:?} is not in:\n{text}");
    }
}

/// Which of the model's answers the text draws on.
pub fn wordings(text: &str) -> BTreeSet<String> {
    let wording = Regex::new(r"Wording v\d+\.").unwrap();
    let wordings: BTreeSet<_> =
        wording.find_iter(text).map(|found| found.as_str().to_owned()).collect();
    assert!(!wordings.is_empty(), "no model wrote any of:\n{text}");
    wordings
}

/// Fails unless the posts are the parts of one review, in order, with each finding once.
#[track_caller]
pub fn assert_one_split_review(texts: &[String], findings: usize) {
    let parts = texts.len();
    assert!(parts > 1, "not split: {texts:#?}");
    assert_says(&texts[0], &[VERIFIED, &format!("{findings} findings")]);
    for (text, part) in texts.iter().zip(1..).skip(1) {
        assert_says(text, &[&format!("part {part} of {parts}")]);
    }
    let whole = texts.concat();
    for number in 1..=findings {
        let quotes = whole.matches(&format!("Refunds of type T{number} shall")).count();
        assert_eq!(quotes, 1, "finding {number}");
    }
}

/// The id of the open finding whose title ends so.
pub fn open_id(review: &str, title: &str) -> Option<String> {
    let (_, after) = review.split_once(&format!("{title} · "))?;
    Some(id_in(after))
}

pub fn dismissed_id(review: &str, title: &str) -> Option<String> {
    review.lines().find(|line| line.contains(&format!("{title}, by "))).map(id_in)
}

fn id_in(text: &str) -> String {
    text.chars().skip_while(|c| !c.is_alphanumeric()).take_while(char::is_ascii_hexdigit).collect()
}
