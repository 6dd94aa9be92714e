//! The answer to a method that a route does not take.

use axum::extract::FromRequestParts;
use axum::http::request::Parts;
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

/// Refuses HEAD on a GET route that changes something. axum would run the handler for HEAD too, and so play a game or
/// take a state for nobody. A route that takes this must be listed in [`WITHOUT_HEAD`].
pub struct NotHead;

impl<State: Send + Sync> FromRequestParts<State> for NotHead {
    type Rejection = Response;

    async fn from_request_parts(parts: &mut Parts, _: &State) -> Result<Self, Response> {
        if parts.method == Method::HEAD {
            return Err(refuse(Method::HEAD, parts.uri.clone()).await);
        }
        Ok(Self)
    }
}
