//! Gathers glyphs into lines. Distances are in ems: multiples of the font size.

use pdf_extract::{Document, MediaBox, OutputDev, OutputError, Transform};

use crate::limits::MAX_TEXT_BYTES;
use crate::readers::text::list_item;

const WORD_GAP: f64 = 0.15;
const CELL_GAP: f64 = 0.85;
/// Lets a superscript stay on its line.
const BASELINE_DRIFT: f64 = 0.6;

/// Of Courier and its kin, and of Consolas.
const MONOSPACE_WIDTHS: [f64; 2] = [0.6, 0.55];

/// Text on one baseline with no wide gap in it.
pub struct Line {
    pub text: String,
    pub left: f64,
    pub right: f64,
    /// Rises towards the top of the page.
    pub baseline: f64,
    pub size: f64,
    pub is_monospace: bool,
}

/// The lines of the document's first page in the order drawn, unless most glyphs name no character.
pub fn lines(document: &Document) -> Option<Vec<Line>> {
    let mut collector = Collector::default();
    pdf_extract::output_doc_page(document, &mut collector, 1).ok()?;
    for line in &mut collector.lines {
        // Some fonts call every hyphen a soft one, but only one that ends a line can be.
        let text = line.text.trim_end();
        let (body, last) = text.split_at(text.floor_char_boundary(text.len().saturating_sub(1)));
        line.text = body.replace('\u{ad}', "-") + last;
    }
    (collector.unknown * 2 <= collector.glyphs).then_some(collector.lines)
}

#[derive(Default)]
struct Collector {
    lines: Vec<Line>,
    glyphs: usize,
    unknown: usize,
    bytes: usize,
}

impl Collector {
    fn add(&mut self, glyph: Line) {
        let is_blank = glyph.text.trim().is_empty();
        let open = self.lines.last_mut().filter(|line| {
            let (gap, em) = (glyph.left - line.right, line.size.max(glyph.size));
            let follows_bullet =
                || line.text.len() < 8 && list_item(&format!("{} ", line.text)) == Some("");
            (glyph.baseline - line.baseline).abs() < BASELINE_DRIFT * em
                && glyph.left > line.left - em
                && (gap < CELL_GAP * em || follows_bullet())
        });
        let Some(line) = open else { return self.lines.extend((!is_blank).then_some(glyph)) };
        let follows_digit = line.text.ends_with(|character: char| character.is_ascii_digit());
        if glyph.left - line.right > WORD_GAP * glyph.size {
            line.text.push(' ');
        } else if follows_digit
            && glyph.baseline - line.baseline > 0.2 * line.size
            && glyph.text.starts_with(char::is_numeric)
        {
            // Keeps 10³ from reading as 103.
            let is_in_exponent = line.text.chars().rev().take(4).any(|character| character == '^');
            line.text.extend((!is_in_exponent).then_some('^'));
        }
        // A bullet can be larger than its text.
        if glyph.text.starts_with(char::is_alphabetic)
            && (glyph.size > line.size || line.text.chars().nth(2).is_none())
        {
            line.size = glyph.size;
        }
        line.text.push_str(&glyph.text);
        line.right = glyph.right;
        line.is_monospace &= glyph.is_monospace || is_blank;
    }
}

impl OutputDev for Collector {
    fn output_character(
        &mut self,
        matrix: &Transform,
        width: f64,
        spacing: f64,
        size: f64,
        text: &str,
    ) -> Result<(), OutputError> {
        self.glyphs += 1;
        self.bytes += text.len();
        if text
            .chars()
            .all(|character| character == '\0' || character == char::REPLACEMENT_CHARACTER)
        {
            self.unknown += 1;
        } else if self.bytes <= MAX_TEXT_BYTES + text.len() {
            // Measured along the text, so that a rotated page reads like any other.
            let stretch = matrix.m11.hypot(matrix.m12);
            let (cosine, sine) = (matrix.m11 / stretch, matrix.m12 / stretch);
            let left = matrix.m31 * cosine + matrix.m32 * sine;
            self.add(Line {
                text: without_ligature(text).to_owned(),
                left,
                right: left + (width * size + spacing.min(WORD_GAP * size)) * stretch,
                baseline: matrix.m32 * cosine - matrix.m31 * sine,
                size: size.abs() * matrix.m21.hypot(matrix.m22),
                is_monospace: MONOSPACE_WIDTHS.iter().any(|known| (width - known).abs() < 0.004),
            });
        }
        Ok(())
    }

    fn begin_page(
        &mut self,
        _: u32,
        _: &MediaBox,
        _: Option<(f64, f64, f64, f64)>,
    ) -> Result<(), OutputError> {
        Ok(())
    }

    fn end_page(&mut self) -> Result<(), OutputError> {
        Ok(())
    }

    fn begin_word(&mut self) -> Result<(), OutputError> {
        Ok(())
    }

    fn end_word(&mut self) -> Result<(), OutputError> {
        Ok(())
    }

    fn end_line(&mut self) -> Result<(), OutputError> {
        Ok(())
    }
}

fn without_ligature(glyph: &str) -> &str {
    match glyph {
        "ﬀ" => "ff",
        "ﬁ" => "fi",
        "ﬂ" => "fl",
        "ﬃ" => "ffi",
        "ﬄ" => "ffl",
        _ => glyph,
    }
}
