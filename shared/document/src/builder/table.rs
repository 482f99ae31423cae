//! Turns a table into one clause a row, with the column names and merged cells written out.

use std::ops::Range;

use super::inline::{Inline, Joint};
use super::words::ends_sentence;
use super::{Builder, ClauseKind};
use crate::ReadError;
use crate::limits::{MAX_TABLE_BYTES, MAX_TABLE_SPAN};

pub struct Cell<T> {
    pub content: T,
    pub style: CellStyle,
    pub columns: usize,
    pub rows: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum CellStyle {
    Header,
    /// Bold throughout, which is how many authors mark a header.
    Bold,
    Plain,
    /// In a format whose authors seldom mark the header row.
    Unmarked,
}

impl<T> Cell<T> {
    pub fn new(content: T, style: CellStyle) -> Self {
        Self { content, style, columns: 1, rows: 1 }
    }
}

/// A cell in one row of the grid.
#[derive(Clone)]
struct Placed<'a> {
    cell: &'a Cell<Inline>,
    columns: Range<usize>,
    rows_left: usize,
}

impl Placed<'_> {
    fn text(&self) -> &str {
        &self.cell.content.text
    }

    fn is_label(&self) -> bool {
        self.text().len() <= 60
            && !(ends_sentence(self.text()) && self.text().split(' ').count() > 2)
    }
}

impl Builder {
    pub fn table<T>(&mut self, rows: Vec<Vec<Cell<T>>>, mut read: impl FnMut(&mut Self, &T)) {
        self.end_block();
        if let [row] = &rows[..]
            && let [only] = &row[..]
        {
            // A table of one cell is a frame around ordinary text.
            return self.block(|builder| read(builder, &only.content));
        }
        let mut read_cell = |Cell { content, style, columns, rows }| {
            let content = self.flattened(|builder| read(builder, &content));
            Cell { content, style, columns, rows }
        };
        let rows: Vec<Vec<_>> =
            rows.into_iter().map(|row| row.into_iter().map(&mut read_cell).collect()).collect();
        if let Err(error) = self.write_rows(&rows) {
            self.fail(error);
        }
    }

    fn write_rows(&mut self, rows: &[Vec<Cell<Inline>>]) -> Result<(), ReadError> {
        let is_one_column = rows.iter().all(|row| row.len() <= 1);
        let mut headers: Vec<Vec<Placed>> = Vec::new();
        let mut names: Option<Vec<String>> = None;
        let mut above = Vec::new();
        let mut is_first = true;
        for cells in rows {
            let row = place(cells, &above)?;
            self.spend(row.iter().map(|placed| placed.columns.len()).sum())?;
            above.clone_from(&row);
            if cells.iter().all(|cell| cell.content.text.is_empty()) {
                continue;
            }
            let is_title =
                !is_one_column && row.len() == 1 && (row[0].columns.len() > 1 || is_first);
            if is_title {
                self.write_row(&row, &[])?;
                continue;
            }
            if is_header(&row, std::mem::take(&mut is_first)) {
                headers.push(row);
                continue;
            }
            if !headers.is_empty() {
                names = Some(self.column_names(&std::mem::take(&mut headers))?);
            }
            self.write_row(&row, names.as_deref().unwrap_or_default())?;
        }
        // Headers with nothing under them are text like any other.
        headers.iter().try_for_each(|row| self.write_row(row, &[]))
    }

    /// Stacked headers read downwards, as in "Limit Daily".
    fn column_names(&mut self, headers: &[Vec<Placed>]) -> Result<Vec<String>, ReadError> {
        let width =
            headers.iter().flatten().map(|placed| placed.columns.end).max().unwrap_or_default();
        let mut names = vec![String::new(); width];
        for placed in
            headers.iter().flatten().filter(|placed| placed.rows_left == placed.cell.rows.max(1))
        {
            self.spend(placed.text().len() * placed.columns.len())?;
            for name in &mut names[placed.columns.clone()] {
                if !name.is_empty() && !placed.text().is_empty() {
                    name.push(' ');
                }
                name.push_str(placed.text().trim_end_matches([':', '：', ' ']));
            }
        }
        Ok(names)
    }

