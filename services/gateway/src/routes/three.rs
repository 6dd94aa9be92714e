//! The Game of Three under `/api/v1`. The original's own routes are in `players`.

use axum::Json;
use axum::extract::State;
use utoipa_axum::routes;
use warren_api::three::{PersonsMove, ThreeApi, ThreeCommand};

use super::described::Changed;
use super::responses::SummaryResult;
use crate::commands::{self};
use crate::extract::{GameInPath, OrdinaryGame, Settings, Wait};
use crate::gateway::{GatewayState, Routes};

pub fn routes() -> Routes {
    Routes::new().routes(routes!(make_move))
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
