//! Finds struck-out text, which in a PDF is ordinary text with a line or an annotation over it.

use pdf_extract::{Document, ObjectId, Path, PathOp, Transform};

use super::glyphs::Glyph;

/// In ems, from a glyph's waist. An underline is three times as far.
const REACH: f64 = 0.16;
/// In ems. Anything thicker is a highlight or a background.
const MAX_THICKNESS: f64 = 0.2;
/// In points. Rules this close are pieces of one.
const SEAM: f64 = 0.3;

/// On the page, in points.
pub type Point = [f64; 2];

#[derive(Clone, Copy)]
pub struct Area {
    low: Point,
    high: Point,
}

impl Area {
    fn around(points: impl Iterator<Item = Point>) -> Option<Self> {
        points.map(|point| Self { low: point, high: point }).reduce(Self::union)
    }

    fn union(self, other: Self) -> Self {
        Self {
            low: [0, 1].map(|axis| self.low[axis].min(other.low[axis])),
            high: [0, 1].map(|axis| self.high[axis].max(other.high[axis])),
        }
    }

    fn length(&self, axis: usize) -> f64 {
        self.high[axis] - self.low[axis]
    }

    fn middle(&self, axis: usize) -> f64 {
        self.low[axis].midpoint(self.high[axis])
    }

    fn spans(&self, axis: usize, glyph: &Glyph) -> bool {
        (self.low[axis]..=self.high[axis]).contains(&middle(glyph, axis))
    }
}

pub fn on_page(matrix: &Transform, x: f64, y: f64) -> Point {
    [x * matrix.m11 + y * matrix.m21 + matrix.m31, x * matrix.m12 + y * matrix.m22 + matrix.m32]
}

/// The area of each figure in a path that is drawn with a pen of the given width.
pub fn areas(matrix: &Transform, path: &Path, pen: f64) -> impl Iterator<Item = Area> {
    let figures = path.ops.chunk_by(|_, next| matches!(next, PathOp::LineTo(..)));
    figures.filter_map(move |figure| {
        let corners = figure.iter().flat_map(|step| match *step {
            PathOp::MoveTo(x, y) | PathOp::LineTo(x, y) => vec![(x, y)],
            PathOp::Rect(x, y, width, height) => vec![(x, y), (x + width, y + height)],
            _ => Vec::new(),
        });
        let mut area = Area::around(corners.map(|(x, y)| on_page(matrix, x, y)))?;
        let thin = usize::from(area.length(1) < area.length(0));
        let half = pen * matrix.m11.hypot(matrix.m12) / 2.0;
        area.low[thin] -= half;
        area.high[thin] += half;
        Some(area)
    })
}

/// What the page's StrikeOut annotations cover.
pub fn annotated(document: &Document, page: ObjectId) -> Vec<Area> {
    let entry = |dictionary, key: &str| {
        pdf_extract::Dictionary::get_deref(dictionary, key.as_bytes(), document).ok()
    };
    let listed = document.get_dictionary(page).ok().and_then(|page| entry(page, "Annots"));
    let areas =
        listed.and_then(|list| list.as_array().ok()).into_iter().flatten().filter_map(|item| {
            let annotation = document.dereference(item).ok()?.1.as_dict().ok()?;
            entry(annotation, "Subtype")?.as_name().ok().filter(|kind| kind == b"StrikeOut")?;
            let corners = entry(annotation, "QuadPoints").or_else(|| entry(annotation, "Rect"))?;
            let numbers =
                corners.as_array().ok()?.iter().map(|number| number.as_float().map(f64::from));
            let numbers: Vec<f64> = numbers.collect::<Result<_, _>>().ok()?;
            let quads = numbers.chunks(8).map(|quad| quad.as_chunks().0.iter().copied());
            Some(quads.filter_map(Area::around).collect::<Vec<_>>())
        });
    areas.flatten().collect()
}

pub fn mark(glyphs: &mut [Glyph], rules: &[Area], annotated: &[Area]) {
    for glyph in glyphs.iter_mut() {
        glyph.is_struck = annotated.iter().any(|area| area.spans(0, glyph) && area.spans(1, glyph));
    }
    // Text on a rotated page runs along the second axis.
    for (along, across) in [(0, 1), (1, 0)] {
        let rules = joined(rules, along, across);
        let extent =
            |glyph: &Glyph, axis: usize| (glyph.waist[1][axis] - glyph.waist[0][axis]).abs();
        let mut level: Vec<&mut Glyph> = glyphs
            .iter_mut()
            .filter(|glyph| {
                !rules.is_empty() && extent(glyph, across) <= extent(glyph, along) / 10.0
            })
            .collect();
        level.sort_by(|one, other| middle(one, across).total_cmp(&middle(other, across)));
        let reach = REACH * level.iter().map(|glyph| glyph.size).fold(0.0, f64::max);
        for rule in rules {
            let [start, end] = [-reach, reach].map(|offset| {
                level.partition_point(|glyph| middle(glyph, across) < rule.middle(across) + offset)
            });
            strike(level.get_mut(start..end).unwrap_or_default(), &rule, along, across);
        }
    }
}

fn strike(near: &mut [&mut Glyph], rule: &Area, along: usize, across: usize) {
    let crosses = |glyph: &Glyph| {
        rule.spans(along, glyph)
            && (middle(glyph, across) - rule.middle(across)).abs() < REACH * glyph.size
            && rule.length(across) < MAX_THICKNESS * glyph.size
    };
    let crossed: Vec<_> = near.iter_mut().filter(|glyph| crosses(glyph)).collect();
    let Some(text) = Area::around(crossed.iter().flat_map(|glyph| glyph.waist)) else { return };
    // A strike ends with its text. A border, a connector behind its label and an underline that
    // meets a subscript all run on.
    if rule.length(along) - text.length(along) < rule.length(along) / 4.0 + 0.4 * crossed[0].size {
        crossed.into_iter().for_each(|glyph| glyph.is_struck = true);
    }
}

/// The rules that run along an axis. Programs draw one in pieces, a piece for each run of text.
fn joined(rules: &[Area], along: usize, across: usize) -> Vec<Area> {
    let mut rules: Vec<Area> =
        rules.iter().copied().filter(|rule| rule.length(along) > rule.length(across)).collect();
    let track = |rule: &Area| [rule.low, rule.high].map(|edge| (edge[across] / SEAM) as i64);
    rules.sort_by(|one, other| {
        track(one).cmp(&track(other)).then(one.low[along].total_cmp(&other.low[along]))
    });
    rules.dedup_by(|next, rule| {
        let goes_on = track(next) == track(rule) && next.low[along] < rule.high[along] + SEAM;
        if goes_on {
            *rule = rule.union(*next);
        }
        goes_on
    });
    rules
}

fn middle(glyph: &Glyph, axis: usize) -> f64 {
    glyph.waist[0][axis].midpoint(glyph.waist[1][axis])
}
