//! Groups lines into blocks, and blocks that stand side by side into table rows.

use std::collections::BTreeMap;
use std::ops::Range;

use super::lines::Line;
use super::prose::Prose;
use crate::ReadError;
use crate::builder::{Builder, Cell, CellStyle, ends_sentence};
use crate::limits::MAX_TABLE_SPAN;

/// Anything taller that has a neighbour is a column of the page.
const MAX_CELL_LINES: usize = 15;
/// In ems. Lines further apart than the document's usual spacing times this are not one block.
const PARAGRAPH_GAP: f64 = 1.2;

/// In ems. Text further than this from a number is in a column of its own.
const LIST_INDENT: f64 = 3.7;

/// In ems, from tight lines to double spacing.
const LINE_STEPS: Range<f64> = 0.5..2.6;

/// Lines that stand one under another.
#[derive(Clone, Copy)]
struct Block<'a> {
    lines: &'a [Line],
    /// A cell's lines on the next page.
    overflow: &'a [Line],
    left: f64,
    right: f64,
    top: f64,
    bottom: f64,
}

impl<'a> Block<'a> {
    fn new(lines: &'a [Line]) -> Self {
        Self {
            lines,
            overflow: &[],
            left: lines.iter().map(|line| line.left).fold(f64::MAX, f64::min),
            right: lines.iter().map(|line| line.right).fold(f64::MIN, f64::max),
            top: lines[0].baseline + lines[0].size,
            bottom: lines[lines.len() - 1].baseline,
        }
    }

    fn all_lines(&self) -> Vec<&'a Line> {
        self.lines.iter().chain(self.overflow).collect()
    }

    fn has_on_its_right(&self, next: &Self) -> bool {
        let is_level = next.top > self.bottom && next.bottom < self.top;
        is_level
            && next.left > self.right
            && self.lines.len().max(next.lines.len()) <= MAX_CELL_LINES
    }
}

pub fn read(builder: &mut Builder, pages: &[Vec<Line>]) {
    let spacing = line_spacing(pages);
    let blocks: Vec<Block> = pages
        .iter()
        .flat_map(|lines| {
            lines.chunk_by(|line, next| {
                let opens_item = next.right < line.left && is_marker(next);
                !opens_item && step(line, next).is_some_and(|step| step < spacing * PARAGRAPH_GAP)
            })
        })
        .map(Block::new)
        .collect();
    let mut rows: Vec<Vec<Block>> = Vec::new();
    for row in blocks.chunk_by(Block::has_on_its_right) {
        // The header may be repeated in between.
        let mut above = rows.iter_mut().rev().take(2).take_while(|above| above.len() > 1);
        if !above.any(|above| take_overflow(above, row)) {
            rows.push(row.to_vec());
        }
    }
    let rows: Vec<&[Block]> = rows.iter().map(Vec::as_slice).collect();
    let mut prose = Prose::new(pages, body_size(pages));
    for rows in rows.chunk_by(|row, next| row.len() > 1 && next.len() > 1) {
        if let [row] = rows {
            prose.add(builder, row.iter().flat_map(Block::all_lines));
        } else {
            prose.flush(builder);
            let (items, rows) = rows.split_at(rows.iter().take_while(|row| is_item(row)).count());
            for item in items {
                builder.item(0, |builder| prose.write(builder, &item[1].all_lines()));
            }
            table(builder, &prose, rows);
        }
    }
    prose.flush(builder);
}

/// Adds `rest` to the cells of `row`, if it is what a page break cut from them.
fn take_overflow<'a>(row: &mut [Block<'a>], rest: &[Block<'a>]) -> bool {
    if rest.len() >= row.len() || rest[0].bottom < row[0].top {
        return false;
    }
    let cell_of = |block: &Block| {
        let column = row.partition_point(|cell| cell.right < block.left);
        row.get(column).filter(|cell| (cell.left - block.left).abs() < cell.lines[0].size)?;
        Some(column).filter(|&column| row[column].overflow.is_empty())
    };
    let Some(columns) = rest.iter().map(cell_of).collect::<Option<Vec<_>>>() else { return false };
    let is_cut = columns.iter().zip(rest).any(|(&column, block)| {
        // A word or two in lower case are as likely to be the next row's name and type.
        let is_prose = |last: &Line| last.text.split(' ').count() > 2 && !ends_sentence(&last.text);
        let first_word = block.lines[0].text.split([' ', ',', '.']).next().unwrap_or_default();
        row[column].lines.last().is_some_and(is_prose) && first_word.chars().all(char::is_lowercase)
    });
    if !is_cut || columns[0] == 0 || !columns.is_sorted_by(|one, next| one < next) {
        return false;
    }
    columns.iter().zip(rest).for_each(|(&column, block)| row[column].overflow = block.lines);
    true
}

