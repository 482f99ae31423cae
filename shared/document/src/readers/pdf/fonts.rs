//! Works around the ways in which the extractor misreads fonts.

use std::collections::BTreeSet;

use memchr::memmem;
use pdf_extract::{Document, Object, ObjectId};

use crate::limits::MAX_DEPTH;

const GLYPHS_IN_A_FONT: i64 = 1 << 16;
/// For all fonts together.
const MAX_WIDTHS: i64 = 8 * GLYPHS_IN_A_FONT;

pub fn repair(document: &mut Document) {
    let mut budget = MAX_WIDTHS;
    let fonts = document.objects.iter().filter_map(|(&id, object)| {
        let font = object.as_dict().ok().filter(|font| font.has(b"CIDSystemInfo"))?;
        let widths = font.get_deref(b"W", document).and_then(Object::as_array).ok()?;
        Some((id, listed_widths(document, widths, &mut budget)?))
    });
    for (id, widths) in fonts.collect::<Vec<_>>() {
        if let Ok(font) = document.get_dictionary_mut(id) {
            font.set("W", widths);
        }
    }
    let mut programs = BTreeSet::new();
    document.objects.values().for_each(|object| collect_programs(object, &mut programs));
    for id in programs {
        if let Ok(program) = document.get_object_mut(id).and_then(Object::as_stream_mut)
            && (nesting(&program.content) > MAX_DEPTH
                || mapped_codes(&program.content) > 2 * GLYPHS_IN_A_FONT as u64)
        {
            program.set_content(Vec::new());
        }
    }
}

/// The extractor ignores widths that are given as `first last width`, and then misplaces the
/// spaces between words. This writes them as `first [width …]`.
fn listed_widths(
    document: &Document,
    mut widths: &[Object],
    budget: &mut i64,
) -> Option<Vec<Object>> {
    let mut listed = Vec::new();
    while let [first, second, rest @ ..] = widths {
        let (run, used) = match document.dereference(second).ok()?.1 {
            Object::Array(run) => {
                *budget -= run.len() as i64;
                ((*budget >= 0).then(|| run.clone())?, 0)
            }
            last => {
                let count = last
                    .as_i64()
                    .ok()?
                    .checked_sub(first.as_i64().ok()?)?
                    .clamp(0, GLYPHS_IN_A_FONT)
                    + 1;
                *budget -= count;
                let width = Object::Real(rest.first()?.as_float().ok()?);
                ((*budget >= 0).then(|| vec![width; count as usize])?, 1)
            }
        };
        listed.extend([first.clone(), Object::Array(run)]);
        widths = &rest[used..];
    }
    Some(listed)
}

/// The character maps and Type 1 fonts, which are PostScript.
fn collect_programs(object: &Object, programs: &mut BTreeSet<ObjectId>) {
    for (key, value) in object.as_dict().into_iter().flatten() {
        match (&key[..], value) {
            (b"ToUnicode" | b"Encoding" | b"FontFile", Object::Reference(id)) => {
                programs.extend([*id])
            }
            _ => collect_programs(value, programs),
        }
    }
}

/// The extractor parses PostScript by recursion, as far as a font's encrypted part.
fn nesting(program: &[u8]) -> usize {
    let readable = &program[..memmem::find(program, b"eexec").unwrap_or(program.len())];
    let depths = readable.iter().scan(0_usize, |depth, byte| {
        *depth = (*depth + usize::from(b"[{(<".contains(byte)))
            .saturating_sub(usize::from(b"]})>".contains(byte)));
        Some(*depth)
    });
    depths.max().unwrap_or_default()
}

/// How many codes a character map's ranges cover. The extractor stores each one, and a range can
/// claim four thousand million.
fn mapped_codes(stream: &[u8]) -> u64 {
    let Some(start) = memmem::find(stream, b"beginbfrange") else { return 0 };
    let map = String::from_utf8_lossy(&stream[start..]);
    let sections =
        map.split("beginbfrange").filter_map(|section| section.split("endbfrange").next());
    // A range is `<low> <high> <target>` or `<low> <high> [<target> …]`.
    let runs =
        sections.flat_map(|section| section.split(']')).filter_map(|run| run.split('[').next());
    let ranges = runs.flat_map(|run| {
        let code = |hex: &str| {
            u64::from_str_radix(&hex.split('>').next()?.replace(char::is_whitespace, ""), 16).ok()
        };
        let codes: Vec<u64> =
            run.split('<').skip(1).map(|hex| code(hex).unwrap_or(u64::MAX)).collect();
        codes
            .chunks(3)
            .map(|range| range[range.len().min(2) - 1].saturating_sub(range[0]))
            .collect::<Vec<_>>()
    });
    ranges.fold(0, u64::saturating_add)
}
