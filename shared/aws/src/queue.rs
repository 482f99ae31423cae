//! The job queue on SQS.

use std::time::Duration;

use async_trait::async_trait;
use aws_config::SdkConfig;
use reqreview_triggers::{Queue, QueueError, QueueMessage};

use crate::cause;

pub struct SqsQueue {
    client: aws_sdk_sqs::Client,
    url: String,
}

impl SqsQueue {
    /// SQS's limit on a message's visibility timeout.
    const MAX_DELAY: Duration = Duration::from_secs(12 * 60 * 60);

    pub(crate) fn new(config: &SdkConfig, url: &str) -> Self {
        Self { client: aws_sdk_sqs::Client::new(config), url: url.to_owned() }
    }

    /// Brings a received message back after `delay`. Should this fail, the message still comes
    /// back, once the queue's own visibility timeout has passed.
    pub async fn retry_after(&self, receipt_handle: &str, delay: Duration) {
        let request = self
            .client
            .change_message_visibility()
            .queue_url(&self.url)
            .receipt_handle(receipt_handle)
            .visibility_timeout(delay.min(Self::MAX_DELAY).as_secs() as i32);
        if let Err(error) = request.send().await {
            tracing::warn!(error = cause(&error), "the retry could not be brought forward");
        }
    }
}

#[async_trait]
impl Queue for SqsQueue {
    async fn send(&self, message: QueueMessage) -> Result<(), QueueError> {
        let request = self
            .client
            .send_message()
            .queue_url(&self.url)
            .message_group_id(message.group)
            .message_deduplication_id(message.deduplication_id)
            .message_body(message.body);
        request.send().await.map(drop).map_err(|error| QueueError(cause(&error)))
    }
}
