//! The neutral shape of a comment. It holds only what every medium can nest.

use crate::Link;
use crate::text::{percent_encoded, printable, start_of};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Block {
    /// Opens every post.
    Panel(Tone, Vec<Line>),
    Heading(&'static str),
    /// Lines that stay together, such as one finding.
    Entry(Vec<Line>),
    /// Collapsed under a title, where the medium can do that.
    Fold(String, Vec<Block>),
    Footer(Vec<Line>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tone {
    Good,
    Neutral,
    Warning,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Line {
    pub shape: Shape,
    /// Each is printable and not empty.
    pub runs: Vec<Run>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    Paragraph,
    Quote,
    Bullet,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Run {
    pub style: Style,
    pub text: String,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Style {
    Plain,
    Strong,
    /// A finding's id, or something to type. Holds no backtick.
    Code,
    /// Holds no character that any medium gives a meaning, `&` aside.
    Link(String),
}

impl Line {
    pub fn paragraph() -> Self {
        Self { shape: Shape::Paragraph, runs: Vec::new() }
    }

    pub fn quote() -> Self {
        Self { shape: Shape::Quote, runs: Vec::new() }
    }

    pub fn bullet() -> Self {
        Self { shape: Shape::Bullet, runs: Vec::new() }
    }

    pub fn plain(self, text: &str) -> Self {
        self.push(Style::Plain, text)
    }

    /// Spaces at the edges stay plain, since Markdown and Slack cannot embolden them.
    pub fn strong(self, text: &str) -> Self {
        let text = printable(text);
        let (before, rest) = text.split_at(text.len() - text.trim_start().len());
        let (words, after) = rest.split_at(rest.trim_end().len());
        self.plain(before).push(Style::Strong, words).plain(after)
    }

    /// Ids come from saved reviews too, so one of another form is shown as ordinary text.
    pub fn id(self, id: &str) -> Self {
        let is_simple = id.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '-');
        self.push(if is_simple { Style::Code } else { Style::Plain }, id)
    }

    /// Our own sentence, in which backticks mark what a person would type.
    pub fn instruction(self, text: &str) -> Self {
        let styles = [Style::Plain, Style::Code].into_iter().cycle();
        text.split('`').zip(styles).fold(self, |line, (text, style)| line.push(style, text))
    }

    pub fn labelled(self, label: &str, text: &str) -> Self {
        self.strong(&format!("{label}: ")).plain(text.trim())
    }

    pub fn link(self, link: &Link) -> Self {
        let style = link.url.as_deref().and_then(web_address).map_or(Style::Plain, Style::Link);
        self.push(style, &link.text)
    }

    fn push(mut self, style: Style, text: &str) -> Self {
        match self.runs.last_mut() {
            _ if text.is_empty() => {}
            Some(last) if last.style == style => last.text.push_str(&printable(text)),
            _ => self.runs.push(Run { style, text: printable(text) }),
        }
        self
    }

    pub fn text(&self) -> String {
        self.runs.iter().map(|run| run.text.as_str()).collect()
    }

    /// The same words with no markup, which in ADF outweighs them.
    pub fn unstyled(&self) -> Self {
        match self.shape {
            Shape::Quote => Self::paragraph().plain(&format!("“{}”", self.text())),
            _ => Self::paragraph().plain(&self.text()),
        }
    }

    pub fn clip(&mut self, bytes: usize) {
        for run in &mut self.runs {
            run.text = start_of(&run.text, bytes);
        }
    }
}

/// Neighbouring bullets form one list. Every other line stands alone.
pub fn lists(lines: &[Line]) -> impl Iterator<Item = (Shape, &[Line])> {
    lines
        .chunk_by(|above, below| above.shape == Shape::Bullet && below.shape == Shape::Bullet)
        .map(|chunk| (chunk[0].shape, chunk))
}

fn web_address(url: &str) -> Option<String> {
    const LONGEST: usize = 1000;
    let address = percent_encoded(url, b":/?#&=%+,@");
    let is_web = url.starts_with("https://") || url.starts_with("http://");
    (is_web && address.len() <= LONGEST).then_some(address)
}
