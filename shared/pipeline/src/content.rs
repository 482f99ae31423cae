//! What a post says, before it is written in a destination's markup.

use reqreview_render::{self as render, Frame, Link, Medium};
use reqreview_review::Review;

use crate::audience::Quoting;
use crate::run::Run;
use crate::state::Edition;
use crate::work::{Place, Recipient};

/// Opens the note that the review is missing where the document lives.
pub const NOT_POSTED: &str = "The review could not be posted on";

pub enum Content<'a> {
    Review(&'a Review),
    /// For readers who may not be allowed to see the document.
    Counts(&'a Review, Link),
    Notice(&'a str),
}

impl Content<'_> {
    pub fn render<M: Medium>(&self, frame: &Frame) -> Vec<M::Post> {
        match self {
            Self::Review(review) => render::review::<M>(review, frame),
            Self::Counts(review, link) => vec![render::counts::<M>(review, link, frame)],
            Self::Notice(text) => vec![render::notice::<M>(text, frame)],
        }
    }
}

/// A review on its way to its destinations.
pub struct Publication {
    pub subject: Place,
    /// By id, so that it gives no title away.
    pub subject_url: Option<String>,
    pub edition: Edition,
    /// When the document was read. Of two reviews, the one read later is the newer.
    pub read_at: u64,
    /// Whether this very state stands beside the subject's comment already.
    pub is_state_kept: bool,
    pub quoting: Quoting,
}

impl Publication {
    pub fn new(run: &Run, subject: Place, edition: Edition, read_at: u64) -> Self {
        let subject_url = run.services.connectors.site().and_then(|site| subject.url(site));
        let quoting = Quoting::Unchecked;
        Self { subject, subject_url, edition, read_at, is_state_kept: false, quoting }
    }

    /// What this recipient may see, and the words around it.
    pub fn content_for(&self, to: &Recipient) -> (Content<'_>, Frame<'static>) {
        let review = &self.edition.record.review;
        let link = |text| Link { text, url: self.subject_url.clone() };
        let mut frame = frame_for(to);
        frame.version = self.edition.page_version.map(|number| format!("version {number}"));
        let is_at_home = !to.notes.iter().any(|note| note.text.starts_with(NOT_POSTED));
        if let Some(reason) = self.quoting.reason_for_counts(&self.subject, &to.place) {
            frame.notes.insert(0, reason.into());
            let lead = if is_at_home { "Read the review on" } else { "Reviewed:" };
            let link = link(format!("{lead} {}", self.subject));
            return (Content::Counts(review, link), frame);
        }
        frame.subject = Some(link(review.source.clone()));
        frame.how_to_dismiss = self.how_to_dismiss(&to.place).filter(|_| is_at_home);
        frame.how_to_get_all = Some(self.how_to_get_all());
        (Content::Review(review), frame)
    }

    /// The command line defaults to the rules, whose findings would be others.
    fn how_to_get_all(&self) -> String {
        let Review { model, grader, .. } = &self.edition.record.review;
        let mut command = format!("reqreview review --model {model}");
        command.extend(grader.iter().filter(|it| *it != model).map(|it| format!(" --grader {it}")));
        match &self.subject_url {
            Some(url) => format!("To get them all, run: {command} '{url}'"),
            None => format!("To get them all, save the document and run: {command} FILE"),
        }
    }

    fn how_to_dismiss(&self, place: &Place) -> Option<String> {
        let how = match (&self.subject, place) {
            (Place::Page { .. }, Place::Page { .. }) => "reply to this comment",
            (Place::Page { .. }, _) => "reply to the review on the Confluence page",
            (Place::Ticket { .. }, _) => "comment on this ticket (on a service desk, internally)",
            (Place::Thread { .. }, _) => return None,
        };
        Some(format!(
            "To dismiss a finding, {how} with `dismiss ID: reason`, then press again. \
             `reopen ID` undoes it."
        ))
    }
}

pub fn frame_for(to: &Recipient) -> Frame<'static> {
    Frame { notes: to.notes.iter().map(Link::from).collect(), ..Frame::default() }
}
