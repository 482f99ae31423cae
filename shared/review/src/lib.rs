//! Rules, prompts, gates and the verification loop. No I/O: the caller supplies a [`Model`].

mod commands;
mod digest;
pub mod eval;
mod finding;
mod finding_id;
mod history;
mod model;
mod outline;
mod prompts;
mod record;
mod request;
mod review;
pub mod rules;
mod similarity;
mod standards;
mod standards_file;
mod unfinished;
mod verify;

pub use commands::Command;
pub use digest::digest;
pub use finding::{Finding, Severity, kind};
pub use model::{Answer, Call, Model, ModelError, Models, Purpose, Usage};
pub use outline::Outline;
pub use record::Record;
pub use request::{Request, fall_back, review};
pub use review::{
    Change, Dismissal, FixedFinding, ReadClause, Review, SavedReviewError, Status,
    UnfollowedCommand, UnmetCriterion,
};
pub use standards::{Budget, Standards};
pub use standards_file::StandardsError;
pub use unfinished::Unfinished;
