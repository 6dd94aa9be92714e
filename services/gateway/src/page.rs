//! The web page, built into the binary, and the headers that keep users' text from ever running as code.

use axum::extract::Request;
use axum::http::{HeaderMap, HeaderValue, Method, StatusCode, Uri, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use rust_embed::Embed;
use warren_events::{BlobId, excerpt};

use crate::failure::Failure;

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; connect-src 'self'; \
     base-uri 'none'; form-action 'none'; frame-ancestors 'none'";
/// Swagger UI styles its elements inline and draws its icons from data URLs.
const DOCS_POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; \
     img-src 'self' data: blob:; connect-src 'self'; base-uri 'none'; frame-ancestors 'none'";

#[derive(Embed)]
#[folder = "web"]
struct Web;

/// Answers whatever no route does.
pub async fn file(method: Method, uri: Uri, headers: HeaderMap) -> Result<Response, Failure> {
    let name = if uri.path() == "/" { Some("index.html") } else { uri.path().strip_prefix("/web/") };
    let Some(file) = name.and_then(Web::get) else {
        return Err(Failure::new(
            StatusCode::NOT_FOUND,
            format!("there is no route {}; see /docs", excerpt(uri.path(), 100)),
        ));
    };
    if method != Method::GET && method != Method::HEAD {
        return Ok(([(header::ALLOW, "GET,HEAD")], Failure::wrong_method(&method, &uri)).into_response());
    }
    let tag = format!("\"{}\"", BlobId::of(&file.metadata.sha256_hash()));
    if headers.get(header::IF_NONE_MATCH).is_some_and(|known| *known == *tag) {
        return Ok(StatusCode::NOT_MODIFIED.into_response());
    }
    let described =
        [(header::CONTENT_TYPE, file.metadata.mimetype()), (header::ETAG, &tag), (header::CACHE_CONTROL, "no-cache")];
    Ok((described, file.data.clone()).into_response())
}

pub async fn secure(request: Request, next: Next) -> Response {
    let policy = if request.uri().path().starts_with("/docs") { DOCS_POLICY } else { POLICY };
    let mut response = next.run(request).await;
    let headers = response.headers_mut();
    headers.insert(header::CONTENT_SECURITY_POLICY, HeaderValue::from_static(policy));
    headers.insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    // Some GET routes play a game or take from a queue, so an answer may be cached only if it says so itself.
    headers.entry(header::CACHE_CONTROL).or_insert(HeaderValue::from_static("no-store"));
    response
}
