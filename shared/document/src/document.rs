//! The one shape that every input format becomes.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Document {
    /// All of the text that was read, in order. A clause's id is its position.
    pub clauses: Vec<Clause>,
    pub sections: Vec<Section>,
    /// What could not be read, in words for the author, such as `image flow.png`.
    pub unread: Vec<String>,
    /// What follows `reqreview:` in each `<!-- reqreview: … -->` comment.
    pub directives: Vec<String>,
}

impl Document {
    pub fn clause(&self, id: ClauseId) -> Option<&Clause> {
        self.clauses.get(id.index())
    }

    /// The headings above a clause, innermost first.
    pub fn headings(&self, clause: &Clause) -> impl Iterator<Item = &Clause> {
        std::iter::successors(clause.section, |&section| self.sections[section].parent)
            .map(|section| &self.clauses[self.sections[section].heading.index()])
    }

    /// Whether there is anything to review besides headings and code.
    pub fn has_prose(&self) -> bool {
        self.clauses.iter().any(|clause| clause.kind.is_prose())
    }

    /// Each line that the author wrote themselves: no quotes, no code blocks, and without the
    /// mention that an editor puts at the start of a reply.
    pub fn typed_lines(&self) -> Vec<String> {
        let blocks = self.clauses.chunk_by(|one, next| one.block == next.block);
        blocks
            .filter(|block| !block[0].quoted && block[0].kind != ClauseKind::Code)
            .flat_map(|block| {
                let line = block.iter().map(Clause::as_typed).collect::<Vec<_>>().join(" ");
                let mention = block[0]
                    .masked
                    .first()
                    .filter(|range| range.start == 0 && line.starts_with('@'));
                let own = line[mention.map_or(0, |range| range.end)..].trim_start();
                own.split('\n').map(str::to_owned).collect::<Vec<_>>()
            })
            .collect()
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Section {
    pub heading: ClauseId,
    pub level: u8,
    /// Index into [`Document::sections`].
    pub parent: Option<usize>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Clause {
    pub id: ClauseId,
    pub kind: ClauseKind,
    /// Without markup, and on one line unless it is code.
    pub text: String,
    /// Where the clause starts in a text file, from 1.
    pub line: Option<u32>,
    /// Index into [`Document::sections`]. A heading belongs to the section that it opens.
    pub section: Option<usize>,
    /// Shared by the sentences of one paragraph or list item. A hard line break starts a new one,
    /// unless it falls in mid-sentence.
    pub block: u32,
    /// The clause that introduces this one's list, such as "The system shall:".
    pub lead_in: Option<ClauseId>,
    /// Inside a block quote.
    pub quoted: bool,
    /// Byte ranges of `text` that are not the author's prose: inline code, URLs, column names.
    pub masked: Vec<Range<usize>>,
    /// The offset of each space in `text` that stands for a hard break in mid-sentence.
    pub breaks: Vec<usize>,
}

impl Clause {
    fn as_typed(&self) -> String {
        let mut text = self.text.clone();
        self.breaks.iter().for_each(|&space| text.replace_range(space..=space, "\n"));
        text
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ClauseKind {
    Heading,
    Sentence,
    /// A sentence of a list item.
    ListItem,
    /// A whole row, as `Column: value; Column: value`.
    TableRow,
    Code,
}

impl ClauseKind {
    /// Headings and code are context: they are shown to a reviewer but state no requirement.
    pub fn is_prose(self) -> bool {
        !matches!(self, Self::Heading | Self::Code)
    }
}

/// A clause's position, written `c1`, `c2`, …
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct ClauseId(usize);

impl ClauseId {
    pub fn at(index: usize) -> Self {
        Self(index)
    }

    pub fn index(self) -> usize {
        self.0
    }
}

impl fmt::Display for ClauseId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "c{}", self.0 + 1)
    }
}

impl FromStr for ClauseId {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.strip_prefix('c')
            .and_then(|number| number.parse::<usize>().ok()?.checked_sub(1))
            .map(Self)
            .ok_or("a clause id looks like c1")
    }
}

impl TryFrom<String> for ClauseId {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

impl From<ClauseId> for String {
    fn from(id: ClauseId) -> Self {
        id.to_string()
    }
}
