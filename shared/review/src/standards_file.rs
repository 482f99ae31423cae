//! Reads `reqreview.toml`. Every error names its line.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;
use toml::Spanned;

use crate::verify::is_built_in_criterion;
use crate::{Standards, rules};

const VERSION: u32 = 1;
const MAX_BYTES: usize = 64 * 1024;
const MAX_REVISIONS: u32 = 2;
/// Each is a property of the grader's schema, and providers limit those.
const MAX_CRITERIA: usize = 20;

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {message}")]
pub struct StandardsError {
    pub line: usize,
    pub message: String,
}

/// The places in the file of the values that serde alone cannot check.
#[derive(Deserialize)]
struct Places {
    version: Option<Spanned<u32>>,
    #[serde(default)]
    criteria: Keys,
    #[serde(default)]
    rules: Keys,
    #[serde(default)]
    terms: Keys,
    #[serde(default)]
    budget: Keys,
}

type Keys = BTreeMap<Spanned<String>, IgnoredAny>;
type KeyCheck = fn(&Standards, &str) -> Option<String>;

impl Standards {
    pub fn parse(text: &str) -> Result<Self, StandardsError> {
        let error_at = |offset: usize, message: String| StandardsError {
            line: text.bytes().take(offset).filter(|&byte| byte == b'\n').count() + 1,
            message,
        };
        let from_toml = |error: toml::de::Error| {
            error_at(error.span().map_or(0, |span| span.start), error.message().to_owned())
        };
        if text.len() > MAX_BYTES {
            return Err(error_at(MAX_BYTES, format!("the file is over {MAX_BYTES} bytes")));
        }
        let places: Places = toml::from_str(text).map_err(from_toml)?;
        match &places.version {
            None => return Err(error_at(0, format!("start the file with `version = {VERSION}`"))),
            Some(version) if *version.get_ref() != VERSION => {
                let message =
                    format!("this release reads version {VERSION} only; upgrade reqreview");
                return Err(error_at(version.span().start, message));
            }
            Some(_) => {}
        }
        let standards: Self = toml::from_str(text).map_err(from_toml)?;
        let checks: [(&Keys, KeyCheck); 4] = [
            (&places.criteria, Self::criterion_fault),
            (&places.rules, |_, name| rule_fault(name, false)),
            (&places.terms, |_, name| rule_fault(name, true)),
            (&places.budget, Self::budget_fault),
        ];
        for (keys, fault) in checks {
            for key in keys.keys() {
                if let Some(message) = fault(&standards, key.get_ref()) {
                    return Err(error_at(key.span().start, message));
                }
            }
        }
        Ok(standards)
    }

    fn criterion_fault(&self, name: &str) -> Option<String> {
        let is_plain = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '-';
        if is_built_in_criterion(name) {
            Some(format!("`{name}` is a built-in criterion; choose another name"))
        } else if !(1..=64).contains(&name.len()) || !name.chars().all(is_plain) {
            Some("a criterion's name has 1 to 64 letters, digits, `_` or `-`".to_owned())
        } else {
            (self.criteria.len() > MAX_CRITERIA).then(|| format!("at most {MAX_CRITERIA} criteria"))
        }
    }

    fn budget_fault(&self, name: &str) -> Option<String> {
        (name == "revisions" && self.budget.revisions > MAX_REVISIONS)
            .then(|| format!("`revisions` is 0 to {MAX_REVISIONS}"))
    }
}

fn rule_fault(name: &str, needs_terms: bool) -> Option<String> {
    let allowed = rules::ALL.iter().filter(|rule| rule.takes_terms || !needs_terms);
    let names: Vec<&str> = allowed.map(|rule| rule.name).collect();
    (!names.contains(&name))
        .then(|| format!("unknown key `{name}`, expected one of {}", names.join(", ")))
}
