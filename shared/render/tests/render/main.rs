//! Rendering, checked by reading each format back as its service would.

mod comment;
mod posting;
mod properties;
mod read_back;
mod reports;
mod samples;
