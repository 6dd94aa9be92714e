//! What an answer needs in order to pass through a reverse proxy: the proxy's sub-path in its links, and no buffering.

use axum::body::HttpBody;
use axum::extract::Request;
use axum::http::{HeaderMap, HeaderName, HeaderValue, header};
use axum::middleware::Next;
use axum::response::Response;
use warren_events::{Problem, excerpt};

use crate::failure::Failure;

/// The sub-path that the proxy has removed from the request's path, such as `/warren`.
const FORWARDED_PREFIX: HeaderName = HeaderName::from_static("x-forwarded-prefix");
const ACCEL_BUFFERING: HeaderName = HeaderName::from_static("x-accel-buffering");

/// Routes write `Location` and `Link` from the gateway's own root. This puts the proxy's sub-path before them.
pub async fn prefix_links(request: Request, next: Next) -> Result<Response, Failure> {
    let Some(value) = request.headers().get(FORWARDED_PREFIX) else { return Ok(next.run(request).await) };
    let prefix = parse_prefix(&String::from_utf8_lossy(value.as_bytes()))?;
    let mut response = next.run(request).await;
    replace_start(response.headers_mut(), header::LOCATION, "/", &format!("{prefix}/"));
    replace_start(response.headers_mut(), header::LINK, "</", &format!("<{prefix}/"));
    Ok(response)
}

/// Tells nginx to pass a streamed answer on as it comes. It would otherwise wait until its buffer is full.
pub async fn unbuffer_streams(mut response: Response) -> Response {
    if response.body().size_hint().exact().is_none() {
        response.headers_mut().insert(ACCEL_BUFFERING, HeaderValue::from_static("no"));
    }
    response
}

/// Accepts only a plain path, so that no link can be made to lead to another site. Drops any slash at its end.
fn parse_prefix(text: &str) -> Result<String, Problem> {
    let prefix = text.trim_end_matches('/');
    let is_plain = prefix.chars().all(|c| c.is_ascii_alphanumeric() || "/-._~%@:+=".contains(c));
    let is_path = prefix.is_empty() || (prefix.starts_with('/') && !prefix.contains("//"));
    if !is_plain || !is_path {
        let text = excerpt(text, 100);
        return Err(Problem::bad_input(format!("X-Forwarded-Prefix is a path such as /warren, not `{text}`")));
    }
    Ok(prefix.into())
}

fn replace_start(headers: &mut HeaderMap, name: HeaderName, old: &str, new: &str) {
    let Some(value) = headers.get_mut(name) else { return };
    let Some(rest) = value.as_bytes().strip_prefix(old.as_bytes()) else { return };
    *value = HeaderValue::from_bytes(&[new.as_bytes(), rest].concat()).expect("both parts were in headers");
}
