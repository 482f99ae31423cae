//! The `reqreview` command line.

mod commands;
mod local;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use commands::{doctor, eval, review, rules, serve, setup};

#[derive(Parser)]
#[command(name = "reqreview", version, about)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Review files, folders, Confluence pages or Jira tickets
    Review(review::Args),
    /// List the rules, or explain one
    Rules(rules::Args),
    /// Score the rules or a model on labelled files
    Eval(eval::Args),
    /// Run the routes and the worker in one process, with no AWS account
    Serve(serve::Args),
    /// Print the Slack and Automation set-up, and store tokens in a stack's secrets
    Setup(setup::Args),
    /// Check the local settings or a stack's, and name the fix for each fault
    Doctor(doctor::Args),
    /// Print a shell completion script
    Completions { shell: clap_complete::Shell },
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> ExitCode {
    reqreview_document::isolate_pdf_reading();
    let outcome = match Cli::parse().command {
        Command::Review(args) => review::run(args).await,
        Command::Rules(args) => rules::run(args),
        Command::Eval(args) => eval::run(args).await,
        Command::Serve(args) => serve::run(args).await,
        Command::Setup(args) => setup::run(args).await,
        Command::Doctor(args) => doctor::run(args).await,
        Command::Completions { shell } => {
            // Generated in memory, because the generator panics on a closed pipe.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "reqreview", &mut script);
            local::print(&script).map(|_| ExitCode::SUCCESS)
        }
    };
    outcome.unwrap_or_else(|error| {
        format!("error: {error:#}").lines().for_each(local::tell);
        ExitCode::from(2)
    })
}
