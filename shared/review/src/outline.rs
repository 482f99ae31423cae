//! What each clause stands under. The same words mean something else under another heading.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use reqreview_document::{ClauseId, ClauseKind};
use serde::{Deserialize, Serialize};

use crate::record::fingerprint;
use crate::{ReadClause, rules};

/// A document's structure, without its text.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Outline {
    /// For each clause, in order: see [`ReadClause::under`].
    parents: Vec<Option<ClauseId>>,
    /// A fingerprint of each heading and lead-in.
    names: BTreeMap<ClauseId, String>,
    /// Those whose words decide what binds: lead-ins, and headings such as "Out of scope".
    #[serde(default)]
    decisive: BTreeSet<ClauseId>,
    /// The name of a heading that stands above all of the text, and so sets no part of it apart.
    title: Option<String>,
}

impl Outline {
    pub(crate) fn of(clauses: &[ReadClause]) -> Self {
        let is_heading = |clause: &ReadClause| clause.kind == ClauseKind::Heading;
        let headings = || clauses.iter().filter(|clause| is_heading(clause));
        let mut uses: HashMap<&str, usize> = HashMap::new();
        for heading in headings() {
            *uses.entry(unnumbered(&heading.text)).or_default() += 1;
        }
        // Moving a section renumbers the others. But only the number tells "1.5 GB" from "2.5 GB".
        let name = |clause: &ReadClause| match unnumbered(&clause.text) {
            words if is_heading(clause) && uses[words] == 1 => fingerprint(words),
            _ => fingerprint(&clause.text),
        };
        let mut names = BTreeMap::new();
        let parents = clauses.iter().filter_map(|clause| clauses.get(clause.under?.index()));
        for parent in parents.chain(headings()) {
            names.entry(parent.id).or_insert_with(|| name(parent));
        }
        let title = clauses.split_first().filter(|(first, rest)| {
            is_heading(first) && rest.iter().all(|clause| clause.under.is_some())
        });
        let parents = clauses.iter().map(|clause| clause.under).collect();
        let decides = |clause: &ReadClause| !is_heading(clause) || rules::sets_aside(&clause.text);
        let decisive = names.keys().copied().filter(|id| decides(&clauses[id.index()])).collect();
        Self { parents, names, decisive, title: title.map(|(first, _)| name(first)) }
    }

    /// For each clause, a number that equals one of `other`'s when both stand under the same chain
    /// of headings and lead-ins. The two documents' titles are left out.
    pub(crate) fn scopes(&self, other: &Self) -> Vec<u64> {
        self.chains(other, |_, _| true)
    }

    /// The same, but the ordinary headings that only one of the two has count as equal.
    pub(crate) fn scopes_across_rewording(&self, other: &Self) -> Vec<u64> {
        let shared: HashSet<&String> = other.names.values().collect();
        self.chains(other, |id, name| self.decisive.contains(&id) || shared.contains(name))
    }

    fn chains(&self, other: &Self, keeps_name: impl Fn(ClauseId, &String) -> bool) -> Vec<u64> {
        let is_title =
            |name: Option<&String>| [&self.title, &other.title].map(Option::as_ref).contains(&name);
        let mut scopes: Vec<u64> = Vec::with_capacity(self.parents.len());
        for parent in &self.parents {
            let above = parent.and_then(|id| scopes.get(id.index()).copied()).unwrap_or_default();
            let name = parent.and_then(|id| self.names.get(&id));
            scopes.push(if name.is_none() || is_title(name) {
                above
            } else {
                let mut hasher = DefaultHasher::new();
                let kept = parent.zip(name).filter(|&(id, name)| keeps_name(id, name));
                (above, kept.map(|(_, name)| name)).hash(&mut hasher);
                hasher.finish()
            });
        }
        scopes
    }
}

/// `Limits` for `4.2 Limits`.
fn unnumbered(heading: &str) -> &str {
    let is_number = |word: &str| word.chars().all(|c| c.is_ascii_digit() || ".)".contains(c));
    heading.split_once(' ').filter(|(word, _)| is_number(word)).map_or(heading, |(_, rest)| rest)
}
