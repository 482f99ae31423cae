//! A stack's queue and its dead letters.

use anyhow::{Context, Result};
use aws_sdk_sqs::Client;
use aws_sdk_sqs::types::QueueAttributeName;

use super::Check;
use crate::commands::setup::stack::{Stack, explain};

/// More than the workers clear in a few minutes.
const BACKLOG: u64 = 50;

pub async fn check(stack: &Stack) -> Vec<Check> {
    let sqs = Client::new(&stack.config);
    let (jobs, dead_letters) =
        tokio::join!(waiting(&sqs, stack, "QueueUrl"), waiting(&sqs, stack, "DeadLetterQueueUrl"));
    let jobs = match jobs {
        Ok(count @ ..BACKLOG) => Check::ok("Queue", format!("{count} waiting")),
        Ok(count) => Check::warn(
            "Queue",
            format!("{count} waiting: if that does not fall, look for errors in the worker's log"),
        ),
        Err(error) => Check::fail("Queue", format!("{error:#}")),
    };
    let dead_letters = match dead_letters {
        Ok(0) => Check::ok("Dead letters", "none"),
        Ok(count) => Check::fail(
            "Dead letters",
            format!(
                "{count} unanswered: fix the cause in the worker's log, then redrive them with \
                 `aws sqs start-message-move-task`"
            ),
        ),
        Err(error) => Check::fail("Dead letters", format!("{error:#}")),
    };
    vec![jobs, dead_letters]
}

async fn waiting(sqs: &Client, stack: &Stack, output: &str) -> Result<u64> {
    let count = QueueAttributeName::ApproximateNumberOfMessages;
    let request = sqs.get_queue_attributes().queue_url(stack.output(output)?);
    let answer = request.attribute_names(count.clone()).send().await.map_err(explain).context(
        "cannot be read: allow yourself sqs:GetQueueAttributes, or deploy again if it was deleted",
    )?;
    let count = answer.attributes().and_then(|attributes| attributes.get(&count)?.parse().ok());
    count.context("SQS gave no count: try again")
}
