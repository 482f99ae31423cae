//! One review, written natively for each place that shows it. No I/O.
//!
//! A comment is laid out once, as a small neutral tree. Each [`Medium`] writes that tree in its
//! own markup and says how much of it fits in one post.

mod frame;
mod html;
mod layout;
mod media;
mod sarif;
mod split;
mod text;
mod tree;
mod wording;

use reqreview_review::Review;

pub use frame::{Frame, Link};
pub use html::html;
pub use layout::history;
pub use media::{Adf, Markdown, Medium, Slack, SlackMessage, Storage};
pub use sarif::sarif;
pub use split::MAX_POSTS;
pub use text::{Excerpt, is_unprintable, printable};
pub use wording::{advice, caveats, counted, has_failed, still_open, title, verdict};

/// The whole review, in one to [`MAX_POSTS`] posts that each fit the medium.
pub fn review<M: Medium>(review: &Review, frame: &Frame) -> Vec<M::Post> {
    split::posts::<M>(review, frame).iter().map(|blocks| M::write(blocks)).collect()
}

/// The whole review as one Markdown text, however long.
pub fn markdown(review: &Review, frame: &Frame) -> String {
    self::review::<Markdown>(review, frame).concat()
}

/// The verdict and a link, for readers who may not be allowed to see the document.
///
/// Holds no document or model text, and leaves out the frame's subject.
pub fn counts<M: Medium>(review: &Review, link: &Link, frame: &Frame) -> M::Post {
    M::write(&split::single::<M>(layout::counts(review, link, frame), frame))
}

/// A short message in place of a review.
pub fn notice<M: Medium>(text: &str, frame: &Frame) -> M::Post {
    M::write(&split::single::<M>(layout::notice(text, frame), frame))
}
