//! Gives every destination its answer, and decides what becomes of those that cannot be written.

use std::time::Duration;

use futures::future::{join, join_all};
use reqreview_connectors::Error;
use tokio::time::Instant;

use crate::content::{NOT_POSTED, Publication};
use crate::plan::{Message, Written};
use crate::report::Ending;
use crate::run::Run;
use crate::source::PageFacts;
use crate::target::Target;
use crate::time::{now_ms, time_left};
use crate::work::{Delivery, Task};

/// The most that a finished review waits for [`look_again`].
const SECOND_LOOK_TIME: Duration = Duration::from_secs(4);

/// Posts the review everywhere at once. The home target comes first.
pub async fn publish(
    run: &Run<'_>,
    publication: &Publication,
    targets: &mut [Target],
) -> Result<(), Error> {
    let writes = targets.iter_mut().map(|target| write_or_explain(run, publication, target));
    let results = join_all(writes).await;

    if let Err(refusal) = &results[0]
        && !refusal.is_passing()
    {
        // The others point to a review that is not there, and only they can name the fix.
        let note = format!("{NOT_POSTED} {}. {refusal}", publication.subject);
        for (target, result) in targets.iter_mut().zip(&results).skip(1) {
            target.to.notes.push(note.clone().into());
            if result.is_ok()
                && let Err(failure) = target.write(run, Message::Amendment(publication)).await
            {
                run.note_failure(&failure);
            }
        }
    }

    let is_anyone_told = results.iter().any(Result::is_ok);
    for (target, result) in targets.iter().zip(results) {
        let Err(failure) = result else { continue };
        run.note_failure(&failure);
        if is_anyone_told && !failure.is_passing() {
            run.report().undelivered += 1;
        } else {
            // If we die before this message is deleted, it comes back ahead of the delivery job.
            // That job then finds its request answered.
            defer(run, publication, target, &failure).await?;
        }
    }
    Ok(())
}

/// A destination that refuses the review for good may still take a notice that says why.
pub async fn write_or_explain(
    run: &Run<'_>,
    publication: &Publication,
    target: &mut Target,
) -> Result<Written, Error> {
    match target.write(run, Message::Review(publication)).await {
        Err(refusal) if !refusal.is_passing() => {
            let notice = format!("The review was finished but could not be posted. {refusal}");
            let told = target.write(run, Message::Notice(&notice)).await;
            told.map_err(|failure| if failure.is_passing() { failure } else { refusal })
        }
        written => written,
    }
}

/// Sends the review on in a delivery job, so that the model is not paid again.
async fn defer(
    run: &Run<'_>,
    publication: &Publication,
    target: &Target,
    failure: &Error,
) -> Result<(), Error> {
    let wait = failure.retry_after().unwrap_or_default().as_millis();
    let delivery = Delivery {
        subject: publication.subject.clone(),
        to: target.to.clone(),
        read_at: publication.read_at,
        not_before: now_ms().saturating_add(wait.try_into().unwrap_or(u64::MAX)),
        edition: publication.edition.pack(),
    };
    let step = format!("deliver {} to {}", publication.edition.id, target.to.place.group());
    run.enqueue(Task::Delivery(delivery), &step).await?;
    run.report().deferred += 1;
    Ok(())
}

/// Posts a notice wherever the request has no answer yet.
pub async fn notify(run: &Run<'_>, notice: &str, targets: &mut [Target]) -> Result<Ending, Error> {
    let writes = targets.iter_mut().map(|target| target.write(run, Message::Notice(notice)));
    let results = join_all(writes).await;
    let failures: Vec<&Error> = results.iter().filter_map(|result| result.as_ref().err()).collect();
    failures.iter().for_each(|failure| run.note_failure(failure));
    let nobody_told = failures.first().filter(|_| failures.len() == results.len());
    if let Some(&failure) = failures.iter().find(|failure| failure.is_passing()).or(nobody_told) {
        return Err(failure.clone());
    }
    run.report().undelivered += failures.len() as u32;
    Ok(if results.contains(&Ok(Written::Now)) { Ending::Notice } else { Ending::AlreadyAnswered })
}

/// Catches up with what happened while the model worked. A failure here changes nothing.
pub async fn look_again(
    run: &Run<'_>,
    publication: &Publication,
    page: Option<&PageFacts>,
    targets: &mut [Target],
) {
    let until = Instant::now() + SECOND_LOOK_TIME.min(time_left(run.schedule.post_by) / 3);
    // The subject's group keeps other writers from the home. But an earlier attempt's post may
    // have landed late, and a thread may not have been seen at all.
    let looks = (targets.iter_mut())
        .filter(|target| {
            let place = &target.to.place;
            *place != publication.subject || place.is_thread() || run.receive_count > 1
        })
        .map(|target| target.look(until));
    let current =
        async { run.services.connectors.confluence(until).ok()?.version(&page?.id).await.ok() };
    let (_, current) = join(join_all(looks), current).await;
    if let (Some(reviewed), Some(current)) = (publication.edition.page_version, current)
        && reviewed != current
    {
        let note = format!(
            "The page changed during the review: version {reviewed} was reviewed, and it is now at \
             version {current}. Ask again to have that reviewed."
        );
        targets.iter_mut().for_each(|target| target.to.notes.push(note.clone().into()));
    }
}
