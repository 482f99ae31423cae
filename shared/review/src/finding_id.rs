//! Finding ids: derived from content, never from position.

use std::collections::{HashMap, HashSet};

use reqreview_document::Document;

use crate::digest::digest;
use crate::{Finding, kind};

const DIGITS: usize = 5;
/// Past this many clashes for one finding the short ids are crowded, and it gets a longer one.
const SHORT_ATTEMPTS: usize = 4;

/// Gives an id to each finding that lacks one, avoiding those in use and those `retired`.
pub(crate) fn assign<'a>(
    findings: &mut [Finding],
    document: &Document,
    retired: impl IntoIterator<Item = &'a str>,
) {
    let mut taken: HashSet<String> = retired.into_iter().map(str::to_owned).collect();
    taken.extend(findings.iter().map(|finding| finding.id.clone()));
    // Identical sentences share a seed. Counting from where the last one stopped keeps this linear.
    let mut next_attempts: HashMap<String, usize> = HashMap::new();
    for finding in findings.iter_mut().filter(|finding| finding.id.is_empty()) {
        let seed = seed(finding, document);
        let attempt = next_attempts.entry(seed.clone()).or_default();
        for clashes in 0.. {
            let digits = if clashes < SHORT_ATTEMPTS { DIGITS } else { DIGITS + 3 };
            finding.id = digest([seed.as_str(), &attempt.to_string()], digits);
            *attempt += 1;
            if taken.insert(finding.id.clone()) {
                break;
            }
        }
    }
}

fn seed(finding: &Finding, document: &Document) -> String {
    if finding.kind == kind::GAP {
        return digest([kind::GAP, &finding.topic_key()], 32);
    }
    let cited = finding.clauses.iter().filter_map(|&id| document.clause(id));
    let mut texts: Vec<&str> = cited.map(|clause| clause.text.as_str()).collect();
    texts.sort_unstable();
    texts.dedup();
    let span = finding.span.as_deref().unwrap_or_default();
    digest([finding.kind.as_str(), span].into_iter().chain(texts), 32)
}
