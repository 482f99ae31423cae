//! The text of one block, with white space collapsed and its masked ranges tracked.

use std::ops::Range;

/// What is owed between the text so far and the next visible character. The strongest wins.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Joint {
    #[default]
    None,
    /// A space only where two words would otherwise fuse.
    Gap,
    Space,
    /// The end of a source line, which may or may not end a statement.
    Wrap,
    /// Between the paragraphs or items of a table cell.
    Pause,
}

#[derive(Debug, Clone, Default)]
pub struct Inline {
    pub text: String,
    /// In order, and never overlapping.
    pub masked: Vec<Range<usize>>,
    /// Where each wrapped line after the first starts.
    pub wraps: Vec<usize>,
    /// Where each source line starts, with its number.
    lines: Vec<(usize, u32)>,
    /// In order, with neighbours merged.
    bold: Vec<Range<usize>>,
    joint: Joint,
    after_omission: bool,
}

impl Inline {
    pub fn join(&mut self, joint: Joint) {
        self.joint = self.joint.max(joint);
    }

    /// Notes that something was left out here, so that no space is left before a full stop.
    pub fn omit(&mut self) {
        self.after_omission = true;
    }

    /// Adds text that holds no line break.
    pub fn push(&mut self, text: &str, line: Option<u32>, masked: bool) {
        let mut start = None;
        for (index, word) in text.split(char::is_whitespace).enumerate() {
            if index > 0 {
                self.join(Joint::Space);
            }
            let mut visible = word.chars().filter(|&character| !is_invisible(character));
            let Some(first) = visible.next() else { continue };
            self.settle_joint(first);
            start.get_or_insert(self.text.len());
            self.text.push(first);
            self.text.extend(visible);
        }
        let Some(start) = start else { return };
        if let Some(line) = line.filter(|&line| self.lines.last().is_none_or(|last| last.1 != line))
        {
            self.lines.push((start, line));
        }
        if masked {
            self.masked.push(start..self.text.len());
        }
    }

    /// Adds finished text, such as a cell to its row.
    pub fn append(&mut self, other: &Self) {
        let Some(first) = other.text.chars().next() else { return };
        self.settle_joint(first);
        let offset = self.text.len();
        self.text.push_str(&other.text);
        self.masked
            .extend(other.masked.iter().map(|range| range.start + offset..range.end + offset));
    }

    fn settle_joint(&mut self, next: char) {
        let joint = std::mem::take(&mut self.joint);
        let after_omission = std::mem::take(&mut self.after_omission);
        let Some(last) = self.text.chars().next_back() else { return };
        let separator = match joint {
            Joint::None => "",
            Joint::Gap if last.is_alphanumeric() && (next.is_alphanumeric() || next == '@') => " ",
            Joint::Gap => "",
            Joint::Space | Joint::Wrap if after_omission && ".,;:!?)".contains(next) => return,
            Joint::Wrap if is_unspaced_script(last) && is_unspaced_script(next) => "",
            Joint::Pause if !".,;:!?。，；：！？".contains(last) => ", ",
            Joint::Space | Joint::Wrap | Joint::Pause => " ",
        };
        self.text.push_str(separator);
        if joint == Joint::Wrap {
            self.wraps.push(self.text.len());
        }
    }

    /// Marks the text from `start` on as bold.
    pub fn embolden(&mut self, start: usize) {
        match self.bold.last_mut() {
            Some(last) if matches!(&self.text[last.end..start], "" | " ") => {
                last.end = self.text.len()
            }
            _ => self.bold.push(start..self.text.len()),
        }
    }

    /// Whether all of `part` is bold, but for a closing colon.
    pub fn is_bold(&self, part: &Range<usize>) -> bool {
        let end = part.start + self.text[part.clone()].trim_end_matches(':').len();
        let index = self.bold.partition_point(|range| range.end < end);
        self.bold.get(index).is_some_and(|range| range.start <= part.start)
    }

    pub fn line_at(&self, offset: usize) -> Option<u32> {
        let after = self.lines.partition_point(|&(start, _)| start <= offset);
        Some(self.lines[after.checked_sub(1)?].1)
    }

    /// The masked ranges that touch `part`, relative to its start.
    pub fn masked_within(&self, part: &Range<usize>) -> Vec<Range<usize>> {
        self.masked[self.masked.partition_point(|range| range.end <= part.start)..]
            .iter()
            .take_while(|range| range.start < part.end)
            .map(|range| {
                range.start.max(part.start) - part.start..range.end.min(part.end) - part.start
            })
            .collect()
    }

    pub fn is_masked(&self, offset: usize) -> bool {
        let index = self.masked.partition_point(|range| range.end <= offset);
        self.masked.get(index).is_some_and(|range| range.start <= offset)
    }

    /// Runs once a block is whole, since markup can cut a URL into several runs.
    pub fn mask_urls(&mut self) {
        let mut end = 0;
        for (colon, _) in self.text.match_indices("://") {
            if colon < end {
                continue;
            }
            let start = end
                + self.text[end..colon].trim_end_matches(|c: char| c.is_ascii_alphabetic()).len();
            let rest = &self.text[colon..];
            let url = rest.split(|c| c == ' ' || is_unspaced_script(c)).next().unwrap_or(rest);
            end = colon
                + url.trim_end_matches(['.', ',', ';', ':', '!', '?', ')', '>', '"', '\'']).len();
            self.masked.push(start..end);
        }
        self.masked.sort_by_key(|range| range.start);
        self.masked.dedup_by(|next, kept| {
            let overlaps = next.start < kept.end;
            if overlaps {
                kept.end = kept.end.max(next.end);
            }
            overlaps
        });
    }
}

/// Control characters, soft hyphens, zero-width spaces and direction overrides.
pub fn is_invisible(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{ad}' | '\u{200b}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{feff}')
}

/// Chinese and Japanese, which put no space between words.
fn is_unspaced_script(character: char) -> bool {
    matches!(character, '\u{3000}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}' | '\u{ff00}'..='\u{ff9f}')
}
