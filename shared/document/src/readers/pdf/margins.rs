//! Page numbers and running headers, which would otherwise land in the middle of sentences.

use std::collections::{HashMap, HashSet};

use super::lines::Line;
use crate::builder::ends_sentence;

/// How far, in ems, a header or footer stands from the body at least.
const SET_OFF: f64 = 2.0;

pub fn drop_running_text(pages: &mut [Vec<Line>]) {
    let body_size = super::layout::body_size(pages);
    let margins: Vec<HashSet<usize>> =
        pages.iter().map(|lines| in_margins(lines, body_size)).collect();
    let mut repeats: HashMap<_, usize> = HashMap::new();
    for (lines, margin) in pages.iter().zip(&margins) {
        margin.iter().for_each(|&index| *repeats.entry(pattern(&lines[index])).or_default() += 1);
    }
    let most_pages = pages.len().div_ceil(2).max(2);

    for (lines, margin) in pages.iter_mut().zip(margins) {
        let mut indices = 0..;
        lines.retain(|line| {
            let is_running =
                repeats.get(&pattern(line)) >= Some(&most_pages) && line.size <= body_size * 1.1;
            let is_in_margin = indices.next().is_some_and(|index| margin.contains(&index));
            !(is_running || (is_in_margin && is_page_number(&line.text)))
        });
    }
}

/// The top and bottom lines of a page, where they stand apart or are small print.
fn in_margins(lines: &[Line], body_size: f64) -> HashSet<usize> {
    let mut found = HashSet::new();
    for direction in [1.0, -1.0] {
        let edge = lines.iter().map(|line| line.baseline * direction).fold(f64::MIN, f64::max);
        let depth = |line: &Line| (edge - line.baseline * direction) / line.size;
        let is_at_edge = |line: &Line| depth(line) < 0.5;
        let stands_apart = lines.iter().all(|line| is_at_edge(line) || depth(line) > SET_OFF);
        let is_small_print =
            lines.iter().all(|line| !is_at_edge(line) || line.size < 0.8 * body_size);
        if (stands_apart || is_small_print) && !lines.iter().all(is_at_edge) {
            found.extend((0..lines.len()).filter(|&index| is_at_edge(&lines[index])));
        }
    }
    found
}

/// Running text keeps its place and its words; only a page number in it changes.
fn pattern(line: &Line) -> (i64, String) {
    let has_page_number = line.text.to_lowercase().contains("page")
        || line
            .text
            .split(['|', '·', '•', '–', '—'])
            .flat_map(|part| part.split(" - "))
            .any(is_page_number);
    let is_numbered = has_page_number && !ends_sentence(&line.text);
    (
        line.baseline as i64,
        line.text.replace(|character: char| is_numbered && character.is_ascii_digit(), ""),
    )
}

fn is_page_number(text: &str) -> bool {
    let mut words = text
        .split([' ', '-', '–', '/'])
        .filter(|word| !matches!(*word, "" | "Page" | "page" | "of"));
    words.all(|word| word.len() <= 4 && word.bytes().all(|byte| byte.is_ascii_digit()))
}
