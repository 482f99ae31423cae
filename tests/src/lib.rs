//! Fakes, system tests and the benchmark.
