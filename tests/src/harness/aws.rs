//! A queue and a secret on moto.

use std::collections::BTreeMap;
use std::sync::Mutex;

use reqreview_pipeline::MAX_RECEIVES;
use serde_json::{Value, json};

use super::aws_call;
use super::moto::{REGION, unique};

#[derive(Debug, Clone)]
pub struct Message {
    pub id: String,
    pub body: String,
    pub group: String,
    pub receive_count: u32,
    receipt: String,
    attributes: Value,
}

impl Message {
    /// As Lambda hands it to the worker.
    pub(super) fn record(&self) -> Value {
        json!({
            "messageId": self.id, "receiptHandle": self.receipt, "body": self.body,
            "attributes": self.attributes, "messageAttributes": {},
            "eventSource": "aws:sqs", "awsRegion": REGION,
        })
    }
}

/// A FIFO queue with a dead-letter queue.
pub struct Queue {
    pub url: String,
    pub dead_letter_url: String,
}

impl Queue {
    pub async fn create() -> Self {
        let dead_letter_url = create_queue(json!({"FifoQueue": "true"})).await;
        let arn = attribute(&dead_letter_url, "QueueArn").await;
        let redrive = json!({"deadLetterTargetArn": arn, "maxReceiveCount": MAX_RECEIVES});
        let attributes = json!({
            "FifoQueue": "true", "VisibilityTimeout": "3600", "RedrivePolicy": redrive.to_string(),
        });
        Self { url: create_queue(attributes).await, dead_letter_url }
    }

    pub async fn send(&self, group: &str, body: &str) {
        let input = json!({
            "QueueUrl": self.url, "MessageBody": body,
            "MessageGroupId": group, "MessageDeduplicationId": unique("test"),
        });
        aws_call("sqs", "SendMessage", input).await;
    }

    /// The messages stay hidden, and block their groups, until deleted or made visible.
    pub async fn receive(&self, at_most: usize) -> Vec<Message> {
        receive(&self.url, json!({"MaxNumberOfMessages": at_most})).await
    }

    /// Stands in for the visibility timeout's passing.
    pub async fn make_visible(&self, message: &Message) {
        let input =
            json!({"QueueUrl": self.url, "ReceiptHandle": message.receipt, "VisibilityTimeout": 0});
        aws_call("sqs", "ChangeMessageVisibility", input).await;
    }

    pub async fn delete(&self, message: &Message) {
        let input = json!({"QueueUrl": self.url, "ReceiptHandle": message.receipt});
        aws_call("sqs", "DeleteMessage", input).await;
    }

    /// How many messages wait to be received.
    pub async fn waiting(&self) -> usize {
        attribute(&self.url, "ApproximateNumberOfMessages").await.parse().unwrap()
    }

    /// The first ten, left in place.
    pub async fn dead_letters(&self) -> Vec<Message> {
        let peek = json!({"MaxNumberOfMessages": 10, "VisibilityTimeout": 0});
        receive(&self.dead_letter_url, peek).await
    }
}

async fn create_queue(attributes: Value) -> String {
    let input = json!({"QueueName": unique("jobs") + ".fifo", "Attributes": attributes});
    text(&aws_call("sqs", "CreateQueue", input).await["QueueUrl"])
}

async fn attribute(url: &str, name: &str) -> String {
    let input = json!({"QueueUrl": url, "AttributeNames": [name]});
    text(&aws_call("sqs", "GetQueueAttributes", input).await["Attributes"][name])
}

async fn receive(url: &str, mut input: Value) -> Vec<Message> {
    input["QueueUrl"] = json!(url);
    input["AttributeNames"] = json!(["All"]);
    let output = aws_call("sqs", "ReceiveMessage", input).await;
    let messages = output["Messages"].as_array().into_iter().flatten().map(|message| Message {
        id: text(&message["MessageId"]),
        body: text(&message["Body"]),
        group: text(&message["Attributes"]["MessageGroupId"]),
        receive_count: text(&message["Attributes"]["ApproximateReceiveCount"]).parse().unwrap(),
        receipt: text(&message["ReceiptHandle"]),
        attributes: message["Attributes"].clone(),
    });
    messages.collect()
}

fn text(value: &Value) -> String {
    value.as_str().unwrap_or_else(|| panic!("{value} is no string")).to_owned()
}

/// A secret that holds a JSON object.
pub struct Secret {
    pub id: String,
    values: Mutex<BTreeMap<String, String>>,
}

impl Secret {
    pub async fn create(values: BTreeMap<String, String>) -> Self {
        let id = unique("secret");
        let input = json!({"Name": id, "SecretString": json!(values).to_string()});
        aws_call("secretsmanager", "CreateSecret", input).await;
        Self { id, values: Mutex::new(values) }
    }

    /// Rotates one value and keeps the others.
    pub async fn set(&self, name: &str, value: &str) {
        let json = {
            let mut values = self.values.lock().unwrap();
            values.insert(name.to_owned(), value.to_owned());
            json!(*values).to_string()
        };
        self.overwrite(&json).await;
    }

    pub async fn overwrite(&self, text: &str) {
        let input = json!({"SecretId": self.id, "SecretString": text});
        aws_call("secretsmanager", "PutSecretValue", input).await;
    }

    /// What Secrets Manager holds now.
    pub async fn stored(&self) -> String {
        let output = aws_call("secretsmanager", "GetSecretValue", json!({"SecretId": self.id}));
        text(&output.await["SecretString"])
    }
}
