//! What our posts at one destination say has already happened. They are the only record.

use std::collections::{HashMap, HashSet};

use crate::reference::{Finality, Reference, Role, Stamp};
use crate::run::Run;
use crate::state::Properties;
use crate::work::Request;

/// Longer than five receives take.
const WRITING_TIME_MS: u64 = 60 * 60 * 1_000;

/// A post with both our account and our reference.
#[derive(Debug, Clone)]
pub struct Post {
    pub id: String,
    /// Confluence wants the next one with an edit.
    pub version: u32,
    pub reference: Reference,
    /// Jira lists it with the comment.
    pub state: Properties,
}

impl Post {
    pub fn new(id: String, reference: Reference) -> Self {
        Self { id, version: 1, reference, state: Properties::new() }
    }
}

/// The posts created for one request, oldest first. The nth holds part n.
#[derive(Debug, Clone)]
pub struct Answer {
    pub posts: Vec<Post>,
}

impl Answer {
    /// The first post, which is written first and holds the state.
    pub fn head(&self) -> &Post {
        &self.posts[0]
    }

    /// `None` for a notice.
    pub fn stamp(&self) -> Option<&Stamp> {
        match &self.head().reference.role {
            Role::Review { stamp, .. } => Some(stamp),
            _ => None,
        }
    }

    /// Whether a writer stopped halfway not long before `now`. An older one has since finished or
    /// given up, so a part that is missing was deleted by a person.
    pub fn is_cut_off(&self, now: u64) -> bool {
        let is_recent = |stamp: &Stamp| now.saturating_sub(stamp.read_at) < WRITING_TIME_MS;
        !self.is_complete() && self.stamp().is_none_or(is_recent)
    }

    /// False when the writer stopped halfway: a part is missing, or left from another rendering.
    pub fn is_complete(&self) -> bool {
        let stamp = self.stamp();
        let parts = stamp.map_or(1, |stamp| stamp.parts);
        let holds_its_part = |(post, number): (&Post, usize)| match &post.reference.role {
            Role::Review { stamp: own, part } => Some(own) == stamp && *part == number,
            Role::Notice => number == 1,
            Role::Spare | Role::Acknowledgement => number > parts,
        };
        self.posts.len() >= parts && self.posts.iter().zip(1..).all(holds_its_part)
    }
}

#[derive(Debug, Clone, Default)]
pub struct History {
    /// Oldest first.
    answers: Vec<Answer>,
    acknowledged: HashSet<String>,
}

impl History {
    /// From our posts, oldest first.
    pub fn new(posts: impl IntoIterator<Item = Post>) -> Self {
        let mut history = Self::default();
        let mut positions = HashMap::new();
        for post in posts {
            let request = post.reference.request.clone();
            if post.reference.role == Role::Acknowledgement {
                history.acknowledged.insert(request);
                continue;
            }
            let position = *positions.entry(request).or_insert_with(|| {
                history.answers.push(Answer { posts: Vec::new() });
                history.answers.len() - 1
            });
            history.answers[position].posts.push(post);
        }
        history
    }

    /// What is assumed of a destination that cannot be listed: no answer, and an acknowledgement
    /// if an earlier attempt could have posted one.
    pub fn unseen(run: &Run) -> Self {
        let earlier = (!run.is_first_attempt).then(|| run.request.id.clone());
        Self { answers: Vec::new(), acknowledged: earlier.into_iter().collect() }
    }

    /// What has been written for this request, complete or not.
    pub fn answer_to(&self, request: &str) -> Option<&Answer> {
        self.answers.iter().rev().find(|answer| answer.head().reference.names(request))
    }

    pub fn has_answered(&self, request: &str) -> bool {
        self.answer_to(request).is_some_and(Answer::is_complete)
    }

    pub fn has_acknowledged(&self, request: &str) -> bool {
        self.acknowledged.contains(request) || self.answer_to(request).is_some()
    }

    /// The reviews of one subject, complete or not, newest first.
    pub fn reviews(&self, about: &str) -> impl Iterator<Item = (&Answer, &Stamp)> {
        let stamped =
            self.answers.iter().rev().filter_map(|answer| Some((answer, answer.stamp()?)));
        stamped.filter(move |(_, stamp)| stamp.about == about)
    }

