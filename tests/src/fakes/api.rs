//! A fake service as one function from its state and a request to a response.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use axum::body::Bytes;
use axum::http::{HeaderMap, Method, StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use axum::{Json, Router};
use serde_json::Value;

pub(super) struct Request {
    pub method: Method,
    pub uri: Uri,
    pub headers: HeaderMap,
    pub body: Bytes,
}

impl Request {
    pub fn segments(&self) -> Vec<&str> {
        self.uri.path().split('/').skip(1).collect()
    }

    pub fn header(&self, name: &str) -> &str {
        self.headers.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default()
    }

    pub fn query_all(&self, name: &str) -> Vec<String> {
        let pairs = url::form_urlencoded::parse(self.uri.query().unwrap_or_default().as_bytes());
        pairs.filter(|(key, _)| key == name).map(|(_, value)| value.into_owned()).collect()
    }

    pub fn query(&self, name: &str) -> Option<String> {
        self.query_all(name).pop()
    }

    pub fn number(&self, name: &str) -> Option<usize> {
        self.query(name)?.parse().ok()
    }

    pub fn form(&self) -> HashMap<String, String> {
        url::form_urlencoded::parse(&self.body).into_owned().collect()
    }

    /// Null unless the body is JSON and says so.
    pub fn json(&self) -> Value {
        let is_json = self.header("content-type").starts_with("application/json");
        serde_json::from_slice(&self.body).ok().filter(|_| is_json).unwrap_or_default()
    }
}

pub(super) fn router<S: Send + 'static>(
    state: &Arc<Mutex<S>>,
    handle: fn(&mut S, &Request) -> Response,
) -> Router {
    let state = state.clone();
    Router::new().fallback(move |method, uri, headers, body| async move {
        let mut state = state.lock().expect("no handler panicked");
        handle(&mut state, &Request { method, uri, headers, body })
    })
}

pub(super) fn status(code: u16) -> StatusCode {
    StatusCode::from_u16(code).expect("a valid status")
}

pub(super) fn answer(code: u16, body: Value) -> Response {
    (status(code), Json(body)).into_response()
}

pub(super) fn items(array: &Value) -> &[Value] {
    array.as_array().map_or(&[], Vec::as_slice)
}

pub(super) fn text(string: &Value) -> &str {
    string.as_str().unwrap_or_default()
}
