//! The Game of Three under `/api/v1`. The original's own routes are in [`players`](super::players).

use axum::Json;
use axum::extract::State;
use axum::response::Response;
use utoipa_axum::routes;
use warren_api::three::{Command, GAME, NewThree, PLAYER_1, PLAYER_2, PersonsMove};
use warren_events::Summary;

use super::{GameServices, Routes, Shared};
use crate::failure::Failure;
use crate::input::{GameId, IdempotencyKey, Input, Wait};

pub const SERVICES: GameServices = GameServices { game: GAME, services: &[PLAYER_1, PLAYER_2], has_long_turns: false };

pub fn routes() -> Routes {
    Routes::new().routes(routes!(create_three)).routes(routes!(make_move))
}

/// Start a game, with a service or a person in each seat
#[utoipa::path(post, path = "/api/v1/three", tag = "three", params(Wait, IdempotencyKey), request_body = NewThree, responses((status = 201, body = Summary)))]
async fn create_three(State(gateway): Shared, input: Input) -> Result<Response, Failure> {
    gateway.created(PLAYER_1, Command::Create(input.settings()?), &input).await
}

/// Make a person's move
#[utoipa::path(post, path = "/api/v1/three/{id}/moves", tag = "three", params(GameId, Wait), request_body = PersonsMove, responses((status = 200, body = Summary)))]
async fn make_move(State(gateway): Shared, GameId(id): GameId, input: Input) -> Result<Json<Summary>, Failure> {
    gateway.command(PLAYER_1, id, Command::Move(input.settings()?), input.wait).await
}
