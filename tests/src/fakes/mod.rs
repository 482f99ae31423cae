//! Stateful stand-ins that refuse what the real services refuse.

mod api;
pub mod atlassian;
pub mod aws;
pub mod model;
pub mod reviewer;
pub mod server;
pub mod slack;
