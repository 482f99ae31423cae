//! Footnotes, which would otherwise cut a sentence in two, and whose marks read as powers.

use super::layout::body_size;
use super::lines::Line;

/// Notes are looked for among this many of the lines that a page draws last.
const MAX_NOTE_LINES: usize = 100;

/// Takes each footnote and its mark off its page, and adds the note at the end as a page of its own.
pub fn move_to_end(pages: &mut Vec<Vec<Line>>) {
    let body_size = body_size(pages);
    let mut notes = Vec::new();
    for lines in pages.iter_mut().filter(|lines| lines.iter().any(|line| line.text.contains('^'))) {
        let mut index = lines.len().saturating_sub(MAX_NOTE_LINES);
        while index < lines.len() {
            match take_note(lines, index, body_size) {
                Some(note) => notes.push(note),
                None => index += 1,
            }
        }
    }
    pages.extend(notes);
}

fn take_note(lines: &mut Vec<Line>, start: usize, body_size: f64) -> Option<Vec<Line>> {
    let (number, rest) = label(&lines[start], body_size)?;
    // The number can stand apart from its text.
    let first = start + usize::from(rest.is_empty());
    let Line { baseline, size, .. } = *lines.get(first)?;
    let text = if first == start { rest } else { &lines[first].text }.to_owned();
    let is_at_foot =
        || lines.iter().all(|line| line.baseline >= baseline || line.size < 1.05 * size);
    if text.starts_with(char::is_lowercase) || (lines[start].baseline - baseline).abs() > size {
        return None;
    }
    let mark = format!("^{number}");
    let (marked, offset) = find_mark(&lines[..start], &mark).filter(|_| is_at_foot())?;
    lines[marked].text.replace_range(offset..offset + mark.len(), "");
    lines[first].text = text;

    let goes_on = |pair: &&[Line]| {
        (0.5..1.6).contains(&((pair[0].baseline - pair[1].baseline) / size))
            && label(&pair[1], body_size)
                .is_none_or(|(next, _)| find_mark(&lines[..start], &format!("^{next}")).is_none())
    };
    let end = first + 1 + lines[first..].windows(2).take_while(goes_on).count();
    Some(lines.drain(start..end).skip(first - start).collect())
}

/// The raised or small number that opens a line, and the text after it.
fn label(line: &Line, body_size: f64) -> Option<(&str, &str)> {
    let text =
        line.text.strip_prefix('^').or((line.size < 0.95 * body_size).then_some(&line.text))?;
    let rest = text.trim_start_matches(|character: char| character.is_ascii_digit());
    let number = &text[..text.len() - rest.len()];
    let rest = rest.trim_start();
    (!number.is_empty() && !rest.starts_with(['.', ',', ')'])).then_some((number, rest))
}

/// Its line and its offset. A mark after a word is preferred, since `m^2` and `10^2` are powers.
fn find_mark(lines: &[Line], mark: &str) -> Option<(usize, usize)> {
    let found = lines.iter().enumerate().flat_map(|(index, line)| {
        line.text.match_indices(mark).map(move |(offset, _)| (index, offset))
    });
    let whole = found.filter(|&(index, offset)| {
        !lines[index].text[offset + mark.len()..].starts_with(|next: char| next.is_ascii_digit())
    });
    whole.min_by_key(|&(index, offset)| {
        let word = lines[index].text[..offset].rsplit(' ').next().unwrap_or_default();
        word.len() <= 2 || word.ends_with(|last: char| last.is_ascii_digit())
    })
}
