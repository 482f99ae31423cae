//! Reads blocks of lines as headings, list items and paragraphs.

use super::hyphens::{Hyphens, stem};
use super::lines::Line;
use crate::builder::{Builder, ends_sentence};
use crate::readers::text::{ends_in_number, list_item};

const HEADING_SIZE: f64 = 1.12;
/// A line that fills less of its block than this was ended on purpose.
const SHORT_LINE: f64 = 0.6;

pub struct Prose<'a> {
    body_size: f64,
    /// False for a document that is typewritten throughout.
    monospace_is_code: bool,
    hyphens: Hyphens<'a>,
    /// Held back, since a sentence can go on in the next column or on the next page.
    open: Vec<&'a Line>,
}

impl<'a> Prose<'a> {
    pub fn new(pages: &'a [Vec<Line>], body_size: f64) -> Self {
        let lines = || pages.iter().flatten();
        let monospace_is_code =
            lines().filter(|line| line.is_monospace).count() * 4 < lines().count() * 3;
        Self { body_size, monospace_is_code, hyphens: Hyphens::new(pages), open: Vec::new() }
    }

    pub fn add(&mut self, builder: &mut Builder, lines: impl Iterator<Item = &'a Line>) {
        let mut lines = lines.filter(|line| !line.text.is_empty()).peekable();
        let goes_on = self.open.last().zip(lines.peek()).is_some_and(|(last, next)| {
            last.is_monospace == next.is_monospace
                && !ends_sentence(&last.text)
                && next.text.starts_with(char::is_lowercase)
                && (last.size - next.size).abs() < 0.5
        });
        if !goes_on && lines.peek().is_some() {
            self.flush(builder);
        }
        self.open.extend(lines);
    }

    pub fn flush(&mut self, builder: &mut Builder) {
        let lines = std::mem::take(&mut self.open);
        let (Some(first), Some(last)) = (lines.first(), lines.last()) else { return };
        if self.monospace_is_code && lines.iter().all(|line| line.is_monospace) {
            return builder
                .code(&lines.iter().map(|line| line.text.as_str()).collect::<Vec<_>>().join("\n"));
        }
        let enlarged = first.size / self.body_size;
        if enlarged > HEADING_SIZE && lines.len() <= 3 && !last.text.ends_with('.') {
            let level =
                [1.7, 1.35, 1.2].iter().take_while(|&&size| enlarged < size).count() as u8 + 1;
            return builder.heading(level, |builder| self.write(builder, &lines));
        }
        let left = lines.iter().map(|line| line.left).fold(f64::MAX, f64::min);
        let right = lines.iter().map(|line| line.right).fold(f64::MIN, f64::max);
        let is_wrapped = |line: &&Line, next: &&Line| {
            let is_short =
                line.right - left < SHORT_LINE * (right - left) && next.left < line.right;
            !(starts_item(line, next) || (is_short && next.text.starts_with(char::is_uppercase)))
        };
        for paragraph in lines.chunk_by(is_wrapped) {
            let write = |builder: &mut Builder| self.write(builder, paragraph);
            match list_item(&paragraph[0].text) {
                Some(_) => builder.item(
                    ((paragraph[0].left - left) / paragraph[0].size).min(1.0) as usize,
                    write,
                ),
                None => builder.block(write),
            }
        }
    }

    pub fn write(&self, builder: &mut Builder, lines: &[&Line]) {
        let lines: Vec<_> = lines.iter().filter(|line| !line.text.is_empty()).collect();
        for (index, line) in lines.iter().enumerate() {
            let item =
                list_item(&line.text).filter(|_| index == 0 || starts_item(lines[index - 1], line));
            if item.is_some() {
                builder.end_block();
            }
            let text = item.unwrap_or(&line.text);
            match stem(text).zip(lines.get(index + 1)) {
                Some((stem, next)) => {
                    builder.text(stem);
                    if !self.hyphens.is_one_word(stem, &next.text, text.ends_with('\u{ad}')) {
                        builder.text("-");
                    }
                }
                None => {
                    builder.text(text);
                    builder.wrap();
                }
            }
        }
    }
}

/// An item's second line hangs further right than its number does.
fn starts_item(above: &Line, line: &Line) -> bool {
    let is_in_list = list_item(&above.text).is_some() || above.left > line.left + line.size / 2.0;
    list_item(&line.text).is_some() && (is_in_list || !ends_in_number(&above.text, &line.text))
}
