//! Where the command runs: its folder's settings and standards, and its terminal.

use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result};
use reqreview_render::printable;
use reqreview_review::Standards;
use reqreview_settings::{Setting, Settings};

/// The environment, laid over `./.env`.
pub fn settings() -> Settings {
    let from_environment = Setting::ALL.iter().filter_map(|setting| {
        let value = std::env::var(setting.name).ok().filter(|value| !value.trim().is_empty())?;
        Some((setting.name.to_owned(), value))
    });
    let pairs: Vec<_> = dot_env().into_iter().chain(from_environment).collect();
    Settings::from_pairs(pairs.iter().map(|(name, value)| (name.as_str(), value.as_str())))
}

fn dot_env() -> Vec<(String, String)> {
    let path = Path::new(".env");
    if !path.is_file() {
        return Vec::new();
    }
    let text = read_text(path).inspect_err(|error| warn(&format!("{error:#}"))).unwrap_or_default();
    // The parser's own message would show the line, which may hold a secret.
    let advice = "a line of .env was ignored: write NAME=value, and quote a value that has spaces";
    let lines = dotenvy::from_read_iter(text.as_bytes());
    lines.filter_map(|line| line.inspect_err(|_| warn(advice)).ok()).collect()
}

/// The standards in the given file, else in `./reqreview.toml`, else the defaults.
pub fn standards(path: Option<&Path>) -> Result<Standards> {
    let usual = Path::new("reqreview.toml");
    let Some(path) = path.or(usual.exists().then_some(usual)) else {
        return Ok(Standards::default());
    };
    Standards::parse(&read_text(path)?).with_context(|| format!("cannot use {}", path.display()))
}

/// Honours a byte-order mark, which Notepad and PowerShell's `>` write.
pub fn read_text(path: &Path) -> Result<String> {
    let bytes = std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    let (text, _, is_damaged) = encoding_rs::UTF_8.decode(&bytes);
    anyhow::ensure!(!is_damaged, "cannot read {}: save it as UTF-8", path.display());
    Ok(text.into_owned())
}

/// Writes to standard output. `false` when its reader has left, as `head` does, which is no error.
pub fn print(bytes: &[u8]) -> Result<bool> {
    match anstream::AutoStream::always(io::stdout().lock()).write_all(bytes) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(false),
        written => written.map(|()| true).context("cannot write the output"),
    }
}

pub fn warn(message: &str) {
    tell(&format!("warning: {message}"));
}

/// One line on standard error. Nobody is left to tell when that is closed.
pub fn tell(message: &str) {
    let _ = writeln!(io::stderr(), "{}", printable(message));
}
