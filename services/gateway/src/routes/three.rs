//! The Game of Three under `/api/v1`. The original's own routes are in `players`.

use axum::Json;
use axum::extract::State;
use axum::response::Response;
use utoipa_axum::routes;
use warren_api::three::{NewGame, PersonsMove, ThreeApi, ThreeCommand};

use super::described::{Changed, Created};
use super::responses::{SummaryResult, created};
use crate::commands::{self, CreateOptions};
use crate::extract::{GameInPath, GameName, IdempotencyKey, Named, OrdinaryGame, Settings, Wait};
use crate::failure::Failure;
use crate::gateway::{GatewayState, Routes};

pub fn routes() -> Routes {
    Routes::new().routes(routes!(create_three)).routes(routes!(make_move))
}

/// Start a game, with a service or a person in each seat
#[utoipa::path(post, path = "/api/v1/three", tag = "three", params(GameName, Wait, IdempotencyKey), responses(Created<ThreeApi>),
    request_body(content((NewGame = "application/json", examples(
        ("Two services" = (value = json!({"value": 56}))),
        ("Slowly, to watch in the RabbitMQ UI" = (value = json!({"value": 1000000, "intervalMs": 1000}))),
        ("Against a person" = (value = json!({"value": 56, "player2": "manual"}))),
    )))),
)]
async fn create_three(
    State(gateway): GatewayState,
    Wait(wait): Wait,
    IdempotencyKey(idempotency_key): IdempotencyKey,
    Settings(Named { name, settings }): Settings<Named<NewGame>>,
) -> Result<Response, Failure> {
    let options = CreateOptions { name, idempotency_key, wait };
    Ok(created(commands::create::<ThreeApi>(&gateway, None, |_| ThreeCommand::Create(settings), options).await?))
}

/// Make a person's move
///
/// The seat whose turn it is must be `manual`.
#[utoipa::path(post, path = "/api/v1/three/{id}/moves", tag = "three", params(GameInPath, Wait),
    request_body = PersonsMove, responses(Changed<ThreeApi>))]
async fn make_move(
    State(gateway): GatewayState,
    OrdinaryGame(id): OrdinaryGame,
    Wait(wait): Wait,
    Settings(persons_move): Settings<PersonsMove>,
) -> SummaryResult {
    Ok(Json(commands::change::<ThreeApi>(&gateway, id, ThreeCommand::Move(persons_move), wait).await?))
}
