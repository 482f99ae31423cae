//! template.yaml, expanded as CloudFormation would, against what the code does.

use std::collections::BTreeSet;
use std::process::Command;
use std::sync::LazyLock;

use regex::Regex;
use reqreview_pipeline::{MAX_RECEIVES, metrics};
use reqreview_settings::{Home, Setting};
use reqreview_tests::fakes::server::Fault;
use reqreview_tests::harness::{Stack, repository, tool};
use reqreview_triggers::Route;
use serde_json::{Value, json};

use crate::{PAGE, aws_actions, read_json};

static TEMPLATE: LazyLock<Value> = LazyLock::new(|| {
    let output = Command::new(tool("python"))
        .args(["tests/tests/lambda/expand_template.py", "template.yaml"])
        .current_dir(repository())
        .env_clear()
        .envs([("AWS_DEFAULT_REGION", "us-east-1"), ("AWS_EC2_METADATA_DISABLED", "true")])
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
});

fn properties(resource: &str) -> &'static Value {
    let properties = &TEMPLATE["Resources"][resource]["Properties"];
    assert!(properties.is_object(), "no resource {resource}");
    properties
}

fn keys(object: &Value) -> BTreeSet<&str> {
    object.as_object().unwrap().keys().map(String::as_str).collect()
}

fn names(homes: &[Home]) -> BTreeSet<&'static str> {
    Setting::ALL.iter().filter(|it| homes.contains(&it.home)).map(|it| it.name).collect()
}

fn arn(resource: &str) -> Value {
    json!({"Fn::GetAtt": [resource, "Arn"]})
}

/// The intrinsic functions that the conditions use.
fn evaluate(node: &Value, parameters: &Value) -> Value {
    let Some((function, argument)) = node.as_object().and_then(|object| object.iter().next())
    else {
        return node.clone();
    };
    let at = |index: usize| evaluate(&argument[index], parameters);
    match function.as_str() {
        "Ref" => parameters[argument.as_str().unwrap()].clone(),
        "Fn::Or" => json!(at(0) == true || at(1) == true),
        "Fn::Equals" => json!(at(0) == at(1)),
        "Fn::Select" => at(1)[at(0).as_u64().unwrap() as usize].clone(),
        "Fn::Split" => at(1).as_str().unwrap().split(at(0).as_str().unwrap()).collect(),
        other => panic!("{other} is not evaluated"),
    }
}

/// Each action that a function's role allows, with its resource, given these models.
fn grants(function: &str, reviewer: &str, grader: &str) -> Vec<(&'static str, &'static Value)> {
    let role = format!("{function}Role");
    assert_eq!(properties(function)["Role"], arn(&role));
    assert_eq!(keys(properties(&role)), ["AssumeRolePolicyDocument", "Policies"].into());
    let parameters = json!({"ReviewModel": reviewer, "GraderModel": grader});
    let policies = properties(&role)["Policies"].as_array().unwrap();
    let statements =
        policies.iter().flat_map(|it| it["PolicyDocument"]["Statement"].as_array().unwrap());
    let chosen = statements.map(|statement| match statement["Fn::If"][0].as_str() {
        Some(name) if evaluate(&TEMPLATE["Conditions"][name], &parameters) == true => {
            &statement["Fn::If"][1]
        }
        Some(_) => &statement["Fn::If"][2],
        None => statement,
    });
    let chosen = chosen.filter(|statement| statement["Ref"] != "AWS::NoValue");
    let grants = chosen.flat_map(|statement| {
        let actions = statement["Action"].as_array().unwrap();
        actions.iter().map(|action| (action.as_str().unwrap(), &statement["Resource"]))
    });
    grants.collect()
}