    fn write_row(&mut self, row: &[Placed], names: &[String]) -> Result<(), ReadError> {
        let mut written = Inline::default();
        let mut separator = "";
        for (index, placed) in row.iter().enumerate() {
            let spanned = names.iter().take(placed.columns.end).skip(placed.columns.start);
            let mut spanned: Vec<&str> =
                spanned.map(String::as_str).filter(|name| !name.is_empty()).collect();
            self.spend(placed.text().len() + spanned.iter().map(|name| name.len()).sum::<usize>())?;
            spanned.dedup();
            let name = spanned.join(", ");
            if name.is_empty() && placed.text().is_empty() {
                continue;
            }
            written.push(std::mem::replace(&mut separator, "; "), None, false);
            let names_next =
                names.is_empty() && row.get(index + 1).is_some_and(|next| names_cell(placed, next));
            if names_next {
                written.push(&format!("{}:", placed.text().trim_end_matches(':')), None, true);
                separator = " ";
            } else if placed.text().is_empty() {
                written.push(&format!("{name}: —"), None, true);
            } else {
                if !name.is_empty() {
                    written.push(&format!("{name}: "), None, true);
                }
                written.append(&placed.cell.content);
            }
        }
        let own_cells = row.iter().filter(|placed| placed.rows_left == placed.cell.rows.max(1));
        let line = own_cells.filter_map(|placed| placed.cell.content.line_at(0)).next();
        self.add_row(written, line);
        Ok(())
    }

    fn add_row(&mut self, row: Inline, line: Option<u32>) {
        if self.is_flat {
            self.inline.join(Joint::Space);
            self.inline.push("(", line, false);
            self.inline.append(&row);
            self.inline.push(") ", line, false);
        } else {
            self.add_block(ClauseKind::TableRow, row, line);
        }
    }

    fn spend(&mut self, bytes: usize) -> Result<(), ReadError> {
        self.table_bytes = self.table_bytes.saturating_add(bytes);
        if self.table_bytes > MAX_TABLE_BYTES { Err(ReadError::TablesTooLarge) } else { Ok(()) }
    }
}

/// Lays a row's own cells around those that reach down from the row above.
fn place<'a>(
    cells: &'a [Cell<Inline>],
    above: &[Placed<'a>],
) -> Result<Vec<Placed<'a>>, ReadError> {
    let reaching = above.iter().filter(|placed| placed.rows_left > 1);
    let mut reaching = reaching
        .map(|placed| Placed { rows_left: placed.rows_left - 1, ..placed.clone() })
        .peekable();
    let mut row = Vec::new();
    let mut column = 0;
    for cell in cells {
        while let Some(placed) = reaching.next_if(|placed| placed.columns.start <= column) {
            column = column.max(placed.columns.end);
            row.push(placed);
        }
        let end = column.saturating_add(cell.columns.max(1));
        if end > MAX_TABLE_SPAN || cell.rows > MAX_TABLE_SPAN {
            return Err(ReadError::TableSpan);
        }
        row.push(Placed { cell, columns: column..end, rows_left: cell.rows.max(1) });
        column = end;
    }
    row.extend(reaching);
    Ok(row)
}

fn is_header(row: &[Placed], is_first: bool) -> bool {
    let filled = || row.iter().filter(|placed| !placed.text().is_empty());
    let all = |style| filled().all(|placed| placed.cell.style == style);
    // A lone header beside an empty cell is a field that nobody filled in.
    let is_blank_field = row.len() > 1
        && row[1..]
            .iter()
            .all(|placed| placed.text().is_empty() && placed.cell.style != CellStyle::Header);
    // Markdown makes a header of any first row, even one that states a requirement.
    let is_statement =
        |placed: &Placed| placed.text().ends_with('.') && placed.text().split(' ').count() > 4;
    if is_blank_field || row.iter().any(is_statement) {
        return false;
    }
    let reads_as_names =
        || filled().all(|placed| !placed.text().contains(|c: char| c.is_ascii_digit() || c == ':'));
    all(CellStyle::Header)
        || (is_first
            && filled().all(Placed::is_label)
            && (all(CellStyle::Bold)
                || (all(CellStyle::Unmarked) && row.len() > 1 && reads_as_names())))
}

/// In a table with a header column, whether `placed` names the cell after it.
fn names_cell(placed: &Placed, next: &Placed) -> bool {
    let is_marked =
        |placed: &Placed| matches!(placed.cell.style, CellStyle::Header | CellStyle::Bold);
    (is_marked(placed) || placed.text().ends_with(':'))
        && next.cell.style != CellStyle::Header
        && placed.is_label()
        && !next.text().is_empty()
}
