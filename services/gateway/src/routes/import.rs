//! One game in the [export format](warren_api::export), taken in.

use axum::Json;
use axum::extract::{Request, State};
use axum::http::StatusCode;
use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_axum::routes;
use warren_api::export::ImportResult;
use warren_events::Arrival;

use super::described::File;
use crate::body::BodyReader;
use crate::extract::Query;
use crate::failure::Failure;
use crate::gateway::{GatewayState, Routes};
use crate::import::import;

pub fn routes() -> Routes {
    Routes::new().routes(routes!(import_game))
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct ImportOptions {
    /// False checks the game only against its own events, without playing it again. True by default.
    replay: Option<bool>,
}

/// Takes in one game from its export, with its hashes unchanged. Safe to repeat
#[utoipa::path(post, path = "/api/v1/games/import", tag = "games", params(ImportOptions),
    request_body(
        description = "An export of one game. Any content type will do, such as `application/jsonl`",
        content = inline(File),
        content_type = "application/octet-stream",
    ),
    responses(
        (status = 201, body = ImportResult, description = "The game is new here"),
        (status = 200, body = ImportResult, description = "The game was here, in part or whole"),
    ),
)]
async fn import_game(
    State(gateway): GatewayState,
    Query(options): Query<ImportOptions>,
    request: Request,
) -> Result<(StatusCode, Json<ImportResult>), Failure> {
    let body = BodyReader::new(request, gateway.args.import_limit())?;
    let result = import(&gateway, body, options.replay.unwrap_or(true)).await?;
    let status = if result.outcome == Arrival::Added { StatusCode::CREATED } else { StatusCode::OK };
    Ok((status, Json(result)))
}
