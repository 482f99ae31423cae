//! `reqreview review`, through the built binary.

mod files;
mod formats;
mod model;
mod previous;
mod shell;
mod url;
