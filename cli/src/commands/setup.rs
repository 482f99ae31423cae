//! `reqreview setup`: prints what to paste into Slack and Automation, and stores a stack's tokens.

mod guide;
pub mod stack;
mod tokens;

use std::io::Write;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use reqreview_settings::Setting;
use reqreview_triggers::Route;
use reqwest::Url;
use secrecy::ExposeSecret;

use guide::Target;
use stack::Stack;

#[derive(clap::Args)]
pub struct Args {
    /// The deployed stack, found with your AWS credentials and region
    #[arg(long, value_name = "NAME", default_value = stack::DEFAULT_NAME)]
    stack: String,
    /// Print the steps for this public address instead, such as a tunnel to `reqreview serve`
    #[arg(long, value_parser = base_url)]
    #[arg(conflicts_with_all = ["stack", "store", "store_from_env", "show_webhook_secret"])]
    url: Option<String>,
    /// Print only the Slack app manifest
    #[arg(long, group = "action")]
    manifest: bool,
    /// Ask for the tokens at hidden prompts and store them in the stack's secrets
    #[arg(long, group = "action")]
    store: bool,
    /// Store the tokens that are set in the environment, and keep the others
    #[arg(long, group = "action")]
    store_from_env: bool,
    /// Print only the value for the Automation rules' X-Webhook-Secret header
    #[arg(long, group = "action")]
    show_webhook_secret: bool,
}

pub async fn run(args: Args) -> Result<ExitCode> {
    let output = if args.store || args.store_from_env {
        store(&args).await?
    } else if args.show_webhook_secret {
        let settings = Stack::find(&args.stack).await?.settings().await?;
        let secret = settings.secret(Setting::ATLASSIAN_WEBHOOK_SECRET).context(
            "the stack has no ATLASSIAN_WEBHOOK_SECRET: export one and use --store-from-env",
        )?;
        secret.expose_secret().to_owned()
    } else {
        let target = target(&args).await?;
        if args.manifest { target.slack_manifest() } else { target.steps() }
    };
    writeln!(std::io::stdout(), "{}", output.trim_end())?;
    Ok(ExitCode::SUCCESS)
}

async fn target(args: &Args) -> Result<Target> {
    if let Some(url) = &args.url {
        return Ok(Target { base_url: url.clone(), stack: None });
    }
    let stack = Stack::find(&args.stack).await?;
    Ok(Target { base_url: base_url(stack.url(Route::Slack)?)?, stack: Some(stack.name) })
}

async fn store(args: &Args) -> Result<String> {
    let stack = Stack::find(&args.stack).await?;
    let values = if args.store_from_env {
        tokens::from_environment()?
    } else {
        tokens::from_prompts(&stack).await?
    };
    if values.is_empty() {
        return Ok("Nothing was given, so nothing changed.".to_owned());
    }
    stack.store(&values).await?;
    let names: Vec<&str> = values.iter().map(|(setting, _)| setting.name).collect();
    Ok(format!("Stored {} in stack {}. No deploy is needed.", names.join(", "), stack.name))
}

/// Takes a route's whole URL as well as the address before it.
pub fn base_url(text: &str) -> Result<String> {
    let url = Url::parse(text).ok().filter(reqreview_settings::is_private_channel);
    let url = url.context("give an https:// address: the secrets travel to it")?;
    ensure!(url.query().is_none() && url.fragment().is_none(), "give an address with no ? or #");
    let whole = url.as_str().trim_end_matches('/');
    let base = Route::ALL.iter().find_map(|route| whole.strip_suffix(route.path()));
    Ok(base.unwrap_or(whole).to_owned())
}
