//! Reads a labelled file, one JSON object a line, into the documents to review.

use std::collections::{BTreeMap, HashMap};

use reqreview_document::{Clause, Document, Format};
use serde::Deserialize;

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum SetError {
    #[error("line {line}: {problem}")]
    Line { line: usize, problem: String },
    #[error("there is no item in it: write one JSON object a line")]
    Empty,
}

/// What a file asks, which decides when an item counts as flagged.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Task {
    Words,
    Pronouns,
    Stories,
    Pairs,
    Texts,
}

impl Task {
    pub fn name(self) -> &'static str {
        match self {
            Self::Words => "words",
            Self::Pronouns => "pronouns",
            Self::Stories => "stories",
            Self::Pairs => "pairs",
            Self::Texts => "texts",
        }
    }

    /// When an item counts as flagged.
    pub fn criterion(self) -> &'static str {
        match self {
            Self::Words => "a finding's span holds its focus",
            Self::Pronouns => "an ambiguous_pronoun finding's span is its focus",
            Self::Stories => "a story_ or duplicate finding cites it",
            Self::Pairs => "a contradiction or near_duplicate finding cites both items",
            Self::Texts => "it has any finding",
        }
    }
}

#[derive(Deserialize)]
#[serde(expecting = "an object with `id`, `text` and `defects`")]
pub(super) struct Item {
    #[serde(skip)]
    line: usize,
    pub id: String,
    #[serde(default)]
    group: Option<String>,
    pub text: String,
    pub focus: Option<String>,
    defects: Option<Vec<Defect>>,
    conflicts_with: Option<Vec<String>>,
}

#[derive(Deserialize)]
#[serde(expecting = "a defect such as {\"kind\": \"vague_term\"}")]
struct Defect {
    kind: String,
}

impl Item {
    /// The kinds of defect that it is labelled with.
    pub fn labels(&self) -> impl Iterator<Item = &str> {
        self.defects.iter().flatten().map(|defect| defect.kind.as_str())
    }

    fn error(&self, problem: impl ToString) -> SetError {
        SetError::Line { line: self.line, problem: problem.to_string() }
    }
}

/// One document to review.
pub struct Case {
    pub name: String,
    pub document: Document,
    /// Its items, as positions in the set. Several are a paragraph each.
    pub(super) items: Vec<usize>,
}

/// Without the rule, an item with no full stop could run on into the next.
const BETWEEN_ITEMS: &str = "\n\n***\n\n";

impl Case {
    /// The position in the set of the item that holds a clause, when there are several.
    pub(super) fn item_of(&self, clause: &Clause) -> Option<usize> {
        // Code starts on the blank line after its fence.
        self.items.get((clause.line? as usize - 1) / BETWEEN_ITEMS.matches('\n').count()).copied()
    }
}

pub struct Set {
    pub task: Task,
    pub cases: Vec<Case>,
    pub(super) items: Vec<Item>,
    /// Pairs of positions, the lower first.
    pub(super) conflicts: Vec<(usize, usize)>,
}

impl Set {
    pub fn parse(text: &str) -> Result<Self, SetError> {
        let text = text.replace("\r\n", "\n");
        let lines = text.split(['\n', '\r']).zip(1..).filter(|(line, _)| !line.trim().is_empty());
        let items = lines.map(|(text, line)| item(text, line)).collect::<Result<Vec<_>, _>>()?;
        let task = task(&items)?;
        let conflicts = conflicts(&items)?;
        let cases = cases(&items, task)?;
        Ok(Self { task, cases, items, conflicts })
    }

    pub fn item_count(&self) -> usize {
        self.items.len()
    }
}

