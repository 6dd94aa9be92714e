//! The answer to a method that a route does not take.

use axum::http::{Method, Uri, header};
use axum::response::{IntoResponse, Response};

use crate::failure::Failure;

/// The starts of the paths whose GET changes something, with the methods that they take. They refuse HEAD, which axum
/// would list in `Allow` beside every GET. The first match counts.
const WITHOUT_HEAD: [(&str, &str); 6] = [
    ("/player1/play/", "GET"),
    ("/player1/async/play/", "GET"),
    ("/player1/start/", "GET"),
    ("/queue/dequeue/all/", "GET"),
    ("/queue/dequeue/", "GET,POST"),
    ("/dequeue/", "GET,POST"),
];

/// 405. For any other route, axum adds `Allow`.
pub async fn refuse(method: Method, uri: Uri) -> Response {
    let path = format!("{}/", uri.path());
    let route = WITHOUT_HEAD.into_iter().find(|(start, _)| path.starts_with(start));
    let allow = route.map(|(_, methods)| [(header::ALLOW, methods)]);
    (allow, Failure::wrong_method(&method, &uri)).into_response()
}
