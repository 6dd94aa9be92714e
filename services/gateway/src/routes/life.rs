//! The Game of Life.

use std::time::Duration;

use axum::Json;
use axum::extract::State;
use axum::response::Response;
use utoipa_axum::routes;
use warren_api::classic::GameState;
use warren_api::life::{
    BoardRequest, BuiltIn, CellChanges, Fill, Jump, LifeApi, LifeCommand, LifeQuery, NamedRule, Paste, Populations,
    PopulationsQuery, Preview, PreviewPattern, Randomize, Rewind, SettingChanges, ViewportBitmap, ViewportQuery,
};
use warren_protocol::GameId;

use super::described::{Changed, File};
use super::responses::SummaryResult;
use crate::commands::{self};
use crate::extract::{Creation, GameInPath, NoSettings, OrdinaryGame, Settings, Wait};
use crate::failure::Failure;
use crate::gateway::{Gateway, GatewayState, Routes};
use crate::queries;

/// A step of several generations is a jump. Without a `wait`, it is still answered when it has arrived, if it is quick.
const STEP_WAIT: Duration = Duration::from_secs(10);

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(list_patterns))
        .routes(routes!(list_rules))
        .routes(routes!(change_life))
        .routes(routes!(start_life))
        .routes(routes!(stop_life))
        .routes(routes!(step_life))
        .routes(routes!(reset_life))
        .routes(routes!(randomize_life))
        .routes(routes!(edit_cells))
        .routes(routes!(paste_pattern))
        .routes(routes!(preview_pattern))
        .routes(routes!(fill_area))
        .routes(routes!(undo_life))
        .routes(routes!(redo_life))
        .routes(routes!(rewind_life))
        .routes(routes!(jump_life))
        .routes(routes!(get_board))
        .routes(routes!(get_viewport))
        .routes(routes!(get_populations))
}

/// The built-in patterns
#[utoipa::path(get, path = "/api/v1/patterns", tag = "life", responses(
    (status = 200, description = "A new game takes a `name` as its `pattern`", body = Vec<BuiltIn>),
))]
async fn list_patterns(State(gateway): GatewayState) -> Result<Response, Failure> {
    Ok(queries::ask::<LifeApi>(&gateway, None, LifeQuery::Patterns).await?)
}

/// The rules that are known by name
#[utoipa::path(get, path = "/api/v1/rules", tag = "life", responses(
    (status = 200, description = "Wherever a `rule` is taken, a `name` will do", body = Vec<NamedRule>),
))]
async fn list_rules(State(gateway): GatewayState) -> Result<Response, Failure> {
    Ok(queries::ask::<LifeApi>(&gateway, None, LifeQuery::Rules).await?)
}

async fn control(gateway: &Gateway, id: GameId, command: LifeCommand, wait: Duration) -> SummaryResult {
    Ok(Json(commands::change::<LifeApi>(gateway, id, command, wait).await?))
}

/// Change the pace, the step size, the endings or the rule, while running too
#[utoipa::path(patch, path = "/api/v1/life/{id}", tag = "life", params(GameInPath, Wait),
    request_body = SettingChanges, responses(Changed<LifeApi>))]
async fn change_life(
    State(gateway): GatewayState,
    OrdinaryGame(id): OrdinaryGame,
    Wait(wait): Wait,
    Settings(changes): Settings<SettingChanges>,
) -> SummaryResult {
    control(&gateway, id, LifeCommand::Change(changes), wait).await
}

/// Start running, or run on from an ending
#[utoipa::path(post, path = "/api/v1/life/{id}/start", tag = "life", params(GameInPath, Wait), responses(Changed<LifeApi>))]
async fn start_life(
    State(gateway): GatewayState,
    OrdinaryGame(id): OrdinaryGame,
    Wait(wait): Wait,
    _: Settings<NoSettings>,
) -> SummaryResult {
    control(&gateway, id, LifeCommand::Start, wait).await
}

/// Pause at the last recorded generation, or give up a jump
#[utoipa::path(post, path = "/api/v1/life/{id}/stop", tag = "life", params(GameInPath), responses(Changed<LifeApi>))]
async fn stop_life(
    State(gateway): GatewayState,
    OrdinaryGame(id): OrdinaryGame,
    _: Settings<NoSettings>,
) -> SummaryResult {
    Ok(Json(commands::stop::<LifeApi>(&gateway, id, LifeCommand::Stop).await?))
}

/// Advance by `stepSize` generations, and pause
#[utoipa::path(post, path = "/api/v1/life/{id}/step", tag = "life", params(GameInPath), responses(Changed<LifeApi>))]
async fn step_life(
    State(gateway): GatewayState,
    OrdinaryGame(id): OrdinaryGame,
    Wait(wait): Wait,
    _: Settings<NoSettings>,
) -> SummaryResult {
    control(&gateway, id, LifeCommand::Step, if wait.is_zero() { STEP_WAIT } else { wait }).await
}

/// Stop, and clear the board and the counters
#[utoipa::path(post, path = "/api/v1/life/{id}/reset", tag = "life", params(GameInPath), responses(Changed<LifeApi>))]
async fn reset_life(
    State(gateway): GatewayState,
    OrdinaryGame(id): OrdinaryGame,
    Wait(wait): Wait,
    _: Settings<NoSettings>,
) -> SummaryResult {
    control(&gateway, id, LifeCommand::Reset, wait).await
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
    control(&gateway, id, LifeCommand::Randomize(soup), wait).await
}

