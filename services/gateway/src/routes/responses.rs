//! Answers that several groups of routes give.

use axum::Json;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use warren_protocol::GameSummary;

use crate::failure::Failure;

pub type SummaryResult = Result<Json<GameSummary>, Failure>;

pub fn created(summary: GameSummary) -> Response {
    let location = [(header::LOCATION, format!("/api/v1/games/{}", summary.game_id))];
    (StatusCode::CREATED, location, Json(summary)).into_response()
}
