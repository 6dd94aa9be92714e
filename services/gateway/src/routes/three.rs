//! The Game of Three under `/api/v1`. The original's own routes are in `players`.

use axum::Json;
use axum::extract::State;
use axum::response::Response;
use utoipa_axum::routes;
use warren_api::three::{NewGame, PersonsMove, ThreeApi, ThreeCommand};
use warren_protocol::GameSummary;

use super::responses::{SummaryResult, created};
use crate::commands::{self, CreateOptions};
use crate::extract::{GameInPath, IdempotencyKey, OrdinaryGame, Settings, Wait};
use crate::failure::Failure;
use crate::gateway::{GatewayState, Routes};

pub fn routes() -> Routes {
    Routes::new().routes(routes!(create_three)).routes(routes!(make_move))
}

/// Start a game, with a service or a person in each seat
#[utoipa::path(post, path = "/api/v1/three", tag = "three", params(Wait, IdempotencyKey), request_body = NewGame, responses((status = 201, body = GameSummary)))]
async fn create_three(
    State(gateway): GatewayState,
    Wait(wait): Wait,
    IdempotencyKey(idempotency_key): IdempotencyKey,
    Settings(settings): Settings<NewGame>,
) -> Result<Response, Failure> {
    let options = CreateOptions { idempotency_key, wait };
    Ok(created(commands::create::<ThreeApi>(&gateway, None, |_| ThreeCommand::Create(settings), options).await?))
}

/// Make a person's move
#[utoipa::path(post, path = "/api/v1/three/{id}/moves", tag = "three", params(GameInPath, Wait), request_body = PersonsMove, responses((status = 200, body = GameSummary)))]
async fn make_move(
    State(gateway): GatewayState,
    OrdinaryGame(id): OrdinaryGame,
    Wait(wait): Wait,
    Settings(persons_move): Settings<PersonsMove>,
) -> SummaryResult {
    Ok(Json(commands::change::<ThreeApi>(&gateway, id, ThreeCommand::Move(persons_move), wait).await?))
}
