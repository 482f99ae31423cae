//! Puts each clause in its section, once all of the headings are known.

use super::titles::{TYPED_LEVEL, heads, outline_depth};
use crate::{ClauseKind, Document, Section};

#[derive(Clone, Copy)]
pub enum Mark {
    Heading {
        level: u8,
    },
    /// A clause that has a line to itself and the shape of a title.
    Title {
        is_bold: bool,
    },
    Panel,
    Note {
        cited_at: Option<usize>,
    },
    /// Of the innermost panel or note.
    End,
}

#[derive(Clone, Copy, Default)]
struct Place {
    section: Option<usize>,
    /// Under a heading in plain type, the next heading will look no different.
    is_plain: bool,
}

pub fn divide(document: &mut Document, marks: &[(usize, Mark)]) {
    let Document { clauses, sections, .. } = document;
    let mut marks = marks.iter().peekable();
    let mut place = Place::default();
    // Where to go back to after each open panel, and how many styled headings came before it.
    let (mut outside, mut styled): (Vec<(Place, usize)>, usize) = (Vec::new(), 0);
    for index in 0..clauses.len() {
        let mut level = None;
        while let Some(&(_, mark)) = marks.next_if(|(position, _)| *position == index) {
            match mark {
                Mark::Heading { level: own } => {
                    (level, place.is_plain) = (Some(own), own == TYPED_LEVEL);
                    styled += 1;
                }
                Mark::Title { is_bold } if heads(&clauses[index..], is_bold, place.is_plain) => {
                    level = Some(TYPED_LEVEL + outline_depth(&clauses[index].text));
                    place.is_plain = !is_bold;
                }
                Mark::Title { .. } => {}
                Mark::Panel => outside.push((place, styled)),
                Mark::Note { cited_at } => {
                    outside.push((place, styled));
                    place.section = cited_at.and_then(|citation| clauses.get(citation)?.section);
                }
                Mark::End => {
                    // People also use a panel as the banner of the section that follows.
                    let is_banner = clauses[..index]
                        .last()
                        .is_some_and(|last| last.kind == ClauseKind::Heading);
                    let outer = outside.pop().filter(|&(_, before)| before == styled && !is_banner);
                    place = outer.map_or(place, |(outer, _)| outer);
                }
            }
        }
        let clause = &mut clauses[index];
        if let Some(level) = level {
            clause.kind = ClauseKind::Heading;
            let parent = std::iter::successors(place.section, |&open| sections[open].parent)
                .find(|&open| sections[open].level < level);
            place.section = Some(sections.len());
            sections.push(Section { heading: clause.id, level, parent });
        }
        clause.section = place.section;
    }
}