#[test]
fn each_setting_is_wired_where_the_code_looks_and_no_other() {
    let example = read_json(repository().join("events/local/env.json"));
    for (function, environment, secret) in [
        ("Ingress", Home::IngressEnvironment, Home::IngressSecret),
        ("Worker", Home::WorkerEnvironment, Home::WorkerSecret),
    ] {
        let variables = &properties(function)["Environment"]["Variables"];
        let mut expected = names(&[Home::BothEnvironments, environment]);
        for name in &expected {
            let source = variables[name]["Ref"].as_str().unwrap_or_else(|| panic!("{name}"));
            match *name {
                "QUEUE_URL" => assert_eq!(source, "Jobs"),
                "SECRET_ID" => assert_eq!(source, format!("{function}Secret")),
                // `reqreview doctor` finds a setting by its parameter's name.
                _ => assert_eq!(source.to_uppercase(), name.replace('_', "")),
            }
        }
        assert_eq!(variables["AWS_ENDPOINT_URL"], json!({"Ref": "AWS::NoValue"}));
        expected.insert("AWS_ENDPOINT_URL");
        assert_eq!(keys(variables), expected);
        assert_eq!(keys(&example[function]), expected);

        let held = properties(&format!("{function}Secret"));
        let description = held["Description"].as_str().unwrap();
        assert!(names(&[secret]).iter().all(|name| description.contains(name)));
        assert_eq!(TEMPLATE["Outputs"][format!("{function}SecretName")]["Value"], held["Name"]);
        let example = format!("events/local/{}-secret.json", function.to_lowercase());
        assert_eq!(keys(&read_json(repository().join(example))), names(&[secret]));
    }
}

#[tokio::test]
async fn each_aws_call_is_permitted_and_no_other() {
    let stack = Stack::start().await;
    let page = stack.atlassian.add_page(PAGE);
    stack.atlassian.add_ticket("PAY-7", "Refunds", "");
    stack.atlassian.link("PAY-7", &page);
    stack.press_ticket("PAY-7").await;
    let by_ingress = aws_actions(&stack);
    stack.aws.take_calls();
    // A hop to the page, then a retry.
    stack.network.fail_always("GET", &format!("/pages/{page}"), Fault::throttled(60));
    stack.drain().await;
    let by_worker = aws_actions(&stack);

    let logging = ["CreateLogStream", "PutLogEvents"];
    let polling = ["ReceiveMessage", "DeleteMessage", "GetQueueAttributes"];
    for (function, by_code, by_lambda) in [
        ("Ingress", by_ingress, logging.to_vec()),
        ("Worker", by_worker, [&logging[..], &polling].concat()),
    ] {
        let mut permitted = BTreeSet::new();
        for (action, resource) in grants(function, "openai:m", "") {
            let (service, action) = action.split_once(':').unwrap();
            let own = match service {
                "logs" => arn(&format!("{function}Logs")),
                "secretsmanager" => json!({"Ref": format!("{function}Secret")}),
                _ => arn("Jobs"),
            };
            assert_eq!(*resource, own, "{function} {action}");
            permitted.insert(action);
        }
        assert_eq!(permitted, by_code.iter().map(String::as_str).chain(by_lambda).collect());
    }
}

#[test]
fn bedrock_is_granted_only_when_chosen() {
    let bedrock = |function, reviewer, grader| {
        let actions = grants(function, reviewer, grader).into_iter().map(|(action, _)| action);
        actions.filter(|action| action.starts_with("bedrock")).collect::<Vec<_>>()
    };

    assert_eq!(bedrock("Worker", "bedrock:us.vendor.model-v1:0", ""), ["bedrock:InvokeModel"]);
    assert_eq!(bedrock("Worker", "openai:m", "bedrock:m"), ["bedrock:InvokeModel"]);
    assert!(bedrock("Worker", "openai:bedrock", "anthropic:m").is_empty());
    assert!(bedrock("Worker", "rules", "").is_empty());
    assert!(bedrock("Ingress", "bedrock:m", "").is_empty());
}

#[test]
fn timeouts_visibility_and_receive_counts_agree() {
    let number = |resource, name| properties(resource)[name].as_u64().unwrap();
    let (jobs, mapping) = (properties("Jobs"), properties("WorkerJobs"));

    assert_eq!(number("Jobs", "VisibilityTimeout"), number("Worker", "Timeout") + 60);
    assert!(number("QueueAgeAlarm", "Threshold") > number("Jobs", "VisibilityTimeout"));
    // Time for both of ingress's calls to fail, within the HTTP API's own limit.
    assert!(
        (2 * reqreview_aws::CALL_TIMEOUT.as_secs() + 1..30).contains(&number("Ingress", "Timeout"))
    );
    let redrive =
        json!({"deadLetterTargetArn": arn("DeadLetters"), "maxReceiveCount": MAX_RECEIVES});
    assert_eq!(jobs["RedrivePolicy"], redrive);
    assert!(jobs["FifoQueue"] == true && properties("DeadLetters")["FifoQueue"] == true);
    assert!(jobs["ContentBasedDeduplication"].is_null());
    assert_eq!(mapping["EventSourceArn"], arn("Jobs"));
    assert_eq!(mapping["BatchSize"], 1);
    assert_eq!(mapping["FunctionResponseTypes"], json!(["ReportBatchItemFailures"]));
    assert!(mapping["ScalingConfig"]["MaximumConcurrency"].is_u64());
}

