//! What the caller knows about a post and the review does not.

#[derive(Clone, Default)]
pub struct Frame<'a> {
    /// What was reviewed, such as a page or a ticket.
    pub subject: Option<Link>,
    /// Such as `version 7`.
    pub version: Option<String>,
    pub notes: Vec<Link>,
    /// When the text was last found unchanged. Setting it never moves a finding to another post.
    pub checked_again: Option<String>,
    /// A sentence on how and where to dismiss a finding. What stands between backticks is set as code.
    pub how_to_dismiss: Option<String>,
    /// A sentence on how to get the findings that did not fit.
    pub how_to_get_all: Option<String>,
    /// Make each post half the usual size, for a service that refused one as too long.
    pub half_size: bool,
    /// The last line of a post, from its number (starting at 1) and the number of posts.
    pub reference: Option<&'a (dyn Fn(usize, usize) -> String + Sync)>,
}

/// Text that links somewhere when it has an HTTP or HTTPS address.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Link {
    pub text: String,
    pub url: Option<String>,
}

impl Link {
    pub fn new(text: impl Into<String>, url: impl Into<String>) -> Self {
        Self { text: text.into(), url: Some(url.into()) }
    }
}

impl From<String> for Link {
    fn from(text: String) -> Self {
        Self { text, url: None }
    }
}

impl From<&str> for Link {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}
