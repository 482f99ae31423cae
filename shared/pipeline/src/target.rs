//! Writing one answer to one destination, exactly once.
//!
//! No service has an idempotency key, so every write starts from a look at our own posts and does
//! only what is missing. Dying on any line is safe: the next look finds what was done.

use std::time::Duration;

use reqreview_connectors::Error;
use tokio::time::{Instant, sleep};

use crate::content::Publication;
use crate::destination::{self, Destination};
use crate::history::History;
use crate::plan::{Message, Part, Planner, Written};
use crate::run::Run;
use crate::time::time_left;
use crate::work::Recipient;

const ATTEMPTS: u32 = 3;
/// Gives a post whose answer was lost time to show up in the listing.
const SETTLING_TIME: Duration = Duration::from_millis(400);

/// A destination during one receive.
pub struct Target {
    pub to: Recipient,
    pub destination: Box<dyn Destination>,
    /// `None` until we have looked, and again once a write has made the look stale.
    pub history: Option<History>,
    may_hold_unseen_post: bool,
}

impl Target {
    pub fn new(run: &Run, to: Recipient) -> Self {
        let destination = destination::at(&to.place, run.services.connectors);
        Self { to, destination, history: None, may_hold_unseen_post: false }
    }

    /// A failure leaves the last look standing.
    pub async fn look(&mut self, until: Instant) -> Result<(), Error> {
        self.history = Some(self.destination.look(until).await?);
        Ok(())
    }

    /// Whether to post although the look failed. Waiting cures no missing scope, and silence would
    /// be worse than the small chance of a repeat. A thread gets the benefit of a first attempt.
    pub fn may_post_unseen(&self, run: &Run, failure: &Error) -> bool {
        !self.may_hold_unseen_post
            && (!failure.is_passing() || (self.to.place.is_thread() && run.is_first_attempt))
    }

    pub async fn write(&mut self, run: &Run<'_>, message: Message<'_>) -> Result<Written, Error> {
        let history = match self.history.take() {
            Some(history) => history,
            None => match self.destination.look(run.schedule.post_by).await {
                Err(failure) if self.may_post_unseen(run, &failure) => History::unseen(run),
                history => history?,
            },
        };
        if let Some(written) = self.planner(run, &history).settled(message) {
            self.history = Some(history);
            return Ok(written);
        }
        let posted = self.post(run, &history, message).await;
        match (message, &posted) {
            // It answers nothing, so the look is as good as before.
            (Message::Acknowledgement(_), _) => self.history = Some(history),
            // Only the write that completes the answer tries this, so it never happens twice.
            (Message::Review(publication), Ok(())) if !history.has_answered(&run.request.id) => {
                self.attach(run, publication).await;
            }
            (_, Err(failure)) => self.may_hold_unseen_post |= failure.is_outcome_unknown(),
            (_, Ok(())) => {}
        }
        posted.map(|()| Written::Now)
    }

    fn planner<'a>(&'a self, run: &'a Run, history: &'a History) -> Planner<'a> {
        Planner { request: &run.request, to: &self.to, destination: &*self.destination, history }
    }

    async fn post(
        &self,
        run: &Run<'_>,
        history: &History,
        message: Message<'_>,
    ) -> Result<(), Error> {
        let until = run.schedule.post_by;
        let (mut attempt, mut half_size, mut latest) = (1, false, None);
        loop {
            let parts =
                self.planner(run, latest.as_ref().unwrap_or(history)).parts(message, half_size);
            let Err(failure) = self.send(run, &parts, message).await else { return Ok(()) };
            run.note_failure(&failure);
            match &failure {
                Error::TooLarge(_) if !half_size => half_size = true,
                // The client has itself retried whatever is known to have failed.
                Error::Passing { outcome_unknown: true, retry_after: None, .. }
                    if attempt < ATTEMPTS && time_left(until) > SETTLING_TIME * 4 =>
                {
                    sleep(SETTLING_TIME * attempt).await;
                    attempt += 1;
                }
                _ => return Err(failure),
            }
            // The service may have stored the post before it failed. Only a look can tell.
            let seen = self.destination.look(until).await.map_err(|_| failure)?;
            if matches!(message, Message::Acknowledgement(_))
                && seen.has_acknowledged(&run.request.id)
            {
                return Ok(());
            }
            latest = Some(seen);
        }
    }

    /// In order, so that the parts read from top to bottom. Until the last is written, one is
    /// missing or their stamps differ, and the answer counts as incomplete.
    async fn send(
        &self,
        run: &Run<'_>,
        parts: &[Part<'_>],
        message: Message<'_>,
    ) -> Result<(), Error> {
        let (destination, until) = (&self.destination, run.schedule.post_by);
        let is_state_kept = matches!(message, Message::Review(it) if it.is_state_kept);
        for part in parts {
            let id = match part.over {
                Some(post) if post.reference == part.reference => post.id.clone(),
                Some(post) => {
                    destination.edit(post, part, until).await.map(|()| post.id.clone())?
                }
                None => destination.create(part, until).await?,
            };
            // Kept before the other parts, so that whoever completes them needs no model. Dying
            // just before this line, or failing on it, costs one more review.
            if !is_state_kept
                && let Err(failure) = destination.keep_state(&id, &part.state, until).await
            {
                run.note_failure(&failure);
            }
        }
        Ok(())
    }

    async fn attach(&self, run: &Run<'_>, publication: &Publication) {
        let (content, frame) = publication.content_for(&self.to);
        if let Err(failure) = self.destination.attach(&content, &frame, run.schedule.post_by).await
        {
            run.note_failure(&failure);
        }
    }
}

/// Whether every destination has its answer, and those that show a review show the same one.
pub fn all_answered(run: &Run, targets: &[Target]) -> bool {
    let mut editions = Vec::new();
    for target in targets {
        let answer = target.history.as_ref().and_then(|history| history.answer_to(&run.request.id));
        let Some(answer) = answer.filter(|answer| answer.is_complete()) else { return false };
        editions.extend(answer.stamp().map(|stamp| &stamp.edition));
    }
    editions.windows(2).all(|pair| pair[0] == pair[1])
}
