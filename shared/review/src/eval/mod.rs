//! Scores findings against labelled requirements. The caller reviews each of a [`Set`]'s cases.

mod confusion;
#[cfg(test)]
mod resampling;
mod score;
mod set;

pub use confusion::Confusion;
pub use score::{Mistake, Scores};
pub use set::{Case, Set, SetError, Task};
