//! Word's tables, which mark a merged cell in each row that it covers.

use std::collections::HashMap;

use super::body::{blocks, is_shown};
use super::styles::Styles;
use super::{is_on, number, value};
use crate::builder::{Builder, Cell, CellStyle};
use crate::markup::Element;

pub fn read(builder: &mut Builder, styles: &Styles, table: &Element) {
    let look = table.child("tblPr").and_then(|properties| properties.child("tblLook"));
    let has_no_header =
        matches!(look.and_then(|look| look.attribute("firstRow")), Some("0" | "false"));
    let mut rows: Vec<Vec<Cell<Option<&Element>>>> = Vec::new();
    // For each column, the row and position of the cell that a merge there would extend.
    let mut merges: HashMap<usize, (usize, usize)> = HashMap::new();
    for row in members(table, "tr").into_iter().filter(|row| !is_on(row.child("trPr"), "del")) {
        let is_header = is_on(row.child("trPr"), "tblHeader");
        let style = |cell| match cell {
            _ if is_header => CellStyle::Header,
            Some(cell) if is_bold(cell) => CellStyle::Bold,
            _ if has_no_header => CellStyle::Plain,
            _ => CellStyle::Unmarked,
        };
        let mut column = number(row.child("trPr"), "gridBefore").unwrap_or(0);
        let mut cells = Vec::new();
        if column > 0 {
            cells.push(Cell { columns: column, ..Cell::new(None, style(None)) });
        }
        for cell in members(row, "tc") {
            let properties = cell.child("tcPr");
            let columns = number(properties, "gridSpan").unwrap_or(1).max(1);
            let continues =
                is_on(properties, "vMerge") && value(properties, "vMerge") != Some("restart");
            match merges.get(&column).filter(|&&(start, _)| continues && start < rows.len()) {
                Some(&(start, position)) => rows[start][position].rows = rows.len() - start + 1,
                None => {
                    merges.insert(column, (rows.len(), cells.len()));
                    cells.push(Cell { columns, ..Cell::new(Some(cell), style(Some(cell))) });
                }
            }
            column = column.saturating_add(columns);
        }
        rows.push(cells);
    }
    builder.table(rows, |builder, cell| cell.iter().for_each(|cell| blocks(builder, styles, cell)));
}

/// Rows or cells, looking through the content controls that can wrap them.
fn members<'a>(parent: &'a Element<'a>, name: &str) -> Vec<&'a Element<'a>> {
    let found = parent.elements().filter(|element| is_shown(element));
    found
        .flat_map(
            |element| if element.name == name { vec![element] } else { members(element, name) },
        )
        .collect()
}

fn is_bold(cell: &Element) -> bool {
    let runs = members(cell, "r");
    !runs.is_empty()
        && runs.iter().all(|run| is_on(run.child("rPr"), "b") || run.text().trim().is_empty())
}
