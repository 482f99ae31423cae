//! Fitting a review into posts.

use reqreview_review::Review;

use crate::layout::{self, Extent, Item};
use crate::tree::{Block, Line, Tone};
use crate::{Frame, Medium};

pub const MAX_POSTS: usize = 5;

/// Kept free in the first post for "checked again", so that adding it moves nothing.
const CHECKED_AGAIN_ROOM: usize = 400;
/// A reference is measured as at least this long, so that rewriting it moves nothing either.
const REFERENCE_ROOM: usize = 200;
/// No finding takes less room than this, so a hopeless number of them is never laid out.
const SMALLEST_FINDING: usize = 20;
/// When findings must be left out, history gives way first.
const SHORT_HISTORY: usize = 20;

pub fn posts<M: Medium>(review: &Review, frame: &Frame) -> Vec<Vec<Block>> {
    let findings = layout::by_worth(review);
    let whole = Extent { findings: &findings, history: usize::MAX, facts: M::QUOTED_FACTS };
    let attempt = |extent, markup| Plan::new::<M>(review, frame, extent, markup);
    let worst = |count: usize| {
        let extent = Extent { findings: &findings[..count], history: SHORT_HISTORY, ..whole };
        attempt(extent, Markup::Spare)
    };
    let plan = attempt(whole, Markup::Full)
        .or_else(|| attempt(whole, Markup::Spare))
        .or_else(|| worst(findings.len()))
        .or_else(|| most_that_fit(findings.len(), worst))
        .or_else(|| attempt(Extent { findings: &[], history: 0, facts: 0 }, Markup::Spare))
        .expect("a summary and a few counts fit in five posts");
    plan.into_posts(frame)
}

/// A post that is only a panel.
pub fn single<M: Medium>((tone, lines): (Tone, Vec<Line>), frame: &Frame) -> Vec<Block> {
    let panel = Block::Panel(tone, clipped::<M>(lines, M::ROOM / 3).0);
    let lines = layout::checked_again(frame).into_iter().chain(layout::reference(frame, 1, 1));
    std::iter::once(panel).chain(footer(lines.collect())).collect()
}

fn footer(lines: Vec<Line>) -> Option<Block> {
    (!lines.is_empty()).then_some(Block::Footer(lines))
}

fn most_that_fit(limit: usize, plan: impl Fn(usize) -> Option<Plan>) -> Option<Plan> {
    let (mut untried, mut best) = (0..limit + 1, None);
    while !untried.is_empty() {
        let count = untried.start + untried.len() / 2;
        match plan(count) {
            Some(plan) => (untried.start, best) = (count + 1, Some(plan)),
            None => untried.end = count,
        }
    }
    best
}

#[derive(Clone, Copy, PartialEq)]
enum Markup {
    Full,
    /// Collapsed entries are plain text, which makes room for more of them.
    Spare,
}

struct Plan {
    opening: Block,
    footer: Vec<Line>,
    bodies: Vec<Vec<Item>>,
}

impl Plan {
    fn new<M: Medium>(
        review: &Review,
        frame: &Frame,
        extent: Extent,
        markup: Markup,
    ) -> Option<Self> {
        let capacity = if frame.half_size { M::ROOM / 2 } else { M::ROOM };
        if extent.findings.len() / MAX_POSTS > capacity / SMALLEST_FINDING {
            return None;
        }
        let left_out = review.findings.len() - extent.findings.len();
        let (tone, opening) = layout::opening(review, frame, left_out);
        let opening = Block::Panel(tone, clipped::<M>(opening, capacity / 2).0);
        let footer = clipped::<M>(layout::footer(review, frame), capacity / 8).0;

        let room = |panel: &Block, mut footer: Vec<Line>| {
            let reference =
                frame.reference.map(|line| line(MAX_POSTS, MAX_POSTS)).unwrap_or_default();
            footer.push(Line::paragraph().plain(&format!("{reference:REFERENCE_ROOM$}")));
            let taken = M::size(panel) + M::size(&Block::Footer(footer));
            capacity.saturating_sub(taken)
        };
        let first_room = room(&opening, footer.clone()).saturating_sub(CHECKED_AGAIN_ROOM);
        let continuation = layout::continuation(MAX_POSTS, MAX_POSTS);
        let later_room = room(&Block::Panel(Tone::Neutral, continuation), Vec::new());

        let mut items = layout::body(review, extent);
        if markup == Markup::Spare {
            for item in items.iter_mut().filter(|item| item.fold.is_some()) {
                item.lines = item.lines.iter().map(Line::unstyled).collect();
            }
        }
        let largest = capacity / 4 * 3;
        let in_order =
            (!M::FOLDS_LAST).then(|| pack::<M>(items.iter().cloned(), &[first_room], largest));
        let bodies = in_order.flatten().or_else(|| {
            // The worst findings of every section belong in the first post, ahead of any fold.
            items.sort_by_key(|item| item.fold.is_some());
            let mut rooms = [later_room; MAX_POSTS];
            rooms[0] = first_room;
            pack::<M>(items.into_iter(), &rooms, largest)
        })?;
        Some(Self { opening, footer, bodies })
    }

