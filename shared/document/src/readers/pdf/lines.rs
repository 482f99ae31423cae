//! Gathers glyphs into lines. Distances are in ems: multiples of the font size.

use super::glyphs::Glyph;
use crate::readers::text::list_item;

pub const WORD_GAP: f64 = 0.15;
const CELL_GAP: f64 = 0.85;
/// Lets a superscript stay on its line.
const BASELINE_DRIFT: f64 = 0.6;
/// How far a shadow, or a second printing that feigns bold type, lies from its glyph.
const SHADOW: f64 = 0.12;
const MAX_SHADOW_GLYPHS: usize = 200;

/// Text on one baseline with no wide gap in it.
pub struct Line {
    /// Empty when all of it is struck out. It still holds its place in a paragraph or a table.
    pub text: String,
    pub left: f64,
    pub right: f64,
    /// Rises towards the top of the page.
    pub baseline: f64,
    pub size: f64,
    pub is_monospace: bool,
}

/// In the order drawn.
pub fn gather(glyphs: Vec<Glyph>) -> Vec<Line> {
    let mut runs: Vec<Run> = Vec::new();
    for glyph in glyphs {
        match runs.last_mut() {
            Some(run) if run.covers(&glyph) => {}
            Some(run) if run.takes(&glyph) => run.push(glyph),
            _ if glyph.is_blank() => {}
            _ => runs.push(Run {
                right: glyph.right,
                has_leftward: is_leftward(&glyph.text),
                glyphs: vec![glyph],
                main: 0,
            }),
        }
    }
    runs.into_iter().flat_map(Run::into_lines).collect()
}

/// Glyphs that were drawn one after another on one line. Never empty.
struct Run {
    glyphs: Vec<Glyph>,
    /// The glyph that gives the line its size and baseline.
    main: usize,
    right: f64,
    has_leftward: bool,
}

impl Run {
    fn last(&self) -> &Glyph {
        &self.glyphs[self.glyphs.len() - 1]
    }

    fn covers(&self, glyph: &Glyph) -> bool {
        // LibreOffice underlines text by drawing underlined spaces over it.
        if glyph.is_blank() && glyph.left.midpoint(glyph.right) < self.right {
            return true;
        }
        let near = (SHADOW * glyph.size).min((glyph.right - glyph.left) / 2.0);
        glyph.left < self.last().left + near
            && self.glyphs.iter().rev().take(MAX_SHADOW_GLYPHS).any(|drawn| {
                (drawn.left - glyph.left).abs() < near
                    && (drawn.baseline - glyph.baseline).abs() < SHADOW * glyph.size
                    && drawn.text == glyph.text
            })
    }

    fn takes(&self, glyph: &Glyph) -> bool {
        let main = &self.glyphs[self.main];
        let em = main.size.max(glyph.size);
        let is_bullet = || {
            let text = self.glyphs.iter().map(|glyph| glyph.text.as_str());
            self.glyphs.len() < 8 && is_bare_marker(&text.collect::<String>())
        };
        (glyph.baseline - main.baseline).abs() < BASELINE_DRIFT * em
            && (glyph.left > self.glyphs[0].left - em
                || self.has_leftward
                || is_leftward(&glyph.text))
            && (glyph.left - self.right < CELL_GAP * em || is_bullet())
    }

    fn push(&mut self, glyph: Glyph) {
        // A soft hyphen inside a line can be drawn as a space that takes no room.
        if self.last().is_blank() && glyph.left < self.last().left + SHADOW * glyph.size {
            self.glyphs.pop();
        }
        // A bullet can be larger than its text.
        if glyph.text.starts_with(char::is_alphabetic)
            && (glyph.size > self.glyphs[self.main].size || self.glyphs.len() < 3)
            && (glyph.size >= self.glyphs[self.main].size
                || !self.glyphs[self.main].text.starts_with(char::is_alphabetic))
        {
            self.main = self.glyphs.len();
        }
        self.has_leftward |= is_leftward(&glyph.text);
        self.right = self.right.max(glyph.right);
        self.glyphs.push(glyph);
    }

    fn into_lines(mut self) -> Vec<Line> {
        let Glyph { baseline, size, .. } = self.glyphs[self.main];
        if !self.has_leftward {
            return vec![line(&self.glyphs, baseline, size)];
        }
        self.glyphs.sort_by(|one, other| one.left.total_cmp(&other.left));
        let cells = self.glyphs.chunk_by(|one, next| next.left - one.right < CELL_GAP * size);
        cells.rev().map(|glyphs| line(glyphs, baseline, size)).collect()
    }
}

/// `None` stands for a struck-out glyph.
type Piece<'a> = Option<&'a str>;

