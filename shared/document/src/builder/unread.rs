//! The list of what could not be read, kept short enough to post.

use super::inline::Inline;
use crate::limits::MAX_UNREAD_LISTED;

const MAX_ENTRY_CHARS: usize = 100;

#[derive(Default)]
pub struct Unread {
    listed: Vec<String>,
    unlisted: usize,
}

impl Unread {
    pub fn add(&mut self, kind: &str, name: &str) {
        let mut entry = Inline::default();
        entry.push(&format!("{kind} {}", short_name(name)), None, false);
        let entry: String = entry.text.chars().take(MAX_ENTRY_CHARS).collect();
        if self.listed.contains(&entry) {
            return;
        }
        if self.listed.len() < MAX_UNREAD_LISTED {
            self.listed.push(entry);
        } else {
            self.unlisted += 1;
        }
    }

    pub fn into_list(mut self) -> Vec<String> {
        if self.unlisted > 0 {
            self.listed.push(format!("{} more", self.unlisted));
        }
        self.listed
    }
}

/// A URL loses its query, which can hold an access token, and an inline image has no name.
fn short_name(name: &str) -> &str {
    match name.split_once("://") {
        _ if name.starts_with("data:") => "",
        Some((_, address)) => address.split(['?', '#']).next().unwrap_or(address),
        None => name,
    }
}
