//! The verification loop, through its one call, against scripted models.

mod commands;
mod convergence;
mod erratic;
mod gates;
mod grading;
mod long_documents;
mod moves;
mod resuming;
mod script;
mod standards;
