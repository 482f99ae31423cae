//! What API Gateway and Slack send.

use std::time::SystemTime;

use hmac::{Hmac, KeyInit, Mac};
use reqreview_triggers::Route;
use serde_json::{Map, Value, json};
use sha2::Sha256;

/// An HTTP API event, payload format 2.0.
pub fn post(path: &str, headers: &[(&str, &str)], body: &str) -> Value {
    let headers: Map<_, _> =
        headers.iter().map(|(name, value)| ((*name).to_owned(), json!(value))).collect();
    let route = format!("POST {path}");
    json!({
        "version": "2.0", "routeKey": route, "rawPath": path, "rawQueryString": "",
        "headers": headers, "body": body, "isBase64Encoded": false,
        "requestContext": {
            "domainName": "api.example.com", "routeKey": route, "stage": "$default",
            "requestId": "request", "timeEpoch": 0,
            "http": {"method": "POST", "path": path, "protocol": "HTTP/1.1", "sourceIp": "192.0.2.1"},
        },
    })
}

/// A request to the Slack route, signed just now.
pub fn signed(signing_secret: &str, body: &str) -> Value {
    let timestamp = SystemTime::UNIX_EPOCH.elapsed().unwrap().as_secs().to_string();
    let mac = Hmac::<Sha256>::new_from_slice(signing_secret.as_bytes()).unwrap();
    let digest = mac.chain_update(format!("v0:{timestamp}:{body}")).finalize().into_bytes();
    let signature = format!("v0={}", hex::encode(digest));
    let headers = [("x-slack-request-timestamp", &*timestamp), ("x-slack-signature", &*signature)];
    post(Route::Slack.path(), &headers, body)
}
