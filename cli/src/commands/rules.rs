//! `reqreview rules`: list the rules, or explain one.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use reqreview_review::Standards;
use reqreview_review::rules::{self, Rule};

use crate::local;

#[derive(clap::Args)]
pub struct Args {
    /// The rule to explain
    name: Option<String>,
    /// Print the whole reference as Markdown
    #[arg(long, conflicts_with = "name")]
    markdown: bool,
    /// The team's standards, which say what is on [default: ./reqreview.toml]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let text = match &args.name {
        Some(name) => named(name)?.explanation(),
        None if args.markdown => rules::reference(),
        None => list(&local::standards(args.config.as_deref())?),
    };
    local::print(text.as_bytes())?;
    Ok(ExitCode::SUCCESS)
}

fn named(name: &str) -> Result<&'static Rule> {
    let wanted = name.to_lowercase().replace('-', "_");
    let rule = rules::ALL.iter().find(|rule| rule.name == wanted);
    rule.with_context(|| format!("there is no rule named {name:?}; `reqreview rules` lists them"))
}

fn list(standards: &Standards) -> String {
    let width = rules::ALL.iter().map(|rule| rule.name.len()).max().unwrap_or_default();
    let line = |rule: &Rule| {
        let state = if rule.is_on(standards) { "on" } else { "off" };
        format!("{:width$}  {:6}  {state:3}  {}\n", rule.name, rule.severity, rule.summary)
    };
    rules::ALL.iter().map(line).collect()
}
