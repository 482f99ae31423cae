//! Rules, prompts, gates and the verification loop. No I/O: the caller supplies a [`Model`].

mod finding;
mod model;
mod record;
mod review;
pub mod rules;
mod standards;

pub use finding::{Finding, Severity, kind};
pub use model::{Answer, Call, Model, ModelError, Models, Purpose, Usage};
pub use record::Record;
pub use review::{
    Change, Dismissal, FixedFinding, ReadClause, Review, Status, UnfollowedCommand, UnmetCriterion,
};
pub use standards::{Budget, Standards};
