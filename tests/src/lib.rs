//! Fakes and harnesses for the system tests and the benchmark.

pub mod fakes;
pub mod files;
pub mod harness;
