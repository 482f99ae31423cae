//! Collects the tokens to store. None comes from an argument, where other users could see it.

use std::io::IsTerminal;

use anyhow::{Context, Result, ensure};
use reqreview_settings::{Home, Setting, Settings};

use super::stack::Stack;

fn secret_settings() -> impl Iterator<Item = Setting> {
    let all = Setting::ALL.iter().copied();
    all.filter(|setting| matches!(setting.home, Home::IngressSecret | Home::WorkerSecret))
}

/// Not from `.env`: what was set up for a local trial must not replace a stack's tokens.
pub fn from_environment() -> Result<Vec<(Setting, String)>> {
    let given = checked(&Settings::from_env())?;
    let names: Vec<&str> = secret_settings().map(|setting| setting.name).collect();
    ensure!(!given.is_empty(), "nothing to store: export one or more of {}", names.join(", "));
    Ok(given)
}

pub async fn from_prompts(stack: &Stack) -> Result<Vec<(Setting, String)>> {
    ensure!(
        std::io::stdin().is_terminal(),
        "--store asks at a terminal; in a script, export the tokens and use --store-from-env"
    );
    let stored = stack.settings().await?;
    eprintln!("Paste each value; it will not be shown. Enter alone leaves a value as it is.");
    let mut answers = Vec::new();
    // The stack generates the webhook secret.
    for setting in secret_settings().filter(|&it| it != Setting::ATLASSIAN_WEBHOOK_SECRET) {
        let state = if stored.secret(setting).is_some() { "set" } else { "not set" };
        let answer = rpassword::prompt_password(format!("{setting} ({state}): "));
        answers.push((setting.name, answer.context("cannot read from the terminal")?));
    }
    checked(&Settings::from_pairs(answers.iter().map(|(name, value)| (*name, value.as_str()))))
}

fn checked(given: &Settings) -> Result<Vec<(Setting, String)>> {
    let mut values = Vec::new();
    for setting in secret_settings() {
        let Some(value) = given.get(setting) else { continue };
        ensure!(given.secret(setting).is_some(), "{setting} is a placeholder; nothing was stored");
        ensure!(
            value.chars().all(|c| c.is_ascii_graphic() && c != '"'),
            "{setting} holds a space, a quote or an unusual character; nothing was stored"
        );
        values.push((setting, value.to_owned()));
    }
    Ok(values)
}
