//! The one line that each job leaves in the log. It holds ids, counts and our own words only.

use reqreview_review::{Review, Status, Usage};
use serde::Serialize;
use serde_json::{Value, json};

use crate::time::now_ms;

/// The CloudWatch metrics that a [`Report`] can carry.
pub mod metrics {
    pub const NAMESPACE: &str = "ReqReview";
    /// The worker's name, which keeps the stacks of one account apart.
    pub const DIMENSION: &str = "Function";
    pub const ALL: [&str; 14] = [
        "Reviews",
        "Verified",
        "Unverified",
        "RulesOnly",
        "NotReviewable",
        "Fallbacks",
        "Unchanged",
        "Notices",
        "Retries",
        "Undelivered",
        "CredentialErrors",
        "InputTokens",
        "OutputTokens",
        "TimeToReview",
    ];
}

/// How one receive of a job ended.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    Reviewed,
    /// The standing review was rendered again.
    Unchanged,
    /// A review from an earlier receive or job was posted where it was missing.
    Delivered,
    AlreadyAnswered,
    /// A delivery job found a newer review at its destination.
    Superseded,
    /// The job continues under a page's or a ticket's group.
    HandedOn,
    Notice,
    #[default]
    Retry,
    /// No destination can be written: the job is on its way to the dead-letter queue.
    Undeliverable,
    Unreadable,
}

#[derive(Debug, Clone, Default, Serialize)]
pub struct Report {
    pub job: Option<String>,
    pub subject: Option<String>,
    pub receive: u32,
    pub ending: Ending,
    /// Of the review made during this receive.
    pub status: Option<Status>,
    pub findings: usize,
    pub revisions: u32,
    pub model_calls: u32,
    #[serde(flatten)]
    pub usage: Usage,
    pub fell_back: bool,
    pub credential_refused: bool,
    /// Destinations left to a delivery job.
    pub deferred: u32,
    /// Destinations that refused for good.
    pub undelivered: u32,
    pub failure: Option<String>,
    pub queued_ms: u64,
    pub review_ms: u64,
    pub total_ms: u64,
}

impl Report {
    pub(crate) fn note_review(&mut self, review: &Review) {
        self.status = Some(review.status);
        self.findings = review.findings.len();
        self.revisions = review.revisions;
        self.fell_back = review.fallback.is_some();
    }

    /// In the order of [`metrics::ALL`]. A review counts once: on the receive that finishes it.
    fn measures(&self) -> [Option<u64>; metrics::ALL.len()] {
        let reviewed = self.ending == Ending::Reviewed;
        let flag = |is_set: bool| Some(is_set.into());
        let status = |status| flag(reviewed && self.status == Some(status));
        [
            flag(reviewed),
            status(Status::Verified),
            status(Status::Unverified),
            status(Status::RulesOnly),
            status(Status::NotReviewable),
            flag(reviewed && self.fell_back),
            flag(self.ending == Ending::Unchanged),
            flag(self.ending == Ending::Notice),
            flag(self.ending == Ending::Retry),
            Some(self.undelivered.into()),
            flag(self.credential_refused),
            Some(self.usage.input_tokens),
            Some(self.usage.output_tokens),
            reviewed.then_some(self.queued_ms + self.total_ms),
        ]
    }

    /// The report in CloudWatch's embedded metric format.
    pub fn with_metrics(&self, function: &str) -> Value {
        let mut line = json!(self);
        line[metrics::DIMENSION] = function.into();
        let mut declared = Vec::new();
        for (name, value) in metrics::ALL.into_iter().zip(self.measures()) {
            let Some(value) = value else { continue };
            let unit = if name == "TimeToReview" { "Milliseconds" } else { "Count" };
            declared.push(json!({ "Name": name, "Unit": unit }));
            line[name] = value.into();
        }
        line["_aws"] = json!({
            "Timestamp": now_ms(),
            "CloudWatchMetrics": [{
                "Namespace": metrics::NAMESPACE,
                "Dimensions": [[metrics::DIMENSION]],
                "Metrics": declared,
            }],
        });
        line
    }
}
