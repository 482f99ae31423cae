//! Tables whose columns are lined up with spaces, under a header with a dashed line for each.

use super::{Line, is_rule, paragraph};
use crate::ReadError;
use crate::builder::{Builder, Cell, CellStyle};
use crate::limits::{MAX_NODES, MAX_TABLE_SPAN};

pub(super) struct Table<'l, 'a> {
    header: &'l Line<'a>,
    underline: &'l Line<'a>,
    body: &'l [Line<'a>],
    /// In lines, with its frame.
    pub length: usize,
}

/// The table that starts at the first line, if one does.
pub(super) fn find<'l, 'a>(lines: &'l [Line<'a>]) -> Option<Table<'l, 'a>> {
    let is_framed = is_rule(lines.first()?.text);
    let [header, underline, rest @ ..] = &lines[usize::from(is_framed)..] else { return None };
    let is_underline =
        is_rule(underline.text) && underline.text.split_whitespace().all(|dashes| dashes.len() > 1);
    if !is_underline
        || !underline.text.contains(' ')
        || !header.text.contains("  ")
        || is_rule(header.text)
    {
        return None;
    }
    // In a frame, a row can take several lines and ends at a blank one.
    let is_in_frame = |line: &&Line| !is_rule(line.text);
    let frame = rest.iter().take_while(is_in_frame).count();
    let is_closed = is_framed && rest.get(frame).is_some_and(|end| end.text == lines[0].text);
    let open =
        || rest.iter().take_while(is_in_frame).take_while(|line| !line.text.is_empty()).count();
    let body = &rest[..if is_closed { frame } else { open() }];
    let length = lines.len() - rest.len() + body.len() + usize::from(is_closed);
    Some(Table { header, underline, body, length })
}

/// Reads the table that starts at the first line, if one does, and returns how many lines it took.
pub fn read(builder: &mut Builder, lines: &[Line]) -> Option<usize> {
    let Table { header, underline, body, length } = find(lines)?;
    let starts: Vec<usize> = word_starts(underline.raw).map(|(position, _)| position).collect();
    if starts.len() > MAX_TABLE_SPAN || starts.len() * body.len() > MAX_NODES {
        builder.fail(ReadError::TablesTooLarge);
        return Some(lines.len());
    }
    let has_tall_rows = body.iter().any(|line| line.text.is_empty());
    let rows = body.chunk_by(|_, next| has_tall_rows && !next.text.is_empty());
    let rows = std::iter::once(cells(&[*header], &starts, CellStyle::Header))
        .chain(rows.map(|row| cells(row, &starts, CellStyle::Unmarked)));
    builder.table(rows.collect(), |builder, cell| {
        if let [first, rest @ ..] = &cell[..] {
            paragraph(builder, *first, rest);
        }
    });
    Some(length)
}

/// A word belongs to the column that it starts in, so a cell that overflows cuts no word in two.
fn cells<'a>(row: &[Line<'a>], starts: &[usize], style: CellStyle) -> Vec<Cell<Vec<Line<'a>>>> {
    let mut cells: Vec<Vec<Line>> = vec![Vec::new(); starts.len()];
    for line in row {
        let column = |position| starts[1..].partition_point(|&start| start <= position);
        let mut cuts: Vec<_> =
            word_starts(line.raw).map(|(position, offset)| (column(position), offset)).collect();
        cuts.dedup_by_key(|&mut (column, _)| column);
        let ends = cuts.iter().skip(1).map(|&(_, offset)| offset).chain([line.raw.len()]);
        for (&(column, start), end) in cuts.iter().zip(ends) {
            cells[column].push(Line { text: line.raw[start..end].trim_end(), ..*line });
        }
    }
    cells.into_iter().map(|lines| Cell::new(lines, style)).collect()
}

/// In characters and in bytes.
fn word_starts(text: &str) -> impl Iterator<Item = (usize, usize)> {
    let before = std::iter::once(' ').chain(text.chars());
    let characters = text.char_indices().zip(before).enumerate();
    characters
        .filter(|(_, ((_, character), before))| {
            before.is_whitespace() && !character.is_whitespace()
        })
        .map(|(position, ((offset, _), _))| (position, offset))
}
