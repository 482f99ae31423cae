//! Fails the build on a bad reqreview.toml, so that none is ever deployed.

use reqreview_review::Standards;

fn main() {
    println!("cargo::rerun-if-changed=../../reqreview.toml");
    if let Err(error) = Standards::parse(include_str!("../../reqreview.toml")) {
        for line in format!("reqreview.toml: {error}").lines() {
            println!("cargo::error={line}");
        }
    }
}
