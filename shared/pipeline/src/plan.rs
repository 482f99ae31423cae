//! What a message must write at a destination, given what stands there. No I/O.

use reqreview_render::Frame;
use reqreview_review::digest;
use serde_json::Value;

use crate::content::{Content, Publication, frame_for};
use crate::destination::Destination;
use crate::history::{Answer, History, Post};
use crate::reference::{Finality, Reference, Role, Stamp};
use crate::state::Properties;
use crate::time::written;
use crate::work::{Recipient, Request};

/// A ticket's copy of a page's state only saves a review after a crash, and Jira sends it with
/// every listing. So a large one is not kept there.
const COPIED_CHUNKS: usize = 3;
const SPARE: &str = "This part is no longer needed: the post above was rewritten shorter.";

#[derive(Clone, Copy)]
pub enum Message<'a> {
    Acknowledgement(&'a str),
    Notice(&'a str),
    Review(&'a Publication),
    /// The same review with another note, written even where the review is complete.
    Amendment(&'a Publication),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Written {
    Now,
    Already,
    /// The destination has a newer review of the subject.
    Superseded,
}

/// One post as it should stand.
pub struct Part<'a> {
    pub body: Value,
    pub reference: Reference,
    /// Only the first part has any.
    pub state: Properties,
    /// The post to edit. Without one, a new post is created.
    pub over: Option<&'a Post>,
}

#[derive(Clone, Copy)]
pub struct Planner<'a> {
    pub request: &'a Request,
    pub to: &'a Recipient,
    pub destination: &'a dyn Destination,
    pub history: &'a History,
}

impl<'a> Planner<'a> {
    /// Why there is nothing to write, if so.
    pub fn settled(self, message: Message) -> Option<Written> {
        let (history, request) = (self.history, &self.request.id);
        let publication = match message {
            Message::Acknowledgement(_) => {
                return history.has_acknowledged(request).then_some(Written::Already);
            }
            Message::Notice(_) => return history.has_answered(request).then_some(Written::Already),
            Message::Review(publication) | Message::Amendment(publication) => publication,
        };
        let own = history.answer_to(request).and_then(Answer::stamp);
        let is_answered = history.has_answered(request);
        let is_this_edition = own.is_some_and(|stamp| stamp.edition == publication.edition.id);
        if is_answered && is_this_edition && matches!(message, Message::Review(_)) {
            return Some(Written::Already);
        }
        // A delivery job waits behind later presses, whose reviews it must not bury. Requests in a
        // thread may be about different texts, so there each has its own answer.
        let is_newer = |stamp: &Stamp| stamp.read_at > publication.read_at;
        if self.to.place.is_thread() {
            return own.is_some_and(is_newer).then_some(Written::Superseded);
        }
        let about = publication.subject.seen_from(&self.to.place);
        // A late review replaces its request's notice, unless that would show it a second time.
        let stands = history.standing_review(&about, &publication.edition.hash).is_some();
        if is_answered && own.is_none() && stands && !self.request.force {
            return Some(Written::Already);
        }
        let is_superseded = history.reviews(&about).any(|(_, stamp)| is_newer(stamp))
            || (is_answered && history.has_moved_past(request));
        is_superseded.then_some(Written::Superseded)
    }

    pub fn parts(self, message: Message, half_size: bool) -> Vec<Part<'a>> {
        let (over, mut parts) = match message {
            Message::Acknowledgement(text) => {
                (None, self.plain(text, &Frame::default(), None, Role::Acknowledgement))
            }
            // In place of a review that was cut off, if there is one.
            Message::Notice(text) => {
                let own = self.history.answer_to(&self.request.id);
                (own, self.plain(text, &frame_for(self.to), own, Role::Notice))
            }
            Message::Review(publication) | Message::Amendment(publication) => {
                let over = self.replaced_by(publication);
                (over, self.review(publication, over, half_size))
            }
        };
        let posts: &[Post] = over.map_or(&[], |answer| &answer.posts);
        // Deleting a comment needs another scope, and would take people's replies with it.
        while parts.len() < posts.len() {
            parts.extend(self.plain(SPARE, &Frame::default(), over, Role::Spare));
        }
        for (part, post) in parts.iter_mut().zip(posts) {
            part.over = Some(post);
        }
        parts
    }

    fn replaced_by(self, publication: &Publication) -> Option<&'a Answer> {
        let own = self.history.answer_to(&self.request.id);
        // In Slack an edit notifies nobody, so a new request gets a new reply.
        if own.is_some() || self.to.place.is_thread() {
            return own;
        }
        let about = publication.subject.seen_from(&self.to.place);
        let (newest, _) = self.history.reviews(&about).next()?;
        if newest.is_cut_off(self.request.accepted_at) {
            // Its writer died, or waits behind us. Taking it over leaves no stray part.
            return Some(newest);
        }
        let edition = &publication.edition;
        // A ticket may have been reviewed under another link since, and must end on this review.
        let may_replace = !self.request.force
            && edition.record.review.is_final()
            && !self.history.has_moved_past(&newest.head().reference.request);
        self.history.standing_review(&about, &edition.hash).filter(|_| may_replace)
    }

    fn review(
        self,
        publication: &Publication,
        over: Option<&Answer>,
        half_size: bool,
    ) -> Vec<Part<'a>> {
        let edition = &publication.edition;
        let is_repeat = over.filter(|_| !self.request.force).is_some_and(|answer| {
            answer.head().reference.request != self.request.id
                && answer.stamp().is_some_and(|stamp| stamp.hash == edition.hash)
        });
        let (content, frame) = publication.content_for(self.to);
        let checked_again = is_repeat.then(|| written(publication.read_at));
        let frame = Frame { checked_again, half_size, ..frame };
        let unmarked = self.destination.render(&content, &frame);
        let layout = digest(unmarked.iter().map(Value::to_string), 6);
        let mut parts = self.marked(&content, &frame, over, |part, parts| {
            let stamp = Stamp {
                about: publication.subject.seen_from(&self.to.place),
                hash: edition.hash.clone(),
                edition: edition.id.clone(),
                finality: Finality::of(&edition.record.review),
                read_at: publication.read_at,
                layout: layout.clone(),
                parts,
            };
            Role::Review { stamp, part }
        });
        // State quotes the document, so it goes only where the review itself does.
        if matches!(content, Content::Review(_)) && !self.to.place.is_thread() {
            let state = edition.to_properties();
            if self.to.place == publication.subject || state.len() <= COPIED_CHUNKS {
                parts[0].state = state;
            }
        }
        parts
    }

    fn plain(self, text: &str, frame: &Frame, over: Option<&Answer>, role: Role) -> Vec<Part<'a>> {
        self.marked(&Content::Notice(text), frame, over, |_, _| role.clone())
    }

    /// Renders with a reference in each post. `role` takes a post's number and how many there are.
    fn marked(
        self,
        content: &Content,
        frame: &Frame,
        over: Option<&Answer>,
        role: impl Fn(usize, usize) -> Role + Sync,
    ) -> Vec<Part<'a>> {
        // A rewritten post goes on answering the request for which it was created.
        let own = &self.request.id;
        let first = over.map_or(own, |answer| &answer.head().reference.request);
        let reference = |part, parts| Reference {
            request: first.clone(),
            rewritten_for: (first != own).then(|| own.clone()),
            role: role(part, parts),
        };
        let line = |part, parts| reference(part, parts).to_string();
        let frame = Frame { reference: Some(&line), ..frame.clone() };
        let bodies = self.destination.render(content, &frame);
        let parts = bodies.len();
        let part = |(body, part)| Part {
            body,
            reference: reference(part, parts),
            state: Properties::new(),
            over: None,
        };
        bodies.into_iter().zip(1..).map(part).collect()
    }
}
