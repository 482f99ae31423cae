//! The opening panel and the footer of each kind of post.

use reqreview_review::{Review, Status};

use crate::text::start_of;
use crate::tree::{Line, Tone};
use crate::wording::{self, AGENT, counted};
use crate::{Frame, Link};

/// More notes than this are counted, so that the opening always leaves room for findings.
const NOTES: usize = 12;

pub fn opening(review: &Review, frame: &Frame, left_out: usize) -> (Tone, Vec<Line>) {
    let mut lines = vec![headline(&wording::verdict(review))];
    lines.extend(frame.subject.iter().map(|it| Line::paragraph().plain("Reviewed: ").link(it)));
    if left_out > 0 {
        let findings = counted(left_out, "finding");
        let how = frame.how_to_get_all.as_deref().unwrap_or_default();
        let text = format!(
            "{findings} left out for lack of room, repeats and the least severe first. {how}"
        );
        lines.push(Line::paragraph().plain(text.trim_end()));
    }
    let caveats: Vec<Link> = wording::caveats(review).into_iter().map(Link::from).collect();
    lines.extend(notes(&caveats).chain(notes(&frame.notes)));
    (tone(review), lines)
}

pub fn continuation(part: usize, parts: usize) -> Vec<Line> {
    vec![headline(&format!("part {part} of {parts}."))]
}

pub fn counts(review: &Review, link: &Link, frame: &Frame) -> (Tone, Vec<Line>) {
    let mut lines = vec![headline(&wording::verdict(review))];
    lines.extend(wording::fallback(review).map(|text| Line::paragraph().plain(&text)));
    lines.extend(notes(&frame.notes));
    lines.push(Line::paragraph().link(link));
    (tone(review), lines)
}

pub fn notice(text: &str, frame: &Frame) -> (Tone, Vec<Line>) {
    let first = Line::paragraph().labelled(AGENT, text);
    (Tone::Neutral, std::iter::once(first).chain(notes(&frame.notes)).collect())
}

/// The footer of a review's first post, above the reference.
pub fn footer(review: &Review, frame: &Frame) -> Vec<Line> {
    let has_use = !review.findings.is_empty() || !review.dismissed.is_empty();
    let how_to_dismiss = frame.how_to_dismiss.as_ref().filter(|_| has_use);
    let version = frame.version.as_ref().map(|version| format!("{version} ")).unwrap_or_default();
    let made = format!("Reviewed {version}{}.", wording::reviewer(review));
    let instruction = how_to_dismiss.map(|text| Line::paragraph().instruction(text));
    instruction.into_iter().chain([Line::paragraph().plain(&made)]).collect()
}

pub fn checked_again(frame: &Frame) -> Option<Line> {
    let time = start_of(frame.checked_again.as_ref()?, 40);
    Some(Line::paragraph().plain(&format!("Last checked again, unchanged: {time}.")))
}

pub fn reference(frame: &Frame, part: usize, parts: usize) -> Option<Line> {
    frame.reference.map(|reference| Line::paragraph().plain(&reference(part, parts)))
}

fn headline(text: &str) -> Line {
    Line::paragraph().strong(&format!("{AGENT}: {text}"))
}

fn notes(notes: &[Link]) -> impl Iterator<Item = Line> {
    let unnamed = notes.len().saturating_sub(NOTES);
    let rest = (unnamed > 0).then(|| Link::from(format!("And {}.", counted(unnamed, "more note"))));
    let named = notes.iter().take(NOTES).filter(|note| !note.text.trim().is_empty()).cloned();
    named.chain(rest).map(|note| Line::paragraph().link(&note))
}

fn tone(review: &Review) -> Tone {
    match review.status {
        Status::Verified if review.ready => Tone::Good,
        Status::RulesOnly if review.fallback.is_none() => Tone::Neutral,
        _ => Tone::Warning,
    }
}
