//! The Game of Life.

use std::time::Duration;

use axum::Json;
use axum::extract::State;
use axum::response::Response;
use utoipa_axum::routes;
use warren_api::classic::GameState;
use warren_api::life::{
    BoardQuery, BuiltIn, CellEdits, Command, Jump, LifeApi, LifeChanges, LifeQuery, NewLife, Randomize, ViewportImage,
    ViewportQuery,
};
use warren_protocol::GameId;

use super::described::{Changed, Created, File};
use super::responses::{SummaryResult, created};
use crate::commands::{self, CreateOptions};
use crate::extract::{Creation, GameInPath, IdempotencyKey, NoSettings, OrdinaryGame, Settings, Wait};
use crate::failure::Failure;
use crate::gateway::{Gateway, GatewayState, Routes};
use crate::queries;

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(create_life))
        .routes(routes!(list_patterns))
        .routes(routes!(change_life))
        .routes(routes!(start_life))
        .routes(routes!(stop_life))
        .routes(routes!(step_life))
        .routes(routes!(reset_life))
        .routes(routes!(randomize_life))
        .routes(routes!(edit_cells))
        .routes(routes!(jump_life))
        .routes(routes!(get_board))
        .routes(routes!(get_viewport))
}

/// Start a game from a pattern file, a built-in pattern or a random board
///
/// Send JSON settings, or the file itself with the settings in the query. The content tells which, so any content type
/// will do, such as `text/plain`. For a file that looks like JSON settings, add `body=file` to the query.
// That is not declared as a parameter, since generated clients have an argument `body` already.
#[utoipa::path(post, path = "/api/v1/life", tag = "life", params(NewLife, Wait, IdempotencyKey),
    responses(Created<LifeApi>),
    request_body(content(
        (NewLife = "application/json", examples(
            ("A built-in pattern, to its end" = (value = json!({"pattern": "r-pentomino"}))),
            ("A random board, to watch" = (value = json!({"random": "160x90", "intervalMs": 100}))),
            ("A file, far ahead" = (value = json!({"pattern": "x = 3, y = 3\nbo$2bo$3o!", "jump": "1000000000000"}))),
        )),
        (inline(File) = "application/octet-stream"),
    )),
)]
async fn create_life(
    State(gateway): GatewayState,
    Wait(wait): Wait,
    IdempotencyKey(idempotency_key): IdempotencyKey,
    Creation { settings, file }: Creation<NewLife>,
) -> Result<Response, Failure> {
    let command = |file| Command::Create { settings, file };
    Ok(created(commands::create::<LifeApi>(&gateway, file, command, CreateOptions { idempotency_key, wait }).await?))
}

/// The built-in patterns
#[utoipa::path(get, path = "/api/v1/patterns", tag = "life", responses(
    (status = 200, description = "A new game takes a `name` as its `pattern`", body = Vec<BuiltIn>),
))]
async fn list_patterns(State(gateway): GatewayState) -> Result<Response, Failure> {
    Ok(queries::ask::<LifeApi>(&gateway, None, LifeQuery::Patterns).await?)
}

async fn control(gateway: &Gateway, id: GameId, command: Command, wait: Duration) -> SummaryResult {
    Ok(Json(commands::change::<LifeApi>(gateway, id, command, wait).await?))
}

/// Change the pace, the limit or the rule, while running too
#[utoipa::path(patch, path = "/api/v1/life/{id}", tag = "life", params(GameInPath, Wait),
    request_body = LifeChanges, responses(Changed<LifeApi>))]
async fn change_life(
    State(gateway): GatewayState,
    OrdinaryGame(id): OrdinaryGame,
    Wait(wait): Wait,
    Settings(changes): Settings<LifeChanges>,
) -> SummaryResult {
    control(&gateway, id, Command::Change(changes), wait).await
}

/// Start running, or run on from an ending
#[utoipa::path(post, path = "/api/v1/life/{id}/start", tag = "life", params(GameInPath, Wait), responses(Changed<LifeApi>))]
async fn start_life(
    State(gateway): GatewayState,
    OrdinaryGame(id): OrdinaryGame,
    Wait(wait): Wait,
    _: Settings<NoSettings>,
) -> SummaryResult {
    control(&gateway, id, Command::Start, wait).await
}

