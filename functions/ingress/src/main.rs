//! The Lambda function behind the HTTP API: authenticate, queue, answer.

use std::time::Duration;

use lambda_http::http::StatusCode;
use lambda_http::{Error, Request, Response, service_fn};
use reqreview_aws::{CachedSecret, SqsQueue};
use reqreview_triggers::{Refusal, accept};
use tokio::sync::Mutex;

/// How long a replaced secret can still open a route.
const SECRET_TIME_TO_LIVE: Duration = Duration::from_secs(60);

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Error> {
    let (queue, mut secret) = reqreview_aws::start(SECRET_TIME_TO_LIVE).await?;
    // Init runs with more CPU than a request does. After a failure, each request tries again.
    secret.settings().await.ok();
    let secret = Mutex::new(secret);
    lambda_http::run(service_fn(async |request: Request| {
        Ok::<_, Error>(answer(&request, &queue, &mut *secret.lock().await).await)
    }))
    .await
}

async fn answer(
    request: &Request,
    queue: &SqsQueue,
    secret: &mut CachedSecret,
) -> Response<String> {
    let Ok(settings) = secret.settings().await else {
        return Refusal::SecretUnreadable.into_response();
    };
    let response = accept(request, &settings, queue).await;
    if response.status() == StatusCode::UNAUTHORIZED
        && let Some(rotated) = secret.after_refusal().await
    {
        return accept(request, &rotated, queue).await;
    }
    response
}
