//! A team's standards, from `reqreview.toml`.

use std::collections::BTreeMap;

use reqreview_document::{Clause, Document};
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Standards {
    pub version: u32,
    /// Told to the reviewer and the grader.
    #[serde(default)]
    pub guidance: String,
    /// Headings whose sections are context only.
    #[serde(default)]
    pub skip_sections: Vec<String>,
    /// Extra rubric criteria: a name, and what the grader must find true.
    #[serde(default)]
    pub criteria: BTreeMap<String, String>,
    /// Terms and acronyms that count as defined, with their meanings.
    #[serde(default)]
    pub glossary: BTreeMap<String, String>,
    /// Rules switched on or off, by name.
    #[serde(default)]
    pub rules: BTreeMap<String, bool>,
    /// Extra words for the rules that work from a list, by rule name.
    #[serde(default)]
    pub terms: BTreeMap<String, Vec<String>>,
    #[serde(default)]
    pub budget: Budget,
}

impl Standards {
    /// Whether the clause stands under a heading in `skip_sections`.
    pub fn skips(&self, document: &Document, clause: &Clause) -> bool {
        !self.skip_sections.is_empty()
            && document.headings(clause).filter(|heading| is_title(heading)).any(|heading| {
                let title = bare_title(&heading.text);
                self.skip_sections.iter().any(|skipped| bare_title(skipped) == title)
            })
    }
}

/// A stray underline makes a heading of a whole paragraph, too long to read again for each clause.
pub(crate) fn is_title(heading: &Clause) -> bool {
    heading.text.len() <= 1024
}

/// Lets `Out of scope` match `4.2 Out of Scope:`.
fn bare_title(heading: &str) -> String {
    let words = heading.trim_start_matches(|c: char| !c.is_alphabetic());
    let title = if words.is_empty() { heading } else { words };
    title.trim_end_matches(|c: char| !c.is_alphanumeric()).to_lowercase()
}

/// The most that one review may spend.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Budget {
    pub revisions: u32,
    pub calls: u32,
    pub tokens: u64,
}

impl Default for Budget {
    fn default() -> Self {
        Self { revisions: 2, calls: 300, tokens: 1_500_000 }
    }
}

impl Default for Standards {
    fn default() -> Self {
        Self {
            version: 1,
            guidance: String::new(),
            skip_sections: Vec::new(),
            criteria: BTreeMap::new(),
            glossary: BTreeMap::new(),
            rules: BTreeMap::new(),
            terms: BTreeMap::new(),
            budget: Budget::default(),
        }
    }
}
