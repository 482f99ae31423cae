//! One moto server for each test process. Tests keep apart by naming their resources at random.

use std::sync::LazyLock;

use axum::http::header::{AUTHORIZATION, CONTENT_TYPE};
use axum::http::{HeaderMap, StatusCode};
use serde_json::{Value, json};

use super::process::{Port, Process};
use super::tool;

pub const REGION: &str = "us-east-1";

static MOTO: LazyLock<(Process, String)> = LazyLock::new(|| {
    let (server, port) = (tool("moto_server"), Port::reserve());
    let number = port.address().port().to_string();
    let process = Process::start(
        &[server.as_ref(), "-H".as_ref(), "127.0.0.1".as_ref(), "-p".as_ref(), number.as_ref()],
        [("AWS_EC2_METADATA_DISABLED", "true")],
        &tempfile::tempfile().unwrap(),
    );
    port.wait_until_listening();
    (process, format!("http://{}", port.address()))
});

/// Starts moto on first use.
pub fn moto_url() -> &'static str {
    &MOTO.1
}

/// What an AWS client needs in order to talk to `endpoint` and to nothing else.
pub fn aws_environment(endpoint: &str) -> Vec<(&'static str, String)> {
    let variables = [
        ("AWS_ENDPOINT_URL", endpoint),
        ("AWS_REGION", REGION),
        ("AWS_ACCESS_KEY_ID", "testing"),
        ("AWS_SECRET_ACCESS_KEY", "testing"),
        ("AWS_EC2_METADATA_DISABLED", "true"),
    ];
    variables.map(|(name, value)| (name, value.to_owned())).into()
}

/// Calls `sqs` or `secretsmanager` on moto, and panics unless the call succeeds.
pub async fn aws_call(service: &str, action: &str, input: Value) -> Value {
    let prefix = if service == "sqs" { "AmazonSQS" } else { service };
    let mut headers = headers_for(service, "application/x-amz-json-1.0");
    headers.insert("x-amz-target", format!("{prefix}.{action}").parse().unwrap());
    let (status, text) = relay(headers, input.to_string()).await;
    assert!(status.is_success(), "{action}: {status} {text}");
    serde_json::from_str(&text).unwrap_or_default()
}

/// Creates a CloudFormation stack that has only these parameters and outputs, and gives its name.
pub async fn create_stack(parameters: &[(&str, &str)], outputs: &[(&str, &str)]) -> String {
    let name = unique("stack");
    let mut template = json!({"Resources": {}, "Parameters": {}, "Outputs": {}});
    let mut form = url::form_urlencoded::Serializer::new(String::new());
    for (number, (key, value)) in (1..).zip(parameters) {
        template["Parameters"][key] = json!({"Type": "String"});
        form.append_pair(&format!("Parameters.member.{number}.ParameterKey"), key);
        form.append_pair(&format!("Parameters.member.{number}.ParameterValue"), value);
    }
    for (key, value) in outputs {
        template["Outputs"][key] = json!({"Value": value});
    }
    let template = template.to_string();
    form.extend_pairs([
        ("Action", "CreateStack"),
        ("StackName", &name),
        ("TemplateBody", &template),
    ]);
    let headers = headers_for("cloudformation", "application/x-www-form-urlencoded");
    let (status, text) = relay(headers, form.finish()).await;
    assert!(status.is_success(), "CreateStack: {status} {text}");
    name
}

pub fn unique(kind: &str) -> String {
    format!("{kind}-{:016x}", fastrand::u64(..))
}

fn headers_for(service: &str, content_type: &str) -> HeaderMap {
    // moto picks the service from the credential's scope, and checks no signature.
    let scope =
        format!("AWS4-HMAC-SHA256 Credential=testing/20270101/{REGION}/{service}/aws4_request");
    HeaderMap::from_iter([
        (AUTHORIZATION, scope.parse().unwrap()),
        (CONTENT_TYPE, content_type.parse().unwrap()),
    ])
}

/// One SQS call at a time: moto can give one message to two receivers that overlap.
pub async fn relay(headers: HeaderMap, body: String) -> (StatusCode, String) {
    static TURN: tokio::sync::Mutex<()> = tokio::sync::Mutex::const_new(());
    let is_sqs =
        headers.get("x-amz-target").is_some_and(|it| it.as_bytes().starts_with(b"AmazonSQS"));
    let request = client().post(moto_url()).headers(headers).body(body);
    let _turn = if is_sqs { Some(TURN.lock().await) } else { None };
    let response = request.send().await.unwrap();
    (response.status(), response.text().await.unwrap())
}

/// Keeps no connection, as each test has a runtime of its own.
pub fn client() -> &'static reqwest::Client {
    static CLIENT: LazyLock<reqwest::Client> = LazyLock::new(|| {
        reqwest::Client::builder().no_proxy().pool_max_idle_per_host(0).build().unwrap()
    });
    &CLIENT
}
