//! The Game of Life.

use axum::Json;
use axum::extract::State;
use axum::response::Response;
use utoipa_axum::routes;
use uuid::Uuid;
use warren_api::life::{
    BoardQuery, CellEdits, Command, GAME, Jump, LifeChanges, NewLife, Query, Randomize, SERVICE, ViewportImage,
    ViewportQuery,
};
use warren_events::Summary;

use super::{GameServices, Routes, Shared};
use crate::failure::Failure;
use crate::gateway::Gateway;
use crate::input::{GameId, IdempotencyKey, Input, NoSettings, Wait};

pub const SERVICES: GameServices = GameServices { game: GAME, services: &[SERVICE], has_long_turns: true };

type Controlled = Result<Json<Summary>, Failure>;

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
/// Send JSON settings, or the file itself with the settings in the query.
#[utoipa::path(post, path = "/api/v1/life", tag = "life", params(NewLife, Wait, IdempotencyKey),
    request_body(content((NewLife = "application/json"), (String = "text/plain"))), responses((status = 201, body = Summary)))]
async fn create_life(State(gateway): Shared, mut input: Input) -> Result<Response, Failure> {
    let (settings, file) = input.settings_and_file("pattern", &gateway).await?;
    gateway.created(SERVICE, Command::Create { settings, file }, &input).await
}

/// The built-in patterns
#[utoipa::path(get, path = "/api/v1/patterns", tag = "life", responses(
    (status = 200, description = "The `name`, `title`, `kind`, `description` and `rle` of each", body = Vec<Object>),
))]
async fn list_patterns(State(gateway): Shared) -> Result<Response, Failure> {
    gateway.query(GAME, None, Query::Patterns).await
}

async fn control(gateway: &Gateway, id: Uuid, command: Command, input: &Input) -> Controlled {
    let NoSettings {} = input.settings()?;
    gateway.command(SERVICE, id, command, input.wait).await
}

/// Change the pace, the limit or the rule, while running too
#[utoipa::path(patch, path = "/api/v1/life/{id}", tag = "life", params(GameId, Wait), request_body = LifeChanges, responses((status = 200, body = Summary)))]
async fn change_life(State(gateway): Shared, GameId(id): GameId, input: Input) -> Controlled {
    gateway.command(SERVICE, id, Command::Change(input.settings()?), input.wait).await
}

/// Start running, or run on from an ending
#[utoipa::path(post, path = "/api/v1/life/{id}/start", tag = "life", params(GameId, Wait), responses((status = 200, body = Summary)))]
async fn start_life(State(gateway): Shared, GameId(id): GameId, input: Input) -> Controlled {
    control(&gateway, id, Command::Start, &input).await
}

/// Pause at the last recorded generation, or give up a jump
#[utoipa::path(post, path = "/api/v1/life/{id}/stop", tag = "life", params(GameId), responses((status = 200, body = Summary)))]
async fn stop_life(State(gateway): Shared, GameId(id): GameId, input: Input) -> Controlled {
    control(&gateway, id, Command::Stop, &input).await
}

/// Advance one generation, and pause
#[utoipa::path(post, path = "/api/v1/life/{id}/step", tag = "life", params(GameId), responses((status = 200, body = Summary)))]
async fn step_life(State(gateway): Shared, GameId(id): GameId, input: Input) -> Controlled {
    control(&gateway, id, Command::Step, &input).await
}

/// Stop, and clear the board and the counters
#[utoipa::path(post, path = "/api/v1/life/{id}/reset", tag = "life", params(GameId), responses((status = 200, body = Summary)))]
async fn reset_life(State(gateway): Shared, GameId(id): GameId, input: Input) -> Controlled {
    control(&gateway, id, Command::Reset, &input).await
}

/// Replace the board with a random one, at generation 0
#[utoipa::path(post, path = "/api/v1/life/{id}/randomize", tag = "life", params(GameId, Wait), request_body = Option<Randomize>, responses((status = 200, body = Summary)))]
async fn randomize_life(State(gateway): Shared, GameId(id): GameId, input: Input) -> Controlled {
    gateway.command(SERVICE, id, Command::Randomize(input.settings()?), input.wait).await
}

/// Set, clear or toggle cells, while running too
#[utoipa::path(post, path = "/api/v1/life/{id}/cells", tag = "life", params(GameId, Wait), request_body = CellEdits, responses((status = 200, body = Summary)))]
async fn edit_cells(State(gateway): Shared, GameId(id): GameId, input: Input) -> Controlled {
    gateway.command(SERVICE, id, Command::Cells(input.settings()?), input.wait).await
}

/// Advance by the fastest means, past any dead end, and pause there
#[utoipa::path(post, path = "/api/v1/life/{id}/jump", tag = "life", params(GameId, Wait), request_body = Jump, responses((status = 200, body = Summary)))]
async fn jump_life(State(gateway): Shared, GameId(id): GameId, input: Input) -> Controlled {
    gateway.command(SERVICE, id, Command::Jump(input.settings()?), input.wait).await
}

/// The board as a pattern file or a picture
#[utoipa::path(get, path = "/api/v1/life/{id}/board", tag = "life", params(GameId, BoardQuery), responses((status = 200, content(
    (String = "text/plain"), (Object = "application/json"), ("image/png"), ("image/gif"),
))))]
async fn get_board(State(gateway): Shared, GameId(id): GameId, input: Input) -> Result<Response, Failure> {
    gateway.query(GAME, Some(id), Query::Board(input.settings()?)).await
}

/// A window on the board for drawing, at any zoom
#[utoipa::path(get, path = "/api/v1/life/{id}/viewport", tag = "life", params(GameId, ViewportQuery), responses((status = 200, body = ViewportImage)))]
async fn get_viewport(State(gateway): Shared, GameId(id): GameId, input: Input) -> Result<Response, Failure> {
    gateway.query(GAME, Some(id), Query::Viewport(input.settings()?)).await
}