fn line(glyphs: &[Glyph], baseline: f64, size: f64) -> Line {
    let word_gap = WORD_GAP * size + letter_spacing(glyphs, size);
    let is_raised = |glyph: &Glyph| glyph.baseline - baseline > 0.2 * size;
    let mut pieces: Vec<Piece> = Vec::new();
    for (index, glyph) in glyphs.iter().enumerate() {
        let before = index.checked_sub(1).map(|index| &glyphs[index]);
        let joint = match before {
            Some(before) if glyph.left - before.right > word_gap => " ",
            Some(before) if is_denominator(before, glyph) && !glyph.is_struck => "/",
            // Keeps 10³ from reading as 103.
            _ if is_raised(glyph)
                && !glyph.is_struck
                && glyph
                    .text
                    .starts_with(|first: char| first.is_ascii_digit() || "-−".contains(first))
                && before.is_none_or(|before| !is_raised(before) && !before.is_blank()) =>
            {
                "^"
            }
            _ => "",
        };
        pieces.extend((!joint.is_empty()).then_some(Some(joint)));
        pieces.push((!glyph.is_struck).then_some(&glyph.text));
    }
    put_in_reading_order(&mut pieces);
    Line {
        text: written(&pieces),
        left: glyphs[0].left,
        right: glyphs[glyphs.len() - 1].right,
        baseline,
        size,
        is_monospace: glyphs.iter().all(|glyph| glyph.is_monospace || glyph.is_blank()),
    }
}

/// The usual gap between the letters of a word, which is zero unless they are spaced out.
fn letter_spacing(glyphs: &[Glyph], size: f64) -> f64 {
    let is_letter = |glyph: &Glyph| glyph.text.starts_with(char::is_alphabetic);
    let neighbours = glyphs.windows(2).filter(|pair| pair.iter().all(is_letter));
    let mut gaps: Vec<f64> = neighbours.map(|pair| pair[1].left - pair[0].right).collect();
    gaps.sort_by(f64::total_cmp);
    let lower_quartile =
        gaps.get(gaps.len() / 4).filter(|&&gap| gaps.len() > 3 && gap > size / 20.0);
    lower_quartile.copied().unwrap_or_default()
}

fn is_denominator(before: &Glyph, glyph: &Glyph) -> bool {
    before.baseline - glyph.baseline > 0.7 * glyph.size
        && before.right - glyph.left > 0.3 * glyph.size
        && !before.is_blank()
}

fn written(pieces: &[Piece]) -> String {
    let mut text = String::new();
    for (index, piece) in pieces.iter().enumerate() {
        let Some(piece) = piece else { continue };
        if index > 0
            && pieces[index - 1].is_none()
            && piece.starts_with(['.', ',', ';', ':', '!', '?', ')'])
        {
            text.truncate(text.trim_end().len());
        }
        text.push_str(piece);
    }
    let text = text.trim();
    if pieces.contains(&None) && is_bare_marker(text) {
        return String::new();
    }
    // Some fonts call every hyphen a soft one, but only one that ends a line can be.
    let (body, last) = text.split_at(text.floor_char_boundary(text.len().saturating_sub(1)));
    body.replace('\u{ad}', "-") + last
}

fn is_bare_marker(text: &str) -> bool {
    list_item(&format!("{text} ")) == Some("")
}

/// Hebrew and Arabic are read from the right, but the numbers and Latin words among them are not.
fn put_in_reading_order(pieces: &mut [Piece]) {
    let leftward = |piece: &Piece| piece.is_some_and(is_leftward);
    let rightward = |piece: &Piece| {
        !leftward(piece) && piece.is_some_and(|text| text.contains(char::is_alphanumeric))
    };
    let count = |kind: &dyn Fn(&Piece) -> bool| pieces.iter().filter(|piece| kind(piece)).count();
    if count(&leftward) > count(&rightward) {
        pieces.reverse();
        reverse_phrases(pieces, rightward, leftward);
        // A paragraph that is set from the left has its full stop on the right.
        pieces.rotate_left(usize::from(pieces[0] == Some(".")));
    } else {
        reverse_phrases(pieces, leftward, rightward);
    }
}

fn reverse_phrases(
    pieces: &mut [Piece],
    of: impl Fn(&Piece) -> bool,
    among: impl Fn(&Piece) -> bool,
) {
    for part in pieces.split_mut(among) {
        if let Some((first, last)) = part.iter().position(&of).zip(part.iter().rposition(&of)) {
            part[first..=last].reverse();
        }
    }
}

fn is_leftward(text: &str) -> bool {
    text.starts_with(|first: char| ('\u{590}'..='\u{8ff}').contains(&first) && !first.is_numeric())
}
