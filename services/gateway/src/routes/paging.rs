//! Lists that come a page at a time.

use axum::http::{HeaderName, header};

pub const DEFAULT_PAGE: u32 = 1_000;

/// The `Link` header of a page that has one after it.
pub fn next_page(url: Option<String>) -> Option<[(HeaderName, String); 1]> {
    url.map(|url| [(header::LINK, format!("<{url}>; rel=\"next\""))])
}
