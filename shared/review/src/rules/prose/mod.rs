//! A document as the rules read it: tokenised once, with each sentence's force and language known.

mod definitions;
mod force;
mod grammar;
mod language;
pub mod lexicon;
mod sentences;
mod statement;
mod terms;
mod tokens;
mod topic;

use foldhash::HashMap;
use reqreview_document::{Clause, ClauseId, ClauseKind, Document};

pub use force::{Force, binds};
pub use statement::{Phrase, Statement, Word};
pub use tokens::{Token, Vocabulary};
pub use topic::{Topic, topic};

use super::Rule;
use crate::Standards;
use lexicon::{DEFINED, MASKED, QUOTED};
use terms::Terms;

pub struct Prose<'a> {
    pub document: &'a Document,
    standards: &'a Standards,
    /// The English prose outside skipped sections, in order.
    pub statements: Vec<Statement<'a>>,
    pub vocabulary: Vocabulary<'a>,
    /// Clauses that were left out because they are not English.
    pub foreign: Vec<&'a Clause>,
}

/// Each clause's text in lower case, for a [`Prose`] to borrow. Code is left empty.
pub fn lower_case(document: &Document) -> Vec<String> {
    let lower = |clause: &Clause| match clause.kind {
        ClauseKind::Code => String::new(),
        _ => clause.text.to_ascii_lowercase(),
    };
    document.clauses.iter().map(lower).collect()
}

impl<'a> Prose<'a> {
    pub fn new(document: &'a Document, lower: &'a [String], standards: &'a Standards) -> Self {
        let mut vocabulary = Vocabulary::default();
        let mut tokens: Vec<_> = (document.clauses.iter().zip(lower))
            .map(|(clause, lower)| vocabulary.tokenise(&clause.text, lower, &clause.masked))
            .collect();
        let english = language::are_english(&tokens);
        let topics = section_topics(document, &tokens);
        let first_requirements = first_requirements(document, &topics);
        let (mut lead_ins, mut columns) = (HashMap::default(), HashMap::default());
        for lead_in in document.clauses.iter().filter_map(|clause| clause.lead_in) {
            let topic = || force::lead_in_topic(&tokens[lead_in.index()]);
            lead_ins.entry(lead_in).or_insert_with(topic);
        }

        let (mut statements, mut foreign) = (Vec::new(), Vec::new());
        let mut defined: Vec<String> = standards.glossary.keys().cloned().collect();
        for ((clause, tokens), english) in document.clauses.iter().zip(&mut tokens).zip(english) {
            let tokens = std::mem::take(tokens);
            let section = clause.section.and_then(|section| topics[section]);
            defined.extend(definitions::defined_term(&tokens, section));
            defined.extend(definitions::spelled_out(&tokens));
            if !clause.kind.is_prose() || standards.skips(document, clause) {
                continue;
            }
            if !english {
                foreign.push(clause);
                continue;
            }
            let lead_in = clause.lead_in.and_then(|lead_in| lead_ins[&lead_in]);
            for sentence in sentences::sentences(clause, &tokens) {
                let column = sentence.column.and_then(|name| {
                    let topic = || topic::topic(&vocabulary.tokenise(name, name, &[]));
                    *columns.entry(name).or_insert_with(topic)
                });
                let topic = match section {
                    Some(Topic::Excluded) => section,
                    _ => topic::topic(sentence.label).or(column).or(lead_in).or(section),
                };
                let set_apart =
                    clause.quoted || first_requirements.is_some_and(|first| clause.id < first);
                let force = force::force(sentence.tokens, topic, set_apart);
                statements.push(Statement { clause, tokens: sentence.tokens.to_vec(), force });
            }
        }
        mark_defined(&mut statements, &defined, &vocabulary);
        Self { document, standards, statements, vocabulary, foreign }
    }

    pub fn requirements(&'a self) -> impl Iterator<Item = &'a Statement<'a>> {
        self.statements.iter().filter(|statement| statement.is_requirement())
    }

