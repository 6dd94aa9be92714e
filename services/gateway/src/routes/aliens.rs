//! The alien invasion.

use axum::Json;
use axum::extract::State;
use axum::response::{IntoResponse, Response};
use serde::Deserialize;
use serde_json::Value;
use utoipa::IntoParams;
use utoipa_axum::routes;
use uuid::Uuid;
use warren_api::Decimal;
use warren_api::aliens::{Command, FightsPage, GAME, MovesPage, NewInvasion, NewMap, Query, SERVICE};
use warren_events::{Problem, Summary};

use super::{DEFAULT_PAGE, GameServices, Routes, Shared, next_page, page_limit};
use crate::failure::Failure;
use crate::gateway::Gateway;
use crate::input::{GameId, IdempotencyKey, Input, NoSettings, Wait};

pub const SERVICES: GameServices = GameServices { game: GAME, services: &[SERVICE], has_long_turns: true };

const LARGEST_PAGE: u32 = 100_000;

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(create_invasion))
        .routes(routes!(cancel_invasion))
        .routes(routes!(get_map))
        .routes(routes!(get_layout))
        .routes(routes!(list_fights))
        .routes(routes!(list_moves))
        .routes(routes!(generate_map))
}

/// Invade a map
///
/// Send JSON settings, or the map itself with the settings in the query.
#[utoipa::path(post, path = "/api/v1/aliens", tag = "aliens", params(NewInvasion, Wait, IdempotencyKey),
    request_body(content((NewInvasion = "application/json"), (String = "text/plain"))), responses((status = 201, body = Summary)))]
async fn create_invasion(State(gateway): Shared, mut input: Input) -> Result<Response, Failure> {
    let (settings, file) = input.settings_and_file("map", &gateway).await?;
    gateway.created(SERVICE, Command::Create { settings, file }, &input).await
}

/// End an invasion at its last recorded round
#[utoipa::path(post, path = "/api/v1/aliens/{id}/cancel", tag = "aliens", params(GameId), responses((status = 200, body = Summary)))]
async fn cancel_invasion(State(gateway): Shared, GameId(id): GameId, input: Input) -> Result<Json<Summary>, Failure> {
    let NoSettings {} = input.settings()?;
    gateway.command(SERVICE, id, Command::Cancel, input.wait).await
}

/// The cities still standing, as a map
#[utoipa::path(get, path = "/api/v1/aliens/{id}/map", tag = "aliens", params(GameId), responses((status = 200, body = String)))]
async fn get_map(State(gateway): Shared, GameId(id): GameId) -> Result<Response, Failure> {
    gateway.query(GAME, Some(id), Query::Map).await
}

/// Where to draw each city of the map as it was before the landing
#[utoipa::path(get, path = "/api/v1/aliens/{id}/layout", tag = "aliens", params(GameId), responses((
    status = 200, body = Object,
    description = "`width`, `height`, and `cities`: each with `name`, `x`, `y`, and its `roads` north, east, south and west as indexes",
)))]
async fn get_layout(State(gateway): Shared, GameId(id): GameId) -> Result<Response, Failure> {
    gateway.query(GAME, Some(id), Query::Layout).await
}

/// Takes a list that has one more than `limit` if there is a next page, and gives the page and that one.
async fn page(gateway: &Gateway, id: Uuid, query: Query, limit: u32) -> Result<(Vec<Value>, Option<Value>), Problem> {
    let list = gateway.client.unpack(gateway.ask(GAME, Some(id), query).await?.content).await?;
    let mut items: Vec<Value> = serde_json::from_slice(&list).map_err(Problem::internal)?;
    let next = if items.len() > limit as usize { items.pop() } else { None };
    Ok((items, next))
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct FightRange {
    /// How many fights to skip.
    offset: Option<u64>,
    /// 1000 by default, at most 100000.
    limit: Option<u32>,
}

/// The fights so far, oldest first
#[utoipa::path(get, path = "/api/v1/aliens/{id}/fights", tag = "aliens", params(GameId, FightRange), responses((
    status = 200, body = Vec<Object>, description = "Each has `round`, `city` and `aliens`. A `Link` header points to the next page",
)))]
async fn list_fights(State(gateway): Shared, GameId(id): GameId, input: Input) -> Result<Response, Failure> {
    let range: FightRange = input.settings()?;
    let (offset, limit) = (range.offset.unwrap_or(0), page_limit(range.limit, DEFAULT_PAGE, LARGEST_PAGE)?);
    let (fights, next) = page(&gateway, id, Query::Fights(FightsPage { offset, limit: limit + 1 }), limit).await?;
    let next = next.map(|_| format!("/api/v1/aliens/{id}/fights?offset={}&limit={limit}", offset + u64::from(limit)));
    Ok((next_page(next), Json(fights)).into_response())
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct MoveRange {
    /// The round to start at. 0, the default, is the landing.
    round: Option<u32>,
    /// The alien to start at, within that round.
    alien: Option<u32>,
    /// 1000 by default, at most 100000.
    limit: Option<u32>,
}

/// The moves so far, by round and then by alien
#[utoipa::path(get, path = "/api/v1/aliens/{id}/moves", tag = "aliens", params(GameId, MoveRange), responses((
    status = 200, body = Vec<Object>,
    description = "Each has `round`, `alien`, `from` (null: a landing) and `to` (null: trapped). A `Link` header points to the next page",
)))]
async fn list_moves(State(gateway): Shared, GameId(id): GameId, input: Input) -> Result<Response, Failure> {
    let range: MoveRange = input.settings()?;
    let limit = page_limit(range.limit, DEFAULT_PAGE, LARGEST_PAGE)?;
    let wanted = MovesPage { round: range.round.unwrap_or(0), alien: range.alien.unwrap_or(0), limit: limit + 1 };
    let (moves, next) = page(&gateway, id, Query::Moves(wanted), limit).await?;
    let next = next
        .map(|next| format!("/api/v1/aliens/{id}/moves?round={}&alien={}&limit={limit}", next["round"], next["alien"]));
    Ok((next_page(next), Json(moves)).into_response())
}

/// Generate a square map
#[utoipa::path(post, path = "/api/v1/maps", tag = "aliens", request_body = NewMap, responses((status = 200, body = String)))]
async fn generate_map(State(gateway): Shared, input: Input) -> Result<Response, Failure> {
    let mut recipe: NewMap = input.settings()?;
    let Decimal(seed) = *recipe.seed.get_or_insert_with(|| Decimal(rand::random()));
    Ok(([("warren-seed", seed.to_string())], gateway.query(GAME, None, Query::Generate(recipe)).await?).into_response())
}
