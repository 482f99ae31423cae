//! Where the command runs: its folder's settings and standards, and its terminal.

use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result};
use reqreview_render::printable;
use reqreview_review::Standards;
use reqreview_settings::{Setting, Settings, is_loopback};

/// Each setting that names an address, and the credential that is sent there.
const ADDRESSES: [(Setting, Setting); 5] = [
    (Setting::OPENAI_BASE_URL, Setting::OPENAI_API_KEY),
    (Setting::ANTHROPIC_BASE_URL, Setting::ANTHROPIC_API_KEY),
    (Setting::ATLASSIAN_SITE_URL, Setting::ATLASSIAN_API_TOKEN),
    (Setting::ATLASSIAN_API_URL, Setting::ATLASSIAN_API_TOKEN),
    (Setting::SLACK_API_URL, Setting::SLACK_BOT_TOKEN),
];

/// The environment, laid over `./.env`.
pub fn settings() -> Settings {
    let (file, environment) = (dot_env(), Settings::from_env());
    // A checkout can come with its own .env, which must not redirect the user's credentials.
    let mut withheld = Vec::new();
    for (address, credential) in ADDRESSES {
        let url = file.service_url(address).ok().flatten();
        let is_atlassian = |host: &str| host.ends_with(".atlassian.net");
        let is_foreign =
            url.is_some_and(|url| !is_loopback(&url) && !url.host_str().is_some_and(is_atlassian));
        if is_foreign && environment.get(address).is_none() && environment.get(credential).is_some()
        {
            withheld.push(credential);
            warn(&format!(
                "{credential} from the environment is not sent to the {address} in .env; set both \
                 in one place"
            ));
        }
    }
    Settings::from_pairs(Setting::ALL.iter().filter_map(|&setting| {
        let exported = environment.get(setting).filter(|_| !withheld.contains(&setting));
        Some((setting.name, exported.or(file.get(setting))?))
    }))
}

fn dot_env() -> Settings {
    let path = Path::new(".env");
    if !path.is_file() {
        return Settings::default();
    }
    let text = read_text(path).inspect_err(|error| warn(&format!("{error:#}"))).unwrap_or_default();
    // Hidden from the parser, which would put any variable of the environment in place of `$NAME`.
    let text = text.replace('$', "\0");
    // The parser's own message would show the line, which may hold a secret.
    let advice = "a line of .env was ignored: write NAME=value, and quote a value that has spaces";
    let pairs: Vec<(String, String)> = dotenvy::from_read_iter(text.as_bytes())
        .filter_map(|line| line.inspect_err(|_| warn(advice)).ok())
        .map(|(name, value)| (name, value.replace('\0', "$")))
        .collect();
    Settings::from_pairs(pairs.iter().map(|(name, value)| (name.as_str(), value.as_str())))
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
