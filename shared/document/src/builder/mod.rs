//! Makes a [`Document`] from what a reader finds, and enforces the limits.
//!
//! The first failure sticks and turns every later call into a no-op, so readers need not check.

mod breaks;
mod clauses;
mod inline;
mod sections;
mod sentences;
mod table;
mod titles;
mod unread;
mod words;
mod wraps;

use std::collections::HashMap;

use inline::{Inline, Joint, is_invisible};
use sections::Mark;
pub use table::{Cell, CellStyle};
pub use titles::{TYPED_LEVEL, is_plainly_a_title, is_title_shaped};
use unread::Unread;
pub use words::{after_bullet, after_task_box, ends_sentence, is_lettered, needs_more};

use crate::limits::{MAX_DEPTH, MAX_TEXT_BYTES};
use crate::{ClauseId, ClauseKind, Document, ReadError};

#[derive(Default)]
pub struct Builder {
    /// The source line of the text that comes next.
    pub line: Option<u32>,
    document: Document,
    unread: Unread,
    failure: Option<ReadError>,
    inline: Inline,
    block: u32,
    /// The level of the list item being read.
    item: Option<usize>,
    /// What introduces the open list at each level.
    lead_ins: Vec<Option<ClauseId>>,
    is_quoted: bool,
    /// Inside a heading or a cell, where blocks run together.
    is_flat: bool,
    is_literal: bool,
    is_bold: bool,
    /// Each with the position of the clause that it precedes.
    marks: Vec<(usize, Mark)>,
    /// The position of the first clause to cite each footnote.
    citations: HashMap<String, usize>,
    depth: usize,
    text_bytes: usize,
    table_bytes: usize,
}

impl Builder {
    pub fn finish(mut self) -> Result<Document, ReadError> {
        self.end_block();
        sections::divide(&mut self.document, &self.marks);
        self.document.unread = self.unread.into_list();
        self.failure.map_or(Ok(self.document), Err)
    }

    pub fn fail(&mut self, error: ReadError) {
        self.failure.get_or_insert(error);
    }

    /// Prose, in which a newline is white space.
    pub fn text(&mut self, text: &str) {
        for (index, part) in text.split('\n').enumerate() {
            if index > 0 {
                self.inline.join(Joint::Space);
                self.line = self.line.map(|line| line + 1);
            }
            if self.failure.is_none() {
                let before = self.inline.text.len();
                self.inline.push(part, self.line, self.is_literal);
                if self.is_bold {
                    self.inline.embolden(before);
                }
                self.count(self.inline.text.len() - before);
            }
        }
    }

    /// Text that is not the author's prose, such as inline code.
    pub fn literal(&mut self, text: &str) {
        let outer = std::mem::replace(&mut self.is_literal, true);
        self.text(text);
        self.is_literal = outer;
    }

    /// Text that may be in bold type, which makes a heading of a short line.
    pub fn weighted(&mut self, is_bold: bool, read: impl FnOnce(&mut Self)) {
        let outer = self.is_bold;
        self.is_bold |= is_bold;
        read(self);
        self.is_bold = outer;
    }

    /// Something shown as a unit, such as a status or a date, which must not fuse with its neighbours.
    pub fn chip(&mut self, read: impl FnOnce(&mut Self)) {
        self.inline.join(Joint::Gap);
        self.nested(read);
        self.inline.join(Joint::Gap);
    }

    pub fn mention(&mut self, name: Option<&str>) {
        let name = name.map(|name| name.trim_start_matches('@')).filter(|name| !name.is_empty());
        self.chip(|builder| builder.literal(&format!("@{}", name.unwrap_or("user"))));
    }

    /// Keeps 10³ from reading as 103.
    pub fn superscript(&mut self, text: &str) {
        if text.starts_with(|character: char| character.is_ascii_digit() || character == '-') {
            self.text("^");
        }
        self.text(text);
    }

    /// Stands for something that is dropped, such as struck-out text.
    pub fn omit(&mut self) {
        self.inline.omit();
    }

    /// The end of a source line that may have been wrapped to fit.
    pub fn wrap(&mut self) {
        self.inline.join(Joint::Wrap);
    }

    /// Something that a person would see but that has no text here. `name` may be empty or a URL.
    pub fn unread(&mut self, kind: &str, name: &str) {
        self.unread.add(kind, name);
        self.inline.join(Joint::Gap);
        self.omit();
    }