/// A bare number or letter with text hanging close beside it. A table would open with a header.
fn is_item(row: &[Block]) -> bool {
    let [Block { lines: [marker], .. }, text] = row else { return false };
    is_marker(marker) && text.left - marker.left < LIST_INDENT * marker.size
}

fn is_marker(line: &Line) -> bool {
    let name = line.text.trim_matches(['(', ')', '.']);
    name.parse::<u8>().is_ok()
        || (name.len() == 1 && name.starts_with(char::is_lowercase))
        || (name.len() < line.text.len() && name.chars().all(|letter| "ivx".contains(letter)))
}

/// An empty cell draws nothing, so each cell is put under the column of the fullest row. A header
/// that is repeated on the next page is read once.
fn table<'a>(builder: &mut Builder, prose: &Prose, rows: &[&[Block<'a>]]) {
    let columns = rows.iter().rev().max_by_key(|row| row.len()).copied().unwrap_or_default();
    if columns.len().saturating_mul(rows.len()) > MAX_TABLE_SPAN * MAX_TABLE_SPAN {
        return builder.fail(ReadError::TablesTooLarge);
    }
    let text = |block: &Block<'a>| block.lines.iter().map(|line| &line.text);
    let repeats_header =
        |row: &[Block<'a>]| row.iter().flat_map(text).eq(rows[0].iter().flat_map(text));
    let body = rows.iter().skip(1).filter(|row| !repeats_header(row));
    let rows = rows.first().into_iter().chain(body).map(|row| {
        let mut cells: Vec<Vec<&Line>> = Vec::new();
        for (index, block) in row.iter().enumerate() {
            let column = columns.partition_point(|column| column.right < block.left);
            let last_possible = columns.len() - (row.len() - index);
            cells.resize(cells.len().max(column.min(last_possible)), Vec::new());
            cells.push(block.all_lines());
        }
        cells.resize(columns.len(), Vec::new());
        cells.into_iter().map(|lines| Cell::new(lines, CellStyle::Unmarked)).collect()
    });
    builder.table(rows.collect(), |builder, lines| prose.write(builder, lines));
}

/// How far `next` stands below `line`, in ems, when it could be the same block's next line.
fn step(line: &Line, next: &Line) -> Option<f64> {
    let overlaps = next.left < line.right && next.right > line.left - 2.0 * line.size;
    let step = (line.baseline - next.baseline) / line.size;
    (overlaps && LINE_STEPS.contains(&step) && (next.size / line.size - 1.0).abs() < 0.08)
        .then_some(step)
}

/// The usual step inside a sentence.
fn line_spacing(pages: &[Vec<Line>]) -> f64 {
    const SINGLE_SPACING: f64 = 1.25;
    let wrapped = pages
        .iter()
        .flat_map(|lines| lines.windows(2))
        .filter(|pair| pair[1].text.starts_with(char::is_lowercase));
    commonest(wrapped.filter_map(|pair| Some((step(&pair[0], &pair[1])?, 1))))
        .unwrap_or(SINGLE_SPACING)
}

pub fn body_size(pages: &[Vec<Line>]) -> f64 {
    commonest(pages.iter().flatten().map(|line| (line.size, line.text.len()))).unwrap_or_default()
}

/// To the nearest twentieth.
fn commonest(weighted: impl Iterator<Item = (f64, usize)>) -> Option<f64> {
    let mut weights: BTreeMap<i64, usize> = BTreeMap::new();
    weighted.for_each(|(value, weight)| {
        *weights.entry((value * 20.0).round() as i64).or_default() += weight
    });
    weights
        .into_iter()
        .rev()
        .max_by_key(|&(_, weight)| weight)
        .map(|(value, _)| value as f64 / 20.0)
}
