//! Chooses which clauses a call sees.

use std::collections::BTreeSet;
use std::ops::Range;

use aho_corasick::AhoCorasick;
use reqreview_document::{Clause, ClauseId, Document};

use crate::standards::is_title;

/// Every call sees a document up to this size whole.
const SHORT_BYTES: usize = 8 * 1024;
/// The most text in one call: about 75,000 tokens, which leaves a grader room for the findings.
const WINDOW_BYTES: usize = 300 * 1024;
const NEIGHBOURS: usize = 2;
const MAX_DEFINITIONS: usize = 20;
const MAX_TERM_BYTES: usize = 60;

pub(super) struct Excerpts<'a> {
    document: &'a Document,
    is_short: bool,
    /// Runs of clauses that are read as a whole. All but very long documents have one.
    pub windows: Vec<Range<usize>>,
    terms: Option<AhoCorasick>,
    /// The clause that defines each of `terms`.
    definitions: Vec<ClauseId>,
}

impl<'a> Excerpts<'a> {
    pub fn new(document: &'a Document) -> Self {
        let total: usize = document.clauses.iter().map(|clause| clause.text.len()).sum();
        let target = total.div_ceil(total.div_ceil(WINDOW_BYTES).max(1));
        let (mut windows, mut start, mut bytes) = (Vec::new(), 0, 0);
        for (index, clause) in document.clauses.iter().enumerate() {
            bytes += clause.text.len();
            if bytes >= target || index + 1 == document.clauses.len() {
                windows.push(start..index + 1);
                (start, bytes) = (index + 1, 0);
            }
        }
        let is_short = total <= SHORT_BYTES;
        let (terms, definitions): (Vec<&str>, Vec<ClauseId>) = (document.clauses.iter())
            .filter(|_| !is_short)
            .filter_map(|clause| Some((defined_term(document, clause)?, clause.id)))
            .unzip();
        let terms = AhoCorasick::builder().ascii_case_insensitive(true).build(terms).ok();
        Self { document, is_short, windows, terms, definitions }
    }

    pub fn window_of(&self, id: ClauseId) -> usize {
        self.windows.partition_point(|window| window.end <= id.index())
    }

    pub fn window(&self, window: usize) -> impl Iterator<Item = ClauseId> {
        self.windows[window].clone().map(ClauseId::at)
    }

    /// The clauses with what it takes to understand them: neighbours, headings and definitions.
    pub fn around(&self, focus: impl IntoIterator<Item = ClauseId>) -> BTreeSet<ClauseId> {
        if self.is_short {
            return self.document.clauses.iter().map(|clause| clause.id).collect();
        }
        let (mut shown, mut definitions) = (BTreeSet::new(), BTreeSet::new());
        for clause in focus.into_iter().filter_map(|id| self.document.clause(id)) {
            let index = clause.id.index();
            let end = self.document.clauses.len().min(index + NEIGHBOURS + 1);
            shown.extend((index.saturating_sub(NEIGHBOURS)..end).map(ClauseId::at));
            shown.extend(self.document.headings(clause).map(|heading| heading.id));
            shown.extend(clause.lead_in);
            let mentions = self.terms.iter().flat_map(|terms| terms.find_iter(&clause.text));
            definitions.extend(mentions.map(|mention| self.definitions[mention.pattern()]));
        }
        shown.extend(definitions.into_iter().take(MAX_DEFINITIONS));
        shown
    }
}

/// The term in "X means …", in "Long Name (LN)", or at the start of a glossary's entry.
fn defined_term<'a>(document: &Document, clause: &'a Clause) -> Option<&'a str> {
    let text = clause.text.as_str();
    let in_glossary = || {
        document.headings(clause).next().filter(|heading| is_title(heading)).is_some_and(
            |heading| {
                let title = heading.text.to_lowercase();
                ["glossar", "definition", "terminology", "terms"]
                    .iter()
                    .any(|word| title.contains(word))
            },
        )
    };
    let before = |marks: &[&str]| marks.iter().find_map(|mark| Some(text.split_once(mark)?.0));
    let term = before(&[" means ", " refers to ", " is defined as ", " stands for "])
        .or_else(|| {
            let entry =
                in_glossary().then(|| before(&["; ", ": ", " – ", " — ", " - ", " is "]))??;
            // A table row starts with its first column's name.
            entry.rsplit(": ").next()
        })
        .or_else(|| {
            let inside = text.split_once('(')?.1.split_once(')')?.0;
            inside.chars().all(|c| c.is_ascii_uppercase()).then_some(inside)
        })?;
    let term = ["A ", "An ", "The "].iter().find_map(|a| term.strip_prefix(a)).unwrap_or(term);
    let term = term.trim_matches(|c: char| !c.is_alphanumeric());
    (clause.kind.is_prose() && (2..=MAX_TERM_BYTES).contains(&term.len())).then_some(term)
}