    pub fn last_read_at(&self) -> Option<u64> {
        self.answers.iter().filter_map(Answer::stamp).map(|stamp| stamp.read_at).max()
    }

    /// Whether a review was posted below this request's answer.
    pub fn has_moved_past(&self, request: &str) -> bool {
        let is_own = |answer: &Answer| answer.head().reference.names(request);
        let mut below = self.answers.iter().skip_while(|answer| !is_own(answer)).skip(1);
        below.any(|answer| answer.stamp().is_some())
    }

    /// The newest review, when it is of this very text and there is nothing to gain from another.
    /// Older ones never count: after edits A, B, A the newest comment must describe A.
    pub fn standing_review(&self, about: &str, hash: &str) -> Option<&Answer> {
        let (answer, stamp) = self.reviews(about).next()?;
        (stamp.finality == Finality::Final && stamp.hash == hash).then_some(answer)
    }

    /// The review that a new one for this request builds on, and the newest stopgap since. Where
    /// there are only stopgaps, the newest is built on.
    pub fn previous_reviews(&self, request: &Request) -> (Option<&Answer>, Option<&Answer>) {
        let mut earlier = self.reviews(Stamp::HERE).filter(|(answer, _)| {
            !answer.is_cut_off(request.accepted_at) && answer.head().reference.request != request.id
        });
        let Some((newest, stamp)) = earlier.next() else { return (None, None) };
        let is_stopgap = |stamp: &Stamp| stamp.finality == Finality::Stopgap;
        match earlier.find(|(_, stamp)| !is_stopgap(stamp)) {
            Some((older, _)) if is_stopgap(stamp) => (Some(older), Some(newest)),
            _ => (Some(newest), None),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn history(references: &[&str]) -> History {
        History::new(references.iter().enumerate().map(|(id, text)| {
            Post::new(id.to_string(), Reference::parse(&format!("reqreview/1 {text}")).expect(text))
        }))
    }

    #[test]
    fn an_answer_is_complete_only_with_every_part_of_one_rendering() {
        let (first, second) = ("a final here A e1 1 l1 1/2", "a final here A e1 1 l1 2/2");
        let answered = |references: &[&str]| history(references).has_answered("a");
        assert!(answered(&[first, "b notice", second]));
        assert!(answered(&[first, second, "a spare"]));
        assert!(answered(&["a notice", "a spare"]));
        assert!(!answered(&["a started"]));
        assert!(!answered(&[first]));
        assert!(!answered(&[second]));
        assert!(!answered(&[first, "a spare"]));
        assert!(!answered(&["a notice", second]));
        assert!(!answered(&[first, "a final here A e2 1 l1 2/2"]));
        assert!(!answered(&[first, "a final here A e1 1 l2 2/2"]));
    }

    #[test]
    fn only_the_newest_review_stands() {
        let (a, b) = ("a final here A e1 1 l 1/1", "b final here B e2 2 l 1/1");
        let stands =
            |references: &[&str]| history(references).standing_review("here", "A").is_some();
        assert!(stands(&[a, "c notice", "d final page:9 B e3 3 l 1/1"]));
        assert!(!stands(&[a, b]));
        assert!(!stands(&["a interim here A e1 1 l 1/1"]));
    }

    #[test]
    fn the_newest_review_is_built_upon_unless_it_is_a_stopgap() {
        let history = history(&[
            "a final here A e1 1 l 1/1",
            "b interim here B e2 2 l 1/1",
            "c stopgap here B e3 3 l 1/1",
        ]);
        let previous = |id: &str| {
            let request = Request { id: id.into(), accepted_at: 4, force: false };
            let (previous, stopgap) = history.previous_reviews(&request);
            [previous, stopgap].map(|answer| answer.map(|it| it.head().id.as_str()))
        };
        assert_eq!(previous("d"), [Some("1"), Some("2")]);
        assert_eq!(previous("c"), [Some("1"), None]);
        assert_eq!(previous("b"), [Some("0"), Some("2")]);
    }
}