/// Pause at the last recorded generation, or give up a jump
#[utoipa::path(post, path = "/api/v1/life/{id}/stop", tag = "life", params(GameInPath), responses(Changed<LifeApi>))]
async fn stop_life(
    State(gateway): GatewayState,
    OrdinaryGame(id): OrdinaryGame,
    _: Settings<NoSettings>,
) -> SummaryResult {
    Ok(Json(commands::stop::<LifeApi>(&gateway, id, Command::Stop).await?))
}

/// Advance one generation, and pause
#[utoipa::path(post, path = "/api/v1/life/{id}/step", tag = "life", params(GameInPath), responses(Changed<LifeApi>))]
async fn step_life(
    State(gateway): GatewayState,
    OrdinaryGame(id): OrdinaryGame,
    Wait(wait): Wait,
    _: Settings<NoSettings>,
) -> SummaryResult {
    control(&gateway, id, Command::Step, wait).await
}

/// Stop, and clear the board and the counters
#[utoipa::path(post, path = "/api/v1/life/{id}/reset", tag = "life", params(GameInPath), responses(Changed<LifeApi>))]
async fn reset_life(
    State(gateway): GatewayState,
    OrdinaryGame(id): OrdinaryGame,
    Wait(wait): Wait,
    _: Settings<NoSettings>,
) -> SummaryResult {
    control(&gateway, id, Command::Reset, wait).await
}

/// Replace the board with a random one, at generation 0
#[utoipa::path(post, path = "/api/v1/life/{id}/randomize", tag = "life", params(GameInPath, Wait),
    request_body(content = Option<Randomize>, example = json!({"random": "32x32", "density": 0.4})),
    responses(Changed<LifeApi>))]
async fn randomize_life(
    State(gateway): GatewayState,
    OrdinaryGame(id): OrdinaryGame,
    Wait(wait): Wait,
    Settings(soup): Settings<Randomize>,
) -> SummaryResult {
    control(&gateway, id, Command::Randomize(soup), wait).await
}

/// Set, clear or toggle cells, while running too
#[utoipa::path(post, path = "/api/v1/life/{id}/cells", tag = "life", params(GameInPath, Wait),
    request_body = CellEdits, responses(Changed<LifeApi>))]
async fn edit_cells(
    State(gateway): GatewayState,
    OrdinaryGame(id): OrdinaryGame,
    Wait(wait): Wait,
    Settings(edits): Settings<CellEdits>,
) -> SummaryResult {
    control(&gateway, id, Command::Cells(edits), wait).await
}

/// Advance by the fastest means, past any dead end, and pause there
#[utoipa::path(post, path = "/api/v1/life/{id}/jump", tag = "life", params(GameInPath, Wait),
    request_body = Jump, responses(Changed<LifeApi>))]
async fn jump_life(
    State(gateway): GatewayState,
    OrdinaryGame(id): OrdinaryGame,
    Wait(wait): Wait,
    Settings(jump): Settings<Jump>,
) -> SummaryResult {
    control(&gateway, id, Command::Jump(jump), wait).await
}

/// The board as a pattern file or a picture
#[utoipa::path(get, path = "/api/v1/life/{id}/board", tag = "life", params(GameInPath, BoardQuery), responses(
    (status = 200, description = "The board, in the `format` that was asked for", content(
        (String = "text/plain"),
        (GameState = "application/json"),
        (inline(File) = "image/png"),
        (inline(File) = "image/gif"),
    )),
))]
async fn get_board(
    State(gateway): GatewayState,
    GameInPath(id): GameInPath,
    Settings(board): Settings<BoardQuery>,
) -> Result<Response, Failure> {
    Ok(queries::ask::<LifeApi>(&gateway, Some(id), LifeQuery::Board(board)).await?)
}

/// A window on the board for drawing, at any zoom
#[utoipa::path(get, path = "/api/v1/life/{id}/viewport", tag = "life", params(GameInPath, ViewportQuery), responses(
    (status = 200, description = "One bit for each pixel", body = ViewportImage),
))]
async fn get_viewport(
    State(gateway): GatewayState,
    GameInPath(id): GameInPath,
    Settings(viewport): Settings<ViewportQuery>,
) -> Result<Response, Failure> {
    Ok(queries::ask::<LifeApi>(&gateway, Some(id), LifeQuery::Viewport(viewport)).await?)
}
