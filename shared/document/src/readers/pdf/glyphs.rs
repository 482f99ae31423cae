//! Collects what the extractor finds on a page: its glyphs, and the rules that may strike them out.

use pdf_extract::{ColorSpace, Document, MediaBox, OutputDev, OutputError, Path, Transform};
use unicode_normalization::UnicodeNormalization;

use super::lines::WORD_GAP;
use super::strikes::{self, Area, Point};
use crate::limits::MAX_TEXT_BYTES;

/// Of Courier and its kin, and of Consolas.
const MONOSPACE_WIDTHS: [f64; 2] = [0.6, 0.55];
/// In ems above the baseline.
const MID_HEIGHT: f64 = 0.32;
/// Fewer unknown glyphs in a row are a bullet or an icon.
const SHORTEST_LOST_WORD: usize = 3;

/// Measured along the text, so that a rotated page reads like any other.
pub struct Glyph {
    pub text: String,
    pub left: f64,
    pub right: f64,
    pub baseline: f64,
    pub size: f64,
    pub is_monospace: bool,
    pub is_struck: bool,
    /// Where on the page a line through the glyph would start and end.
    pub waist: [Point; 2],
}

impl Glyph {
    pub fn is_blank(&self) -> bool {
        self.text.trim().is_empty()
    }
}

#[derive(Default)]
pub struct Drawing {
    /// In the order drawn.
    pub glyphs: Vec<Glyph>,
    pub rules: Vec<Area>,
    pub has_lost_words: bool,
    unknown: usize,
    unknown_in_a_row: usize,
}

impl Drawing {
    /// `None` when the extractor fails or most glyphs name no character.
    pub fn of_first_page(document: &Document) -> Option<Self> {
        let mut drawing = Self::default();
        let is_whole = pdf_extract::output_doc_page(document, &mut drawing, 1).is_ok();
        (drawing.is_overfull() || (is_whole && drawing.unknown <= drawing.glyphs.len()))
            .then_some(drawing)
    }

    pub fn is_overfull(&self) -> bool {
        self.glyphs.len() > MAX_TEXT_BYTES
    }
}

impl OutputDev for Drawing {
    fn output_character(
        &mut self,
        matrix: &Transform,
        width: f64,
        spacing: f64,
        size: f64,
        text: &str,
    ) -> Result<(), OutputError> {
        if text.chars().all(|character| matches!(character, '\0' | char::REPLACEMENT_CHARACTER)) {
            self.unknown += 1;
            self.unknown_in_a_row += 1;
            self.has_lost_words |= self.unknown_in_a_row >= SHORTEST_LOST_WORD;
            return Ok(());
        }
        if self.is_overfull() {
            return Err(std::fmt::Error.into());
        }
        self.unknown_in_a_row = 0;
        let stretch = matrix.m11.hypot(matrix.m12);
        let (cosine, sine) = (matrix.m11 / stretch, matrix.m12 / stretch);
        let left = matrix.m31 * cosine + matrix.m32 * sine;
        self.glyphs.push(Glyph {
            text: if text.contains(is_glyph_variant) { text.nfkc().collect() } else { text.into() },
            left,
            right: left + (width * size + spacing.min(WORD_GAP * size)) * stretch,
            baseline: matrix.m32 * cosine - matrix.m31 * sine,
            size: size.abs() * matrix.m21.hypot(matrix.m22),
            is_monospace: MONOSPACE_WIDTHS.iter().any(|known| (width - known).abs() < 0.004),
            is_struck: false,
            waist: [0.0, width].map(|x| strikes::on_page(matrix, x * size, MID_HEIGHT * size)),
        });
        Ok(())
    }

    /// The text layer passes the line's width as its colour.
    fn stroke(
        &mut self,
        matrix: &Transform,
        _: &ColorSpace,
        width: &[f64],
        path: &Path,
    ) -> Result<(), OutputError> {
        self.rules.extend(strikes::areas(matrix, path, width.first().copied().unwrap_or(1.0)));
        Ok(())
    }

    fn fill(
        &mut self,
        matrix: &Transform,
        _: &ColorSpace,
        _: &[f64],
        path: &Path,
    ) -> Result<(), OutputError> {
        self.rules.extend(strikes::areas(matrix, path, 0.0));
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

/// Ligatures, Arabic letter shapes, and the radicals that share a glyph with a Chinese character.
fn is_glyph_variant(character: char) -> bool {
    matches!(character, '\u{fb00}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}' | '\u{2f00}'..='\u{2fd5}')
}
