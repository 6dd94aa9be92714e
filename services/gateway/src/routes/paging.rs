//! Lists that come a page at a time.

use axum::http::{HeaderName, header};
use warren_events::Problem;

pub const DEFAULT_PAGE: u32 = 1_000;

pub fn page_limit(limit: Option<u32>, default: u32, most: u32) -> Result<u32, Problem> {
    let limit = limit.unwrap_or(default);
    if !(1..=most).contains(&limit) {
        return Err(Problem::bad_input(format!("`limit` is from 1 to {most}")));
    }
    Ok(limit)
}

/// The `Link` header of a page that has one after it.
pub fn next_page(url: Option<String>) -> Option<[(HeaderName, String); 1]> {
    url.map(|url| [(header::LINK, format!("<{url}>; rel=\"next\""))])
}
