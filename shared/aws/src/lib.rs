//! The SQS queue, the cached secret and the logs of a Lambda function.

mod logs;
mod queue;
mod secret;

use std::time::Duration;

use aws_config::environment::{
    EnvironmentVariableCredentialsProvider, EnvironmentVariableRegionProvider,
};
use aws_config::timeout::TimeoutConfig;
use aws_sdk_sqs::error::{ProvideErrorMetadata, SdkError};
use aws_smithy_http_client::tls::{Provider, rustls_provider::CryptoMode};
use reqreview_settings::{Setting, SettingError, Settings};

pub use queue::SqsQueue;
pub use secret::{CachedSecret, SecretError};

/// The longest that one call to SQS or Secrets Manager takes, retries included.
pub const CALL_TIMEOUT: Duration = Duration::from_secs(5);

/// Starts logging and builds a function's two clients, which share one HTTP client. Calls nothing.
pub async fn start(
    secret_time_to_live: Duration,
) -> Result<(SqsQueue, CachedSecret), SettingError> {
    logs::start();
    let environment = Settings::from_env();
    let https = aws_smithy_http_client::Builder::new()
        .tls_provider(Provider::Rustls(CryptoMode::AwsLc))
        .build_https();
    let timeouts = TimeoutConfig::builder()
        .operation_attempt_timeout(CALL_TIMEOUT / 2)
        .operation_timeout(CALL_TIMEOUT);
    // Lambda puts both in the environment; the default chains would build clients never used.
    let config = aws_config::from_env()
        .region(EnvironmentVariableRegionProvider::new())
        .credentials_provider(EnvironmentVariableCredentialsProvider::new())
        .http_client(https)
        .timeout_config(timeouts.build())
        .load()
        .await;
    let queue = SqsQueue::new(&config, environment.require(Setting::QUEUE_URL)?);
    Ok((queue, CachedSecret::new(&config, environment, secret_time_to_live)?))
}

/// AWS's error code, or the kind of failure. AWS's messages can quote the request.
fn cause<E: ProvideErrorMetadata, R>(error: &SdkError<E, R>) -> String {
    error.code().map_or_else(|| error.to_string(), str::to_owned)
}
