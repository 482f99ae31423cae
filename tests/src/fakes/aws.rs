//! The few AWS calls that `doctor` and the benchmark need, answered at once. moto takes
//! milliseconds a call, and gives a stack no outputs.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard};

use axum::Router;
use axum::extract::State;
use axum::http::{HeaderMap, StatusCode};
use quick_xml::escape::escape;
use serde_json::{Value, json};

use super::server::{Network, Server};

#[derive(Default)]
pub struct Account {
    /// Each secret's string, by name.
    pub secrets: BTreeMap<String, String>,
    /// Each queue's waiting message bodies, by URL.
    pub queues: BTreeMap<String, Vec<String>>,
    pub stacks: BTreeMap<String, Stack>,
}

#[derive(Default)]
pub struct Stack {
    pub parameters: BTreeMap<String, String>,
    pub outputs: BTreeMap<String, String>,
}

pub struct FakeAws {
    account: Arc<Mutex<Account>>,
    server: Server,
}

impl FakeAws {
    pub async fn start(network: &Network) -> Self {
        let account = Arc::default();
        let router = Router::new().fallback(answer).with_state(Arc::clone(&account));
        Self { account, server: Server::start("aws", router, network).await }
    }

    pub fn url(&self) -> String {
        self.server.url()
    }

    pub fn account(&self) -> MutexGuard<'_, Account> {
        self.account.lock().unwrap()
    }

    /// Returns its URL.
    pub fn add_queue(&self, name: &str) -> String {
        let url = format!("{}/123456789012/{name}", self.url());
        self.account().queues.insert(url.clone(), Vec::new());
        url
    }
}

async fn answer(
    State(account): State<Arc<Mutex<Account>>>,
    headers: HeaderMap,
    body: String,
) -> (StatusCode, String) {
    let mut account = account.lock().unwrap();
    let answer = match headers.get("x-amz-target").and_then(|target| target.to_str().ok()) {
        None => account.describe_stack(&body),
        Some(target) => (account.call(target, &serde_json::from_str(&body).unwrap_or_default()))
            .map(|output| output.to_string())
            .map_err(|code| json!({"__type": code, "message": code}).to_string()),
    };
    answer.map_or_else(|error| (StatusCode::BAD_REQUEST, error), |output| (StatusCode::OK, output))
}

impl Account {
    fn call(&mut self, target: &str, input: &Value) -> Result<Value, &'static str> {
        let field = |name: &str| input[name].as_str().ok_or("MissingParameter");
        if target == "secretsmanager.GetSecretValue" {
            let secret = self.secrets.get(field("SecretId")?).ok_or("ResourceNotFoundException")?;
            return Ok(json!({"SecretString": secret}));
        }
        let queue = self.queues.get_mut(field("QueueUrl")?).ok_or("QueueDoesNotExist")?;
        match target {
            "AmazonSQS.SendMessage" => {
                field("MessageGroupId")?;
                queue.push(field("MessageBody")?.to_owned());
                Ok(json!({"MessageId": queue.len().to_string()}))
            }
            "AmazonSQS.GetQueueAttributes" => {
                Ok(json!({"Attributes": {"ApproximateNumberOfMessages": queue.len().to_string()}}))
            }
            _ => Err("InvalidAction"),
        }
    }

    fn describe_stack(&self, form: &str) -> Result<String, String> {
        let form: BTreeMap<_, _> = url::form_urlencoded::parse(form.as_bytes()).collect();
        let name = form.get("StackName").filter(|_| form["Action"] == "DescribeStacks");
        let stack = name.and_then(|name| self.stacks.get(name.as_ref())).ok_or(
            "<ErrorResponse><Error><Code>ValidationError</Code>\
             <Message>Stack does not exist</Message></Error></ErrorResponse>",
        )?;
        Ok(format!(
            "<DescribeStacksResponse><DescribeStacksResult><Stacks><member>{}{}</member></Stacks>\
             </DescribeStacksResult></DescribeStacksResponse>",
            members("Parameter", &stack.parameters),
            members("Output", &stack.outputs),
        ))
    }
}

fn members(kind: &str, pairs: &BTreeMap<String, String>) -> String {
    let member = |(key, value): (&String, &String)| {
        let value = escape(value);
        format!("<member><{kind}Key>{key}</{kind}Key><{kind}Value>{value}</{kind}Value></member>")
    };
    format!("<{kind}s>{}</{kind}s>", pairs.iter().map(member).collect::<String>())
}