    fn into_posts(mut self, frame: &Frame) -> Vec<Vec<Block>> {
        self.footer.extend(layout::checked_again(frame));
        let parts = self.bodies.len();
        let mut first = Some((self.opening, self.footer));
        let post = |(part, items)| {
            let (panel, mut lines) = first.take().unwrap_or_else(|| {
                (Block::Panel(Tone::Neutral, layout::continuation(part, parts)), Vec::new())
            });
            lines.extend(layout::reference(frame, part, parts));
            let mut blocks = vec![panel];
            blocks.extend(nest(items));
            blocks.extend(footer(lines));
            blocks
        };
        (1..).zip(self.bodies).map(post).collect()
    }
}

/// Fills one post after another. `None` when the items outlast the posts.
fn pack<M: Medium>(
    items: impl Iterator<Item = Item>,
    rooms: &[usize],
    largest: usize,
) -> Option<Vec<Vec<Item>>> {
    let mut posts = vec![Vec::new()];
    let mut room = rooms[0];
    for mut item in items {
        let size;
        (item.lines, size) = clipped::<M>(item.lines, largest);
        loop {
            let post: &mut Vec<Item> = posts.last_mut()?;
            let (heading, fold) = opened_by(&item, post.last());
            let needed = size + heading.iter().chain(&fold).map(M::size).sum::<usize>();
            if needed <= room {
                room -= needed;
                post.push(item);
                break;
            }
            room = *rooms.get(posts.len())?;
            posts.push(Vec::new());
        }
    }
    Some(posts)
}

/// The heading and the empty fold that an item needs after the one above it.
fn opened_by(item: &Item, above: Option<&Item>) -> (Option<Block>, Option<Block>) {
    let above = above.filter(|above| above.section == item.section);
    let heading = above.is_none().then_some(Block::Heading(item.section));
    let title = item.fold.as_ref().filter(|_| above.is_none_or(|above| above.fold != item.fold));
    (heading, title.map(|title| Block::Fold(title.clone(), Vec::new())))
}

fn nest(items: Vec<Item>) -> Vec<Block> {
    let mut blocks = Vec::new();
    let mut above = None;
    for mut item in items {
        let (heading, fold) = opened_by(&item, above.as_ref());
        blocks.extend(heading.into_iter().chain(fold));
        let entry = Block::Entry(std::mem::take(&mut item.lines));
        match blocks.last_mut() {
            Some(Block::Fold(_, entries)) if item.fold.is_some() => entries.push(entry),
            _ => blocks.push(entry),
        }
        above = Some(item);
    }
    blocks
}

/// The lines and their size. Their longest runs are cut only when no post could hold them whole.
fn clipped<M: Medium>(mut lines: Vec<Line>, room: usize) -> (Vec<Line>, usize) {
    const SHORTEST: usize = 16;
    lines.retain(|line| !line.runs.is_empty());
    let mut longest = room;
    loop {
        let size = M::size(&Block::Entry(lines.clone()));
        if size <= room || longest < SHORTEST {
            return (lines, size);
        }
        longest = longest / 3 * 2;
        lines.iter_mut().for_each(|line| line.clip(longest));
    }
}
