//! The places that show a comment.

mod adf;
mod markdown;
mod slack;
mod storage;

use reqreview_review::Record;

pub use adf::Adf;
pub use markdown::Markdown;
pub use slack::{Slack, SlackMessage};
pub use storage::Storage;

use crate::tree::Block;

pub trait Medium {
    type Post;

    /// What the blocks of one post may add up to, in the unit of [`Self::size`].
    const ROOM: usize;
    const QUOTED_FACTS: usize = Record::QUOTED_FACTS;
    /// Whether folds go after everything that stays in view even in a single post.
    const FOLDS_LAST: bool = false;

    /// At least what the block adds to a post.
    fn size(block: &Block) -> usize;

    fn write(blocks: &[Block]) -> Self::Post;
}

/// Invisible, and keeps its neighbours from being read as a mention or as markup.
const ZERO_WIDTH_SPACE: char = '\u{200b}';
