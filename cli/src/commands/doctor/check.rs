//! One line of the report.

use std::fmt::{self, Display};

use clap::builder::styling::{AnsiColor, Style};
use reqreview_render::printable;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    Ok,
    Skip,
    /// Reviews work, with less than they could do.
    Warn,
    Fail,
}

#[derive(Clone)]
pub struct Check {
    pub verdict: Verdict,
    subject: &'static str,
    detail: String,
}

impl Check {
    pub fn ok(subject: &'static str, detail: impl Display) -> Self {
        Self { verdict: Verdict::Ok, subject, detail: detail.to_string() }
    }

    pub fn skip(subject: &'static str, why: impl Display) -> Self {
        Self { verdict: Verdict::Skip, ..Self::ok(subject, why) }
    }

    pub fn warn(subject: &'static str, fix: impl Display) -> Self {
        Self { verdict: Verdict::Warn, ..Self::ok(subject, fix) }
    }

    pub fn fail(subject: &'static str, fix: impl Display) -> Self {
        Self { verdict: Verdict::Fail, ..Self::ok(subject, fix) }
    }

    /// For errors whose own message names the fix.
    pub fn of(subject: &'static str, result: Result<impl Display, impl Display>) -> Self {
        result.map_or_else(|error| Self::fail(subject, error), |found| Self::ok(subject, found))
    }
}

impl Display for Check {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (label, style) = match self.verdict {
            Verdict::Ok => ("ok", AnsiColor::Green.on_default()),
            Verdict::Skip => ("skip", Style::new().dimmed()),
            Verdict::Warn => ("warn", AnsiColor::Yellow.on_default()),
            Verdict::Fail => ("FAIL", AnsiColor::Red.on_default().bold()),
        };
        let (subject, detail) = (self.subject, printable(&self.detail));
        write!(formatter, "{style}{label:<4}{style:#}  {subject:<16}  {detail}")
    }
}
