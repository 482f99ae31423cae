//! Finds the review that answers a request. The model is the last resort.

use std::time::Duration;

use futures::future::{join, try_join3};
use reqreview_connectors::Error;
use reqreview_review::{self as review, ModelError, Record, Review, digest};
use tokio::time::Instant;

use crate::audience::{self, Quoting};
use crate::content::Publication;
use crate::history::Answer;
use crate::reference::Stamp;
use crate::report::Ending;
use crate::run::{LAST_ATTEMPT, Run, passing};
use crate::source::Source;
use crate::state::Edition;
use crate::target::Target;
use crate::time::now_ms;
use crate::work::Place;

/// When waiting for the model would take longer, the rules' findings now are the better answer.
const PATIENCE: Duration = Duration::from_secs(120);

/// The home target comes first, and has been looked at. `previous` overrides its stored review.
pub async fn produce(
    run: &Run<'_>,
    source: &Source,
    targets: &[Target],
    previous: Option<&Record>,
) -> Result<(Publication, Ending), Error> {
    let is_for_ticket = targets.iter().any(|it| matches!(it.to.place, Place::Ticket { .. }));
    let audience = async {
        match &source.page {
            Some(page) if is_for_ticket => audience::check(run, page).await,
            _ => Quoting::Unchecked,
        }
    };
    let (found, quoting) = join(find(run, source, targets, previous), audience).await;
    found.map(|(publication, ending)| (Publication { quoting, ..publication }, ending))
}

/// Of the text, the settings and, in a thread, the replies around it.
pub fn hash(run: &Run, source: &Source) -> String {
    let hash = request(run, source).content_hash();
    if source.context.is_empty() { hash } else { digest(source.context.iter().chain([&hash]), 16) }
}

async fn find(
    run: &Run<'_>,
    source: &Source,
    targets: &[Target],
    previous: Option<&Record>,
) -> Result<(Publication, Ending), Error> {
    let home = &targets[0];
    if let Some(publication) = begun(run, targets).await? {
        return Ok((publication, Ending::Delivered));
    }

    let hash = hash(run, source);
    let history = home.history.as_ref().filter(|_| !home.to.place.is_thread());
    let standing = history.and_then(|history| history.standing_review(Stamp::HERE, &hash));
    let standing = standing.filter(|_| !run.request.force && previous.is_none());
    let (earlier, stopgap) = match history {
        Some(history) if standing.is_none() && previous.is_none() => {
            history.previous_reviews(&run.request)
        }
        _ => (standing, None),
    };
    let (stored, stopgap, commands) =
        try_join3(load(run, home, earlier), load(run, home, stopgap), source.commands.fetch(run))
            .await?;

    // Later than every review that we can see, even if this machine's clock is behind.
    let read_at = (targets.iter().filter_map(|target| target.history.as_ref()?.last_read_at()))
        .fold(now_ms(), |read_at, other| read_at.max(other.saturating_add(1)));
    let page_version = source.page.as_ref().map(|page| page.version);
    let publication = |edition| Publication::new(run, home.to.place.clone(), edition, read_at);

    if let (Some(_), Some(stored)) = (standing, &stored) {
        let mut edition = Edition { page_version, ..stored.clone() };
        edition.record.review.source.clone_from(&source.label);
        edition.record.review.follow(&commands);
        let is_state_kept = edition == *stored;
        return Ok((Publication { is_state_kept, ..publication(edition) }, Ending::Unchanged));
    }

    let mut records = stored.iter().chain(&stopgap).map(|edition| &edition.record);
    let request = review::Request {
        previous: previous.or(records.next()),
        stopgap: records.next(),
        afresh: run.request.force,
        commands: &commands,
        ..request(run, source)
    };
    let record = Record::from(ask(run, request).await?);
    let id = digest([&run.request.id, &read_at.to_string()], 8);
    Ok((publication(Edition { id, hash, page_version, record }), Ending::Reviewed))
}

/// The review that an earlier receive began to post. Finishing it keeps the destinations in
/// agreement, whatever has happened to the document since.
async fn begun(run: &Run<'_>, targets: &[Target]) -> Result<Option<Publication>, Error> {
    let subject = &targets[0].to.place;
    for target in targets {
        let answer = target.history.as_ref().and_then(|it| it.answer_to(&run.request.id));
        let about = subject.seen_from(&target.to.place);
        let stamp = answer.and_then(Answer::stamp).filter(|stamp| stamp.about == about);
        if let Some(stamp) = stamp
            && let Some(edition) = load(run, target, answer).await?
        {
            return Ok(Some(Publication::new(run, subject.clone(), edition, stamp.read_at)));
        }
    }
    Ok(None)
}

/// The state beside a review's first post, when it is that very review's.
async fn load(
    run: &Run<'_>,
    target: &Target,
    answer: Option<&Answer>,
) -> Result<Option<Edition>, Error> {
    let Some(answer) = answer else { return Ok(None) };
    match target.destination.load_state(answer.head(), run.schedule.review_by).await {
        Ok(properties) => Ok(Edition::from_properties(&properties)
            .filter(|edition| answer.stamp().is_some_and(|stamp| stamp.edition == edition.id))),
        // Worth a wait while there are attempts left. It is only a cache.
        Err(failure) if failure.is_passing() && run.receive_count < LAST_ATTEMPT => Err(failure),
        Err(failure) => {
            run.note_failure(&failure);
            Ok(None)
        }
    }
}

fn request<'a>(run: &'a Run, source: &'a Source) -> review::Request<'a> {
    review::Request {
        models: run.services.models.as_ref().ok().and_then(Option::as_ref),
        context: &source.context,
        ..review::Request::new(&source.label, &source.document, run.services.standards)
    }
}

/// Fails only when the model is worth waiting for. Otherwise the rules stand in for it.
async fn ask(run: &Run<'_>, request: review::Request<'_>) -> Result<Review, Error> {
    let started = Instant::now();
    let answer = match &run.services.models {
        Err(unusable) => Err(unusable.clone()),
        // Every call to the model ends by `review_by`.
        Ok(_) => review::review(request).await,
    };
    run.report().review_ms = started.elapsed().as_millis() as u64;
    let review = match answer {
        Ok(review) => review,
        Err(ModelError::Unavailable { reason, retry_after })
            if run.receive_count < LAST_ATTEMPT
                && started.elapsed().saturating_add(retry_after.unwrap_or_default())
                    <= PATIENCE =>
        {
            return Err(passing(reason, retry_after));
        }
        Err(error) => {
            run.report().failure = Some(error.to_string());
            review::fall_back(request, error.to_string())
        }
    };
    run.report().note_review(&review);
    Ok(review)
}
