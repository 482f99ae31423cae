//! A team's standards, from `reqreview.toml`.

use std::collections::BTreeMap;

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