#[test]
fn each_route_is_served_and_output() {
    let api = &properties("Api")["Body"]["paths"];

    assert_eq!(keys(api), Route::ALL.map(Route::path).into());
    for route in Route::ALL {
        assert_eq!(keys(&api[route.path()]), ["post"].into());
        let url = &TEMPLATE["Outputs"][format!("{route:?}Url")]["Value"]["Fn::Sub"];
        assert!(url.as_str().unwrap().ends_with(route.path()));
    }
    let throttle = &properties("ApiApiGatewayDefaultStage")["DefaultRouteSettings"];
    assert!(throttle["ThrottlingBurstLimit"].as_u64() >= Some(200));
}

#[test]
fn the_dashboard_and_alarms_use_the_metrics_that_are_emitted() {
    let dashboard = properties("Dashboard")["DashboardBody"]["Fn::Sub"].as_str().unwrap();
    let dashboard: Value = serde_json::from_str(dashboard).unwrap();
    let namespace = metrics::NAMESPACE;
    let ours = Regex::new(&format!(r#""{namespace}",(?:"MetricName":)?"(\w+)""#)).unwrap();

    let both = format!("{dashboard}{}", TEMPLATE["Resources"]);
    let used: BTreeSet<&str> =
        ours.captures_iter(&both).map(|it| it.get(1).unwrap().as_str()).collect();

    assert_eq!(used, metrics::ALL.into());
    // CloudWatch finds a metric only under the very dimensions that it was sent with.
    let in_widgets = format!(r#""{}","${{Worker}}""#, metrics::DIMENSION);
    let in_alarms = json!([{"Name": metrics::DIMENSION, "Value": {"Ref": "Worker"}}]).to_string();
    let of_this_worker = both.matches(&in_widgets).count() + both.matches(&in_alarms).count();
    assert_eq!(of_this_worker, ours.find_iter(&both).count());
}

#[test]
fn two_parameters_must_be_given_and_bad_values_are_refused() {
    let parameters = &TEMPLATE["Parameters"];
    let allows = |name: &str, value: &str| match parameters[name]["AllowedPattern"].as_str() {
        Some(pattern) => Regex::new(pattern).unwrap().is_match(value),
        None => parameters[name]["AllowedValues"].as_array().unwrap().contains(&json!(value)),
    };

    let mut asked = keys(parameters);
    asked.retain(|name| parameters[name]["Default"].is_null());
    assert_eq!(asked, ["QuotableSpaces", "ReviewModel"].into());
    for name in keys(parameters) {
        assert!(!allows(name, "not what it wants"), "{name}");
        assert!(parameters[name]["Default"].as_str().is_none_or(|it| allows(name, it)), "{name}");
    }
    let cases: [(&str, &[&str], &[&str]); 5] = [
        ("ReviewModel", &["rules", "bedrock:us.vendor.model-v1:0"], &["", "gpt", "openai:"]),
        ("QuotableSpaces", &["", "*", "PAY, OPS", "~712020:ab-1"], &["PAY,*", "PAY,"]),
        (
            "AtlassianSiteUrl",
            &["https://acme.atlassian.net/"],
            &["http://a.net", "https://a.net/wiki"],
        ),
        ("SlackChannels", &["C0123ABCD,G01"], &["#specs"]),
        ("ReviewsEnabled", &["false"], &["no"]),
    ];
    for (name, good, bad) in cases {
        assert!(good.iter().all(|value| allows(name, value)), "{name}");
        assert!(!bad.iter().any(|value| allows(name, value)), "{name}");
    }
}
