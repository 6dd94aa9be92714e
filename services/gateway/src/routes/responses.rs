//! Answers that several groups of routes give.

use axum::Json;
use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use axum::http::{Method, StatusCode, header};
use axum::response::{IntoResponse, Response};
use warren_protocol::GameSummary;

use crate::failure::Failure;
use crate::methods;

pub type SummaryResult = Result<Json<GameSummary>, Failure>;

pub fn created(summary: GameSummary) -> Response {
    let location = [(header::LOCATION, format!("/api/v1/games/{}", summary.game_id))];
    (StatusCode::CREATED, location, Json(summary)).into_response()
}

/// For a GET route that changes something. It would answer HEAD too, and so play a game or take a state for nobody.
/// Such a route is also listed in [`methods`].
pub struct NotHead;

impl<State: Send + Sync> FromRequestParts<State> for NotHead {
    type Rejection = Response;

    async fn from_request_parts(parts: &mut Parts, _: &State) -> Result<Self, Response> {
        if parts.method == Method::HEAD {
            return Err(methods::refuse(Method::HEAD, parts.uri.clone()).await);
        }
        Ok(Self)
    }
}
