//! Standard output, in the chosen format.

use std::io;

use anstream::{AutoStream, ColorChoice};
use anyhow::Result;
use reqreview_document::Format as FileFormat;
use reqreview_render::{Frame, caveats, has_failed, is_unprintable};
use reqreview_review::Review;

use super::terminal::Terminal;
use crate::local;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Format {
    /// Annotated source, in colour on a terminal
    Text,
    /// The review as it would be posted
    Markdown,
    /// One object a line, a line for each input
    Json,
    /// One self-contained page
    Html,
    /// One SARIF 2.1.0 log
    Sarif,
}

pub struct Output {
    format: Format,
    /// Reviews for the formats that are one document for all inputs.
    held: Vec<Review>,
    inputs_left: usize,
    is_closed: bool,
}

impl Output {
    pub fn new(format: Format, inputs: usize) -> Self {
        Self { format, held: Vec::new(), inputs_left: inputs, is_closed: false }
    }

    pub fn is_closed(&self) -> bool {
        self.is_closed
    }

    pub fn add(&mut self, review: Review) -> Result<()> {
        // On a terminal the text says it; a file or a pipe would hide why the exit code is 2.
        let is_seen = self.format == Format::Text && console::Term::stdout().is_term();
        if let Some(cause) = caveats(&review).first().filter(|_| has_failed(&review) && !is_seen) {
            local::tell(&format!("error: {}: {cause}", review.source));
        }
        self.inputs_left -= 1;
        let gap = if self.inputs_left > 0 { "\n" } else { "" };
        match self.format {
            Format::Text => self.print(&(terminal().text(&review, how_to_dismiss(&review)) + gap)),
            Format::Markdown => self.print(&(markdown(&review) + gap)),
            Format::Json => self.print(&json_line(serde_json::to_string(&review)?)),
            Format::Html | Format::Sarif => {
                self.held.push(review);
                Ok(())
            }
        }
    }

    pub fn finish(mut self) -> Result<()> {
        match self.format {
            Format::Html => self.print(&reqreview_render::html(&self.held)),
            Format::Sarif => {
                self.print(&json_line(reqreview_render::sarif(&self.held).to_string()))
            }
            Format::Text | Format::Markdown | Format::Json => Ok(()),
        }
    }

    fn print(&mut self, text: &str) -> Result<()> {
        self.is_closed |= !local::print(text.as_bytes())?;
        Ok(())
    }
}

fn terminal() -> Terminal {
    let has_colour = AutoStream::choice(&io::stdout()) != ColorChoice::Never;
    let width = console::Term::stdout().size_checked().map(|(_, columns)| usize::from(columns));
    Terminal::new(has_colour, width)
}

fn markdown(review: &Review) -> String {
    let frame = Frame {
        subject: Some(review.source.as_str().into()),
        how_to_dismiss: how_to_dismiss(review),
        ..Frame::default()
    };
    reqreview_render::markdown(review, &frame)
}

/// Only Markdown has a place for a command that its readers do not see.
fn how_to_dismiss(review: &Review) -> Option<String> {
    let is_markdown = FileFormat::of_file(&review.source) == Ok(FileFormat::Markdown);
    let hint = "To dismiss a finding, add `<!-- reqreview: dismiss ID reason -->` to the document.";
    (is_markdown || review.source == "-").then(|| hint.to_owned())
}

/// JSON lets some characters that steer a terminal stand unescaped. Here none does.
fn json_line(json: String) -> String {
    let mut line = String::with_capacity(json.len() + 1);
    let mut copied = 0;
    for (position, character) in json.char_indices().filter(|&(_, it)| is_unprintable(it)) {
        line += &json[copied..position];
        line += &format!("\\u{:04x}", u32::from(character));
        copied = position + character.len_utf8();
    }
    line + &json[copied..] + "\n"
}
