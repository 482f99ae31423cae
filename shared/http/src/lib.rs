//! What every HTTP client of ours does alike.

use std::time::{Duration, SystemTime};

use reqwest::{Client, ClientBuilder, Response, redirect};

/// A client that carries credentials. `is_plain`: it calls an `http://` address, on loopback.
pub fn client(is_plain: bool) -> ClientBuilder {
    let client = Client::builder()
        .user_agent(concat!("reqreview/", env!("CARGO_PKG_VERSION")))
        // A redirect would take the request to an address that nobody chose.
        .redirect(redirect::Policy::none());
    // A proxy would see the credentials in the clear.
    if is_plain { client.no_proxy() } else { client }
}

/// The response's body, or `None` as soon as it passes `max_bytes`.
pub async fn body_within(
    response: &mut Response,
    max_bytes: usize,
) -> reqwest::Result<Option<Vec<u8>>> {
    let mut body = Vec::new();
    while let Some(chunk) = response.chunk().await? {
        if body.len() + chunk.len() > max_bytes {
            return Ok(None);
        }
        body.extend_from_slice(&chunk);
    }
    Ok(Some(body))
}

/// A `Retry-After` header: seconds or a date.
pub fn retry_after(header: &str) -> Option<Duration> {
    match header.parse() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        Err(_) => httpdate::parse_http_date(header).ok()?.duration_since(SystemTime::now()).ok(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn retry_after_is_seconds_or_a_date() {
        assert_eq!(retry_after("1.5"), Some(Duration::from_millis(1500)));
        let in_an_hour = httpdate::fmt_http_date(SystemTime::now() + Duration::from_secs(3600));
        assert!((3000..=3600).contains(&retry_after(&in_an_hour).unwrap().as_secs()));
        for unusable in ["", "-1", "NaN", "1e99", "soon", "Sun, 06 Nov 1994 08:49:37 GMT"] {
            assert_eq!(retry_after(unusable), None, "{unusable}");
        }
    }
}
