//! Turns the text of a finished block into clauses.

use std::ops::Range;

use super::inline::{Inline, Joint};
use super::sections::Mark;
use super::{Builder, after_bullet, after_task_box, breaks, is_title_shaped, sentences, wraps};
use crate::limits::MAX_CLAUSES;
use crate::{Clause, ClauseId, ClauseKind, ReadError};

impl Builder {
    /// Ends a paragraph or a line that was broken on purpose.
    pub fn end_block(&mut self) {
        if self.is_flat {
            return self.inline.join(Joint::Pause);
        }
        let mut inline = std::mem::take(&mut self.inline);
        if inline.text.is_empty() || self.failure.is_some() {
            return;
        }
        inline.mask_urls();
        for mut statement in wraps::statements(&inline, self.item.is_some()) {
            let typed = &inline.text[statement.clone()];
            let outer = self.item;
            let item = after_bullet(typed).map(after_task_box).filter(|item| !item.is_empty());
            if let Some(item) = item.filter(|_| !inline.is_masked(statement.start)) {
                statement.start = statement.end - item.len();
                self.item = outer.or_else(|| Some(self.open_item(0)));
            }
            self.add_statement(&inline, statement);
            self.item = outer;
        }
    }

    fn add_statement(&mut self, inline: &Inline, statement: Range<usize>) {
        let kind = if self.item.is_some() { ClauseKind::ListItem } else { ClauseKind::Sentence };
        for sentence in sentences::split(inline, statement.clone()) {
            let clause =
                self.clause(kind, inline, sentence.clone(), inline.line_at(sentence.start));
            if sentence.start == 0 && self.mend(&clause) {
                continue;
            }
            let stands_alone = kind == ClauseKind::Sentence && sentence == statement;
            if stands_alone && !self.is_quoted && is_title_shaped(&clause.text) {
                self.mark(Mark::Title { is_bold: inline.is_bold(&sentence) });
            }
            self.add_clause(clause);
        }
        self.block += 1;
    }

    /// Joins a clause to the one before, if it is the rest of that one.
    fn mend(&mut self, next: &Clause) -> bool {
        let Some(open) = self.document.clauses.last_mut() else { return false };
        let mark = self.marks.last().filter(|(index, _)| *index >= open.id.index());
        let may_be_title = matches!(mark, Some((_, Mark::Title { .. })));
        if (mark.is_some() && !may_be_title) || !breaks::continues(open, next, may_be_title) {
            return false;
        }
        self.marks.pop_if(|_| may_be_title);
        breaks::join(open, next);
        self.block = open.block;
        true
    }

    pub(super) fn add_block(&mut self, kind: ClauseKind, inline: Inline, line: Option<u32>) {
        if !inline.text.is_empty() {
            self.add_clause(self.clause(kind, &inline, 0..inline.text.len(), line));
            self.block += 1;
        }
    }

    fn clause(
        &self,
        kind: ClauseKind,
        inline: &Inline,
        part: Range<usize>,
        line: Option<u32>,
    ) -> Clause {
        Clause {
            id: ClauseId::at(self.document.clauses.len()),
            kind,
            masked: inline.masked_within(&part),
            breaks: Vec::new(),
            text: inline.text[part].to_owned(),
            line,
            section: None,
            block: self.block,
            lead_in: self.item.and_then(|level| *self.lead_ins.get(level)?),
            quoted: self.is_quoted,
        }
    }

    fn add_clause(&mut self, clause: Clause) {
        if self.document.clauses.len() == MAX_CLAUSES {
            return self.fail(ReadError::TooManyClauses);
        }
        if self.item.is_none() {
            self.lead_ins.clear();
        }
        self.document.clauses.push(clause);
    }
}