    /// The first statement of the next clause, if that is in the same section.
    pub fn following(&'a self, statement: &Statement) -> Option<&'a Statement<'a>> {
        let clause = statement.clause;
        let index = self.statements.partition_point(|other| other.clause.id <= clause.id);
        self.statements.get(index).filter(|next| next.clause.section == clause.section)
    }

    /// The last statement of the clause before, if that is in the same section.
    pub fn preceding(&'a self, statement: &Statement) -> Option<&'a Statement<'a>> {
        let clause = statement.clause;
        let index = self.statements.partition_point(|other| other.clause.id < clause.id);
        self.statements[..index].last().filter(|last| last.clause.section == clause.section)
    }

    /// The terms that the team has added to a rule.
    pub fn team_terms(&self, rule: &Rule) -> impl Iterator<Item = &'a str> + use<'a> {
        self.standards.terms.get(rule.name).into_iter().flatten().map(String::as_str)
    }

    /// Where requirements use one of the comma-separated `terms`, or one of the team's for `rule`.
    pub fn listed(&'a self, rule: &Rule, terms: &'a str) -> Vec<Phrase<'a>> {
        self.find(terms.split(',').chain(self.team_terms(rule)), self.requirements())
    }

    /// The same, but for the words of a name such as "Faster Payments".
    pub fn listed_outside_names(&'a self, rule: &Rule, terms: &'a str) -> Vec<Phrase<'a>> {
        self.listed(rule, terms).into_iter().filter(|term| !term.is_name()).collect()
    }

    /// Where `statements` use one of `terms` in the author's own voice, with no definition.
    pub fn find<'t>(
        &self,
        terms: impl Iterator<Item = &'t str>,
        statements: impl Iterator<Item = &'a Statement<'a>>,
    ) -> Vec<Phrase<'a>> {
        let terms = Terms::new(terms, &self.vocabulary);
        let mut found = Vec::new();
        for statement in statements.take_while(|_| !terms.is_empty()) {
            let mut index = 0;
            while index < statement.tokens.len() {
                let length = terms.longest(&statement.tokens[index..]);
                let first = Word { statement, index };
                if let Some(length) = length.filter(|_| !first.has(MASKED | QUOTED | DEFINED)) {
                    found.push(first.through(first.step(length as isize - 1)));
                }
                index += length.unwrap_or(1);
            }
        }
        found
    }
}

/// A section without a topic of its own has its parent's, unless the parent is the document's title.
fn section_topics(document: &Document, tokens: &[Vec<Token>]) -> Vec<Option<Topic>> {
    let has_title = document.sections.iter().skip(1).all(|section| section.parent.is_some());
    // The only heading names the document's subject, even when that is "Overview" or "Notes".
    if let [only] = &document.sections[..]
        && only.heading.index() == 0
    {
        return vec![topic::topic(&tokens[0]).filter(|&topic| topic != Topic::Background)];
    }
    let mut topics: Vec<Option<Topic>> = Vec::with_capacity(document.sections.len());
    for section in &document.sections {
        let parent = section.parent.filter(|&parent| !(has_title && parent == 0));
        let inherited = parent.and_then(|parent| topics[parent]);
        topics.push(topic::section_topic(&tokens[section.heading.index()], inherited));
    }
    topics
}

/// The first heading that announces requirements.
fn first_requirements(document: &Document, topics: &[Option<Topic>]) -> Option<ClauseId> {
    let mut sections = document.sections.iter().zip(topics);
    sections.find(|(_, topic)| **topic == Some(Topic::Requirements)).map(|(first, _)| first.heading)
}

fn mark_defined(statements: &mut [Statement], terms: &[String], vocabulary: &Vocabulary) {
    let plurals: Vec<_> = terms.iter().map(|term| format!("{term}s")).collect();
    let terms = Terms::new(terms.iter().chain(&plurals).map(String::as_str), vocabulary);
    for Statement { tokens, .. } in statements {
        for index in 0..tokens.len() {
            let length = terms.longest(&tokens[index..]).unwrap_or(0);
            tokens[index..index + length].iter_mut().for_each(|token| token.class |= DEFINED);
        }
    }
}
