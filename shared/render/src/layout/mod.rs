//! What a comment says, and in which order.

mod findings;
mod history;
mod surround;

use reqreview_review::{Finding, Review};

pub use findings::by_worth;
pub use surround::{checked_again, continuation, counts, footer, notice, opening, reference};

use crate::text::Excerpt;
use crate::tree::Line;
use crate::wording::counted;

/// The most that one item lists, so that a long list can be split between posts.
const LISTED: usize = 8;

/// A piece of the body that is never split between posts.
#[derive(Debug, Clone)]
pub struct Item {
    pub section: &'static str,
    /// The title that it is collapsed under, with its neighbours of the same title.
    pub fold: Option<String>,
    pub lines: Vec<Line>,
}

/// How much of a review the body shows.
#[derive(Clone, Copy)]
pub struct Extent<'a> {
    /// In the order of [`by_worth`].
    pub findings: &'a [&'a Finding],
    /// The most to name of each: fixed findings, dismissals, and commands not followed.
    pub history: usize,
    pub facts: usize,
}

pub fn body(review: &Review, extent: Extent) -> Vec<Item> {
    let mut items = Vec::new();
    if !review.summary.trim().is_empty() {
        let lines = vec![Line::paragraph().plain(review.summary.trim())];
        items.push(Item { section: "Summary", fold: None, lines });
    }
    items.extend(findings::items(review, extent.findings));
    items.extend(facts(review, extent.facts));
    items.extend(history::items(review, extent.history));
    items
}

/// The sections on fixed findings, dismissals and commands not followed, as printable lines.
pub fn history(review: &Review) -> Vec<(&'static str, Vec<String>)> {
    let items = history::items(review, usize::MAX);
    let section = |items: &[Item]| {
        (items[0].section, items.iter().flat_map(|item| &item.lines).map(Line::text).collect())
    };
    items.chunk_by(|above, below| above.section == below.section).map(section).collect()
}

fn facts(review: &Review, most: usize) -> Vec<Item> {
    let total = review.confirmed_facts.len();
    let quoted = review.confirmed_facts.iter().take(most).filter_map(|&id| review.clause(id));
    let bullets = quoted.map(|fact| Line::bullet().plain(&Excerpt::new(&fact.text, None).after));
    let title = format!("{} with no fault found", counted(total, "requirement"));
    list("Confirmed Facts", Some(title), bullets.collect(), total)
}

/// Bullets as items, with a count of those of the `total` that are not named.
fn list(
    section: &'static str,
    fold: Option<String>,
    mut bullets: Vec<Line>,
    total: usize,
) -> Vec<Item> {
    bullets.retain(|bullet| !bullet.runs.is_empty());
    if total > bullets.len() {
        let unnamed = total - bullets.len();
        bullets.push(Line::paragraph().plain(&format!("And {unnamed} more, not listed here.")));
    }
    let item = |lines: &[Line]| Item { section, fold: fold.clone(), lines: lines.to_vec() };
    bullets.chunks(LISTED).map(item).collect()
}
