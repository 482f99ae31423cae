//! A deployed stack, as CloudFormation and Secrets Manager describe it.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use aws_config::SdkConfig;
use aws_config::timeout::TimeoutConfig;
use aws_sdk_cloudformation::error::{ProvideErrorMetadata, SdkError};
use reqreview_settings::{Home, Setting, Settings};
use reqreview_triggers::Route;
use serde_json::{Map, Value};

/// The name in samconfig.toml.
pub const DEFAULT_NAME: &str = "reqreview";

/// Each function's secret, with the output that names it.
const SECRETS: [(Home, &str); 2] =
    [(Home::IngressSecret, "IngressSecretName"), (Home::WorkerSecret, "WorkerSecretName")];

pub struct Stack {
    pub name: String,
    pub config: SdkConfig,
    outputs: BTreeMap<String, String>,
    parameters: BTreeMap<String, String>,
}

impl Stack {
    /// Uses the caller's AWS credentials and region.
    pub async fn find(name: &str) -> Result<Self> {
        let timeouts = TimeoutConfig::builder().operation_timeout(Duration::from_secs(30));
        let config = aws_config::from_env().timeout_config(timeouts.build()).load().await;
        let region =
            config.region().context("no AWS region is set: set AWS_REGION to the stack's")?;
        let request =
            aws_sdk_cloudformation::Client::new(&config).describe_stacks().stack_name(name);
        let stacks = request.send().await.map_err(explain).with_context(|| {
            format!(
                "cannot find stack {name} in {region}: run `sam deploy --guided`, or check --stack, \
                 AWS_REGION and AWS_PROFILE"
            )
        })?;
        let stack = stacks.stacks().first().context("CloudFormation described no stack")?;
        let pair = |key: Option<&str>, value: Option<&str>| Some((key?.into(), value?.into()));
        let outputs =
            stack.outputs().iter().filter_map(|it| pair(it.output_key(), it.output_value()));
        let parameters = stack
            .parameters()
            .iter()
            .filter_map(|it| pair(it.parameter_key(), it.parameter_value()));
        Ok(Self {
            name: name.to_owned(),
            config,
            outputs: outputs.collect(),
            parameters: parameters.collect(),
        })
    }

    /// One of the template's outputs, such as `DeadLetterQueueUrl`.
    pub fn output(&self, key: &str) -> Result<&str> {
        self.outputs.get(key).map(String::as_str).with_context(|| {
            format!(
                "stack {} has no output {key}: it is not reqreview's, or its deploy did not finish",
                self.name
            )
        })
    }

    pub fn url(&self, route: Route) -> Result<&str> {
        self.output(&format!("{route:?}Url"))
    }

    /// What the two functions see between them: the parameters, the queue and both secrets.
    pub async fn settings(&self) -> Result<Settings> {
        // REVIEW_MODEL is the parameter ReviewModel, and QUEUE_URL the output QueueUrl.
        let pairs = self.parameters.iter().chain(&self.outputs).filter_map(|(key, value)| {
            let mut all = Setting::ALL.iter();
            let setting = all.find(|it| it.name.replace('_', "").eq_ignore_ascii_case(key))?;
            Some((setting.name, value.as_str()))
        });
        let mut settings = Settings::from_pairs(pairs);
        for (_, output) in SECRETS {
            let name = self.output(output)?;
            let json = self.read_secret(name).await?;
            settings = settings.with_secret(&json).with_context(|| format!("cannot use {name}"))?;
        }
        Ok(settings)
    }

    /// Puts each value in its function's secret, and keeps every other key there.
    pub async fn store(&self, values: &[(Setting, String)]) -> Result<()> {
        // Both are read before either is written, so that a bad one changes nothing.
        let mut changed = Vec::new();
        for (home, output) in SECRETS {
            let mut ours = values.iter().filter(|(setting, _)| setting.home == home).peekable();
            if ours.peek().is_some() {
                let name = self.output(output)?;
                let mut object: Map<String, Value> =
                    serde_json::from_str(&self.read_secret(name).await?).map_err(|_| {
                        anyhow!(
                            "{name} holds no JSON object, so nothing was stored: repair it first"
                        )
                    })?;
                object.extend(
                    ours.map(|(setting, value)| (setting.to_string(), value.as_str().into())),
                );
                changed.push((name, Value::Object(object).to_string()));
            }
        }
        for (name, json) in changed {
            let request = self.secrets().put_secret_value().secret_id(name).secret_string(json);
            request
                .send()
                .await
                .map_err(explain)
                .with_context(|| format!("cannot write {name}"))?;
        }
        Ok(())
    }

    async fn read_secret(&self, name: &str) -> Result<String> {
        let output = self.secrets().get_secret_value().secret_id(name).send().await;
        let output = output.map_err(explain).with_context(|| format!("cannot read {name}"))?;
        Ok(output.secret_string.unwrap_or_default())
    }

    fn secrets(&self) -> aws_sdk_secretsmanager::Client {
        aws_sdk_secretsmanager::Client::new(&self.config)
    }
}

/// AWS's own message, or else the root cause, without the SDK's layers between.
pub fn explain<E, R>(error: SdkError<E, R>) -> anyhow::Error
where
    E: ProvideErrorMetadata + std::error::Error + Send + Sync + 'static,
    R: std::fmt::Debug + Send + Sync + 'static,
{
    match error.message() {
        Some(message) => anyhow!("{message}"),
        None => anyhow!("{}", anyhow::Error::new(error).root_cause()),
    }
}