    pub fn comment(&mut self, comment: &str) {
        if let Some((tool, directive)) = comment.split_once(':')
            && tool.trim().eq_ignore_ascii_case("reqreview")
        {
            self.count(directive.len());
            self.document.directives.push(directive.trim().to_owned());
        }
    }

    pub fn nested(&mut self, read: impl FnOnce(&mut Self)) {
        if self.depth > MAX_DEPTH {
            self.fail(ReadError::TooDeep);
        }
        if self.failure.is_none() {
            self.depth += 1;
            read(self);
            self.depth -= 1;
        }
    }

    pub fn block(&mut self, read: impl FnOnce(&mut Self)) {
        self.end_block();
        self.nested(read);
        self.end_block();
    }

    pub fn quote(&mut self, read: impl FnOnce(&mut Self)) {
        self.end_block();
        let outer = std::mem::replace(&mut self.is_quoted, true);
        self.block(read);
        self.is_quoted = outer;
    }

    /// A list item. Formats that nest items pass 0; those that number their levels pass the level.
    pub fn item(&mut self, indent: usize, read: impl FnOnce(&mut Self)) {
        self.end_block();
        if self.is_flat {
            return self.block(read);
        }
        let level = self.open_item(indent);
        let outer = self.item.replace(level);
        self.block(read);
        self.item = outer;
    }

    /// Finds what introduces the next item, and returns its level.
    fn open_item(&mut self, indent: usize) -> usize {
        let level = (self.item.map_or(0, |outer| outer + 1) + indent.min(MAX_DEPTH)).min(MAX_DEPTH);
        let lead_in = self.document.clauses.last().filter(|last| match last.kind {
            ClauseKind::Sentence => last.text.ends_with([':', '：']),
            kind => kind == ClauseKind::ListItem && level > 0,
        });
        self.lead_ins.resize(level + 1, lead_in.map(|clause| clause.id));
        level
    }

    /// A panel or a collapsed block, whose title heads nothing after it.
    pub fn panel(&mut self, read: impl FnOnce(&mut Self)) {
        self.enclose(Mark::Panel, read);
    }

    /// A horizontal line, which no sentence crosses.
    pub fn rule(&mut self) {
        self.panel(|_| {});
    }

    /// The mark of the footnote with this key.
    pub fn cite(&mut self, key: String) {
        self.citations.entry(key).or_insert(self.document.clauses.len());
    }

    /// A footnote. It belongs to the section that cites it, or else to none.
    pub fn note(&mut self, key: &str, read: impl FnOnce(&mut Self)) {
        self.enclose(Mark::Note { cited_at: self.citations.get(key).copied() }, read);
    }

    fn enclose(&mut self, opening: Mark, read: impl FnOnce(&mut Self)) {
        self.end_block();
        self.mark(opening);
        self.block(read);
        self.mark(Mark::End);
    }

    pub fn heading(&mut self, level: u8, read: impl FnOnce(&mut Self)) {
        self.end_block();
        if self.is_flat {
            return self.block(read);
        }
        let heading = self.flattened(read);
        if heading.text.is_empty() {
            return;
        }
        self.mark(Mark::Heading { level });
        let line = heading.line_at(0);
        self.add_block(ClauseKind::Heading, heading, line);
    }

    pub fn code(&mut self, code: &str) {
        self.end_block();
        if self.is_flat {
            return self.block(|builder| builder.literal(code));
        }
        let mut inline = Inline::default();
        inline.text = code
            .replace(|character| is_invisible(character) && !matches!(character, '\n' | '\t'), "");
        inline.text = inline.text.trim_end().trim_start_matches('\n').to_owned();
        self.count(inline.text.len());
        self.add_block(ClauseKind::Code, inline, self.line);
    }

    /// Notes something about the sections, at the next clause.
    fn mark(&mut self, mark: Mark) {
        self.marks.push((self.document.clauses.len(), mark));
    }

    /// Reads blocks of any kind as one line of text.
    fn flattened(&mut self, read: impl FnOnce(&mut Self)) -> Inline {
        let outer = (std::mem::take(&mut self.inline), std::mem::replace(&mut self.is_flat, true));
        self.nested(read);
        self.is_flat = outer.1;
        let mut inline = std::mem::replace(&mut self.inline, outer.0);
        inline.mask_urls();
        inline
    }

    fn count(&mut self, bytes: usize) {
        self.text_bytes += bytes;
        if self.text_bytes > MAX_TEXT_BYTES {
            self.fail(ReadError::TextTooLarge);
        }
    }
}
