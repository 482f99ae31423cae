//! Runs the built binaries as AWS would: under the Lambda emulator, against moto.

mod aws;
mod deployment;
pub mod events;
mod function;
mod moto;
mod paths;
mod process;
mod stack;

pub use aws::{Message, Queue, Secret};
pub use deployment::{Answer, Delivery, Deployment, Options, SIGNING_SECRET, WEBHOOK_SECRET};
pub use function::Function;
pub use moto::{aws_call, aws_environment, create_stack, moto_url};
pub use paths::{binary, repository, tool};
pub use stack::Stack;
