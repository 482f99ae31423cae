//! A delivery job: one finished review for one destination. It retries by visibility alone.

use std::time::Duration;

use reqreview_connectors::Error;

use super::page;
use crate::audience::{self, Quoting};
use crate::content::Publication;
use crate::plan::Written;
use crate::publish::write_or_explain;
use crate::report::Ending;
use crate::run::{Run, passing};
use crate::target::Target;
use crate::time::now_ms;
use crate::work::{Delivery, Place};

pub async fn deliver(
    run: &Run<'_>,
    delivery: &Delivery,
    target: &mut Target,
) -> Result<Ending, Error> {
    let wait = Duration::from_millis(delivery.not_before.saturating_sub(now_ms()));
    if run.receive_count <= 1 && !wait.is_zero() {
        return Err(passing("The destination asked us to wait.".into(), Some(wait)));
    }
    let edition = delivery.edition.unpack().ok_or_else(|| {
        Error::NeedsAction("The delivery job holds no review that can be read.".into())
    })?;
    let mut publication =
        Publication::new(run, delivery.subject.clone(), edition, delivery.read_at);
    // Checked afresh: a redriven job may be days old.
    if let (Place::Page { id }, Place::Ticket { .. }) = (&delivery.subject, &target.to.place) {
        let confluence = run.services.connectors.confluence(run.schedule.review_by)?;
        publication.quoting = match confluence.page(id).await {
            Ok(page) => audience::check(run, &page::facts(&page)).await,
            Err(failure) => Quoting::after(run, &failure),
        };
    }
    Ok(match write_or_explain(run, &publication, target).await? {
        Written::Now => Ending::Delivered,
        Written::Already => Ending::AlreadyAnswered,
        Written::Superseded => Ending::Superseded,
    })
}
