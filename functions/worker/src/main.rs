//! The Lambda function behind the queue: one job at a time, in order.

use std::sync::Arc;
use std::time::{Duration, SystemTime};

use aws_lambda_events::sqs::{SqsBatchResponse, SqsEvent, SqsMessage};
use lambda_runtime::{Error, LambdaEvent, service_fn};
use reqreview_aws::{CachedSecret, SqsQueue};
use reqreview_pipeline::{Outcome, Pipeline, Received};
use reqreview_review::Standards;
use reqreview_settings::Settings;
use tokio::sync::Mutex;
use tokio::time::Instant;

/// Short, because a job that meets a replaced token tells its author so, and a read costs little
/// beside a review.
const SECRET_TIME_TO_LIVE: Duration = Duration::from_secs(5);
/// Without the secret nothing can be posted, so the job's receives are spread over the outage.
const RETRY_WITHOUT_SECRET: Duration = Duration::from_secs(120);
/// For a job that waiting will not help: its group is blocked until its receives are used up.
const RETRY_SOON: Duration = Duration::from_secs(2);

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Error> {
    reqreview_document::isolate_pdf_reading();
    let (queue, secret) = reqreview_aws::start(SECRET_TIME_TO_LIVE).await?;
    let standards = Standards::parse(include_str!("../../../reqreview.toml"))?;
    let function = lambda_runtime::Config::from_env().function_name;
    let worker =
        Mutex::new(Worker { function, queue: Arc::new(queue), secret, standards, built: None });
    lambda_runtime::run(service_fn(async |event: LambdaEvent<SqsEvent>| {
        let left = event.context.deadline().duration_since(SystemTime::now()).unwrap_or_default();
        let deadline = Instant::now() + left;
        Ok::<_, Error>(worker.lock().await.handle_batch(&event.payload.records, deadline).await)
    }))
    .await
}

struct Worker {
    function: String,
    queue: Arc<SqsQueue>,
    secret: CachedSecret,
    standards: Standards,
    /// Kept, with its connections, until the settings that it was built from change.
    built: Option<(Settings, Pipeline)>,
}

impl Worker {
    /// After a failure, the later messages of its group fail untried, which keeps their order.
    async fn handle_batch(&mut self, batch: &[SqsMessage], deadline: Instant) -> SqsBatchResponse {
        let mut response = SqsBatchResponse::default();
        let mut blocked_groups = std::collections::HashMap::new();
        for message in batch {
            let group = message.attributes.get("MessageGroupId").or(message.message_id.as_ref());
            let outcome = match blocked_groups.get(&group) {
                Some(&delay) => Outcome::Retry(delay),
                None => self.handle(message, deadline).await,
            };
            let delay = match outcome {
                Outcome::Done => continue,
                Outcome::Retry(delay) => {
                    blocked_groups.insert(group, delay);
                    delay
                }
                // It holds no request for the others to overtake.
                Outcome::Unreadable => RETRY_SOON,
            };
            response.add_failure(message.message_id.clone().unwrap_or_default());
            if let Some(receipt) = &message.receipt_handle {
                self.queue.retry_after(receipt, delay).await;
            }
        }
        response
    }

    async fn handle(&mut self, message: &SqsMessage, deadline: Instant) -> Outcome {
        let Ok(settings) = self.secret.settings().await else {
            return Outcome::Retry(RETRY_WITHOUT_SECRET);
        };
        let pipeline = match self.built.take() {
            Some((built_from, pipeline)) if built_from == settings => pipeline,
            _ => Pipeline::new(settings.clone(), self.standards.clone(), self.queue.clone()).await,
        };
        let receives = message.attributes.get("ApproximateReceiveCount");
        let received = Received {
            body: message.body.as_deref().unwrap_or_default(),
            receive_count: receives.and_then(|count| count.parse().ok()).unwrap_or(1),
            deadline,
        };
        let handled = pipeline.handle(received).await;
        // Past the log formatter, as CloudWatch reads metrics only from a line's top level.
        println!("{}", handled.report.with_metrics(&self.function));
        self.built = Some((settings, pipeline));
        if handled.credential_refused {
            self.secret.after_refusal().await;
        }
        handled.outcome
    }
}
