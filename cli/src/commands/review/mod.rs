//! `reqreview review`: files, folders, standard input, pages and tickets.

mod input;
mod output;
mod previous;
mod reviewer;
mod terminal;
mod watch;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::ValueHint;
use reqreview_render::has_failed;
use reqreview_review::Severity;

use input::Input;
use output::{Format, Output};
use reviewer::Reviewer;

#[derive(clap::Args)]
pub struct Args {
    /// Files, folders, page or ticket URLs, or - for standard input
    #[arg(required = true, value_name = "PATH", value_hint = ValueHint::AnyPath)]
    paths: Vec<PathBuf>,
    /// openai:ID, anthropic:ID, bedrock:ID or rules [default: REVIEW_MODEL, else rules]
    #[arg(long, value_parser = reqreview_models::reviewer_name)]
    model: Option<String>,
    /// The model that checks the review [default: GRADER_MODEL, else the reviewer]
    #[arg(long, value_name = "MODEL", value_parser = reqreview_models::grader_name)]
    grader: Option<String>,
    /// What to print
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    /// Exit with 1 when an open finding is this severe or worse: high, medium or low
    #[arg(long, value_name = "SEVERITY")]
    fail_on: Option<Severity>,
    /// The team's standards [default: ./reqreview.toml, if there is one]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// An earlier run's JSON output: review what changed, and say what is fixed and what is new
    #[arg(long, value_name = "FILE")]
    previous: Option<PathBuf>,
    /// Review all of the text again, changed or not
    #[arg(long)]
    force: bool,
    /// Post the review of a page or a ticket there as a comment
    #[arg(long)]
    post: bool,
    /// Write each model call's prompt, schema, answer, time and tokens into this folder
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    transcript: Option<PathBuf>,
    /// A file name for standard input, whose extension gives its format [default: Markdown]
    #[arg(long, value_name = "NAME")]
    stdin_name: Option<String>,
}

pub async fn run(args: Args) -> Result<ExitCode> {
    let inputs = input::expand(&args.paths, args.stdin_name.as_deref())?;
    anyhow::ensure!(
        !args.post || inputs.iter().any(|input| matches!(input, Input::Url(_))),
        "--post needs the URL of a Confluence page or a Jira ticket"
    );
    let reviewer = Reviewer::new(&args, inputs.len()).await?;
    let mut output = Output::new(args.format, inputs.len());

    let (mut any_failed, mut is_met) = (false, false);
    for input in &inputs {
        let review = reviewer.review(input).await;
        any_failed |= has_failed(&review) || reviewer.has_failed_to_post.get();
        is_met |= (args.fail_on)
            .is_some_and(|least| review.findings.iter().any(|finding| finding.severity >= least));
        output.add(review)?;
        // With nobody reading, the rest matters only for what else it does.
        if output.is_closed() && args.fail_on.is_none() && !args.post {
            break;
        }
    }
    output.finish()?;
    Ok(ExitCode::from(if any_failed { 2 } else { u8::from(is_met) }))
}