fn item(text: &str, line: usize) -> Result<Item, SetError> {
    let error = |problem: &str| SetError::Line { line, problem: problem.to_owned() };
    if !text.trim_start().starts_with('{') {
        return Err(error("this is no JSON object: write one a line, with no list around them"));
    }
    let item: Item = serde_json::from_str(text).map_err(|cause| {
        let message = cause.to_string();
        let problem = message.rsplit_once(" at line ").map_or(&*message, |(problem, _)| problem);
        if cause.is_eof() {
            error("the object does not end on this line: write one JSON object a line")
        } else {
            error(&format!("{problem} (column {})", cause.column()))
        }
    })?;
    if item.text.trim().is_empty() {
        Err(error("`text` is empty"))
    } else if item.defects.is_some() == item.conflicts_with.is_some() {
        Err(error("give either `defects` or `conflicts_with`; an empty list means clean"))
    } else if item
        .focus
        .as_ref()
        .is_some_and(|focus| focus.is_empty() || !item.text.contains(focus))
    {
        Err(error("`focus` does not occur in `text`"))
    } else {
        Ok(Item { line, ..item })
    }
}

fn task(items: &[Item]) -> Result<Task, SetError> {
    let first = items.first().ok_or(SetError::Empty)?;
    let shape = |item: &Item| (item.conflicts_with.is_some(), item.focus.is_some());
    if let Some(odd) = items.iter().find(|item| shape(item) != shape(first)) {
        let line = first.line;
        return Err(odd.error(format!(
            "`focus` and `conflicts_with` go on every line or on none, and line {line} differs"
        )));
    }
    let most =
        |holds: fn(&Item) -> bool| items.iter().filter(|it| holds(it)).count() * 2 > items.len();
    Ok(match shape(first) {
        (true, _) => Task::Pairs,
        (_, true) if most(focuses_on_pronoun) => Task::Pronouns,
        (_, true) => Task::Words,
        _ if most(|item| item.text.trim_start().to_lowercase().starts_with("as ")) => Task::Stories,
        _ => Task::Texts,
    })
}

fn focuses_on_pronoun(item: &Item) -> bool {
    const PRONOUNS: &str =
        "it its itself they them their themselves he him his she her we us our this these";
    let focus = item.focus.as_deref().unwrap_or_default();
    PRONOUNS.split(' ').any(|pronoun| pronoun.eq_ignore_ascii_case(focus))
}

fn conflicts(items: &[Item]) -> Result<Vec<(usize, usize)>, SetError> {
    let mut positions = HashMap::new();
    for (position, item) in items.iter().enumerate() {
        if let Some(earlier) = positions.insert(item.id.as_str(), position) {
            return Err(item.error(format!("line {} has the same `id`", items[earlier].line)));
        }
    }
    let mut pairs = Vec::new();
    for (position, item) in items.iter().enumerate() {
        for id in item.conflicts_with.iter().flatten() {
            let Some(&other) = positions.get(id.as_str()).filter(|&&other| other != position)
            else {
                return Err(
                    item.error(format!("`conflicts_with` names {id:?}, which is no other item"))
                );
            };
            pairs.push((position.min(other), position.max(other)));
        }
    }
    Ok(pairs)
}

fn cases(items: &[Item], task: Task) -> Result<Vec<Case>, SetError> {
    let mut groups: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
    for (position, item) in items.iter().enumerate() {
        let name = match task {
            Task::Pairs => "all items",
            Task::Stories => item.group.as_deref().unwrap_or("all items"),
            _ => &item.id,
        };
        groups.entry(name).or_default().push(position);
    }
    let case = |(name, members): (&str, Vec<usize>)| {
        let first = &items[members[0]];
        let paragraphs =
            members.iter().map(|&member| items[member].text.replace(['\r', '\n'], " "));
        let (text, format) = match task {
            Task::Texts => (first.text.clone(), Format::Markdown),
            _ => (paragraphs.collect::<Vec<_>>().join(BETWEEN_ITEMS), Format::Text),
        };
        let document = reqreview_document::read(text.as_bytes(), format)
            .map_err(|cause| first.error(cause))?;
        let case = Case { name: name.to_owned(), document, items: members };
        // A heading or an open code fence would hide the items after it from the review.
        let mut markup = case.document.clauses.iter().filter(|clause| !clause.kind.is_prose());
        match markup.find_map(|clause| case.item_of(clause)).filter(|_| case.items.len() > 1) {
            Some(item) => {
                Err(items[item].error("`text` reads as a heading or code: write a sentence"))
            }
            None => Ok(case),
        }
    };
    groups.into_iter().map(case).collect()
}