/// Set, clear or toggle cells, while running too
#[utoipa::path(post, path = "/api/v1/life/{id}/cells", tag = "life", params(GameInPath, Wait),
    request_body = CellChanges, responses(Changed<LifeApi>))]
async fn edit_cells(
    State(gateway): GatewayState,
    OrdinaryGame(id): OrdinaryGame,
    Wait(wait): Wait,
    Settings(edits): Settings<CellChanges>,
) -> SummaryResult {
    control(&gateway, id, LifeCommand::Cells(edits), wait).await
}

/// Paste a pattern onto the board, while running too
#[utoipa::path(post, path = "/api/v1/life/{id}/paste", tag = "life", params(GameInPath, Wait),
    request_body = Paste, responses(Changed<LifeApi>))]
async fn paste_pattern(
    State(gateway): GatewayState,
    OrdinaryGame(id): OrdinaryGame,
    Wait(wait): Wait,
    Creation { settings, file }: Creation<Paste>,
) -> SummaryResult {
    let command = |file| LifeCommand::Paste { settings, file };
    Ok(Json(commands::change_with_file::<LifeApi>(&gateway, id, file, command, wait).await?))
}

/// A pattern's cells, as they would be pasted
///
/// Send JSON settings, or the file itself with the settings in the query, as for a new game. Nothing is recorded.
#[utoipa::path(post, path = "/api/v1/preview", tag = "life", params(PreviewPattern),
    request_body(content((PreviewPattern = "application/json"), (inline(File) = "application/octet-stream"))),
    responses((status = 200, description = "Its size, and its cells as RLE", body = Preview)),
)]
async fn preview_pattern(
    State(gateway): GatewayState,
    Creation { settings, file }: Creation<PreviewPattern>,
) -> Result<Response, Failure> {
    let query = |file| LifeQuery::Preview { settings, file };
    Ok(queries::ask_about_file::<LifeApi>(&gateway, file, query).await?)
}

/// Fill or clear a rectangle, while running too
#[utoipa::path(post, path = "/api/v1/life/{id}/fill", tag = "life", params(GameInPath, Wait),
    request_body = Fill, responses(Changed<LifeApi>))]
async fn fill_area(
    State(gateway): GatewayState,
    OrdinaryGame(id): OrdinaryGame,
    Wait(wait): Wait,
    Settings(fill): Settings<Fill>,
) -> SummaryResult {
    control(&gateway, id, LifeCommand::Fill(fill), wait).await
}

/// Go back to just before the last edit, change of rule, randomize, reset or rewind to a generation, and pause
#[utoipa::path(post, path = "/api/v1/life/{id}/undo", tag = "life", params(GameInPath), responses(Changed<LifeApi>))]
async fn undo_life(
    State(gateway): GatewayState,
    OrdinaryGame(id): OrdinaryGame,
    _: Settings<NoSettings>,
) -> SummaryResult {
    control(&gateway, id, LifeCommand::Undo, Duration::ZERO).await
}

/// Go to where the game stood before the last undo, and pause
#[utoipa::path(post, path = "/api/v1/life/{id}/redo", tag = "life", params(GameInPath), responses(Changed<LifeApi>))]
async fn redo_life(
    State(gateway): GatewayState,
    OrdinaryGame(id): OrdinaryGame,
    _: Settings<NoSettings>,
) -> SummaryResult {
    control(&gateway, id, LifeCommand::Redo, Duration::ZERO).await
}

/// Go back to the board after the last edit, or to a past generation, and pause
#[utoipa::path(post, path = "/api/v1/life/{id}/rewind", tag = "life", params(GameInPath),
    request_body(content = Option<Rewind>, example = json!({"generation": 0})), responses(Changed<LifeApi>))]
async fn rewind_life(
    State(gateway): GatewayState,
    OrdinaryGame(id): OrdinaryGame,
    Settings(rewind): Settings<Rewind>,
) -> SummaryResult {
    control(&gateway, id, LifeCommand::Rewind(rewind), Duration::ZERO).await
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
    control(&gateway, id, LifeCommand::Jump(jump), wait).await
}

/// The board as a pattern file or a picture
#[utoipa::path(get, path = "/api/v1/life/{id}/board", tag = "life", params(GameInPath, BoardRequest), responses(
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
    Settings(board): Settings<BoardRequest>,
) -> Result<Response, Failure> {
    Ok(queries::ask::<LifeApi>(&gateway, Some(id), LifeQuery::Board(board)).await?)
}

/// A window on the board for drawing, at any zoom
#[utoipa::path(get, path = "/api/v1/life/{id}/viewport", tag = "life", params(GameInPath, ViewportQuery), responses(
    (status = 200, description = "One bit for each pixel", body = ViewportBitmap),
))]
async fn get_viewport(
    State(gateway): GatewayState,
    GameInPath(id): GameInPath,
    Settings(viewport): Settings<ViewportQuery>,
) -> Result<Response, Failure> {
    Ok(queries::ask::<LifeApi>(&gateway, Some(id), LifeQuery::Viewport(viewport)).await?)
}

/// The population over a range of generations, with its peaks
#[utoipa::path(get, path = "/api/v1/life/{id}/populations", tag = "life", params(GameInPath, PopulationsQuery), responses(
    (status = 200, description = "Evenly spaced points", body = Populations),
))]
async fn get_populations(
    State(gateway): GatewayState,
    GameInPath(id): GameInPath,
    Settings(range): Settings<PopulationsQuery>,
) -> Result<Response, Failure> {
    Ok(queries::ask::<LifeApi>(&gateway, Some(id), LifeQuery::Populations(range)).await?)
}
