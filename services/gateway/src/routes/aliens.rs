//! The alien invasion.

use axum::Json;
use axum::extract::State;
use axum::response::{IntoResponse, Response};
use serde::Deserialize;
use serde_json::value::RawValue;
use utoipa::IntoParams;
use utoipa_axum::routes;
use warren_api::aliens::{AlienMove, AliensApi, Command, Fight, FightsPage, GAME, Layout, MovesPage, NewMap, Query};
use warren_api::{Decimal, Page};
use warren_events::Problem;
use warren_protocol::{GameId, Question};

use super::described::{Changed, PageLimit};
use super::paging::{DEFAULT_PAGE, next_page};
use super::responses::SummaryResult;
use crate::commands::{self};
use crate::extract::{GameInPath, NoSettings, OrdinaryGame, Settings};
use crate::failure::Failure;
use crate::gateway::{Gateway, GatewayState, Routes};
use crate::queries;

type Limit = PageLimit<DEFAULT_PAGE, 100_000>;

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(cancel_invasion))
        .routes(routes!(get_map))
        .routes(routes!(get_layout))
        .routes(routes!(list_fights))
        .routes(routes!(list_moves))
        .routes(routes!(generate_map))
}

/// End an invasion at its last recorded round
#[utoipa::path(post, path = "/api/v1/aliens/{id}/cancel", tag = "aliens", params(GameInPath), responses(Changed<AliensApi>))]
async fn cancel_invasion(
    State(gateway): GatewayState,
    OrdinaryGame(id): OrdinaryGame,
    _: Settings<NoSettings>,
) -> SummaryResult {
    Ok(Json(commands::stop::<AliensApi>(&gateway, id, Command::Cancel).await?))
}

/// The cities still standing, as a map
#[utoipa::path(get, path = "/api/v1/aliens/{id}/map", tag = "aliens", params(GameInPath), responses(
    (status = 200, description = "A line for each city", body = String),
))]
async fn get_map(State(gateway): GatewayState, GameInPath(id): GameInPath) -> Result<Response, Failure> {
    Ok(queries::ask::<AliensApi>(&gateway, Some(id), Query::Map).await?)
}

/// Where to draw each city of the map as it was before the landing
#[utoipa::path(get, path = "/api/v1/aliens/{id}/layout", tag = "aliens", params(GameInPath), responses(
    (status = 200, description = "A spot on a grid for each city", body = Layout),
))]
async fn get_layout(State(gateway): GatewayState, GameInPath(id): GameInPath) -> Result<Response, Failure> {
    Ok(queries::ask::<AliensApi>(&gateway, Some(id), Query::Layout).await?)
}

/// The items are passed on as the service wrote them.
async fn read_page(gateway: &Gateway, id: GameId, body: Query) -> Result<Page<Box<RawValue>>, Problem> {
    let _slot = gateway.admission.game(GAME).take().await?;
    queries::read_answer(gateway, GAME, Question::Ask { game_id: Some(id), body }, gateway.deadline()).await
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct FightRange {
    /// How many fights to skip.
    #[serde(default, deserialize_with = "warren_api::count::optional")]
    offset: Option<u64>,
    #[serde(default, deserialize_with = "warren_api::count::optional")]
    #[param(value_type = Option<Limit>, inline)]
    limit: Option<u32>,
}

/// The fights so far, oldest first
#[utoipa::path(get, path = "/api/v1/aliens/{id}/fights", tag = "aliens", params(GameInPath, FightRange), responses((
    status = 200, description = "A page of fights", body = Vec<Fight>,
    headers(("Link" = String, description = "The next page, if there is one")),
)))]
async fn list_fights(
    State(gateway): GatewayState,
    GameInPath(id): GameInPath,
    Settings(range): Settings<FightRange>,
) -> Result<Response, Failure> {
    let offset = range.offset.unwrap_or(0);
    let limit = Limit::check(range.limit)?;
    let page = read_page(&gateway, id, Query::Fights(FightsPage { offset, limit })).await?;
    let next_offset = offset.saturating_add(page.items.len() as u64);
    let next = page.next.map(|_| format!("/api/v1/aliens/{id}/fights?offset={next_offset}&limit={limit}"));
    Ok((next_page(next), queries::json_response(&gateway, page.items).await?).into_response())
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct MoveRange {
    /// The round to start at. 0, the default, is the landing.
    #[serde(default, deserialize_with = "warren_api::count::optional")]
    round: Option<u32>,
    /// The alien to start at, within that round.
    #[serde(default, deserialize_with = "warren_api::count::optional")]
    alien: Option<u32>,
    #[serde(default, deserialize_with = "warren_api::count::optional")]
    #[param(value_type = Option<Limit>, inline)]
    limit: Option<u32>,
}

/// The moves so far, by round and then by alien
#[utoipa::path(get, path = "/api/v1/aliens/{id}/moves", tag = "aliens", params(GameInPath, MoveRange), responses((
    status = 200, description = "A page of moves", body = Vec<AlienMove>,
    headers(("Link" = String, description = "The next page, if there is one")),
)))]
async fn list_moves(
    State(gateway): GatewayState,
    GameInPath(id): GameInPath,
    Settings(range): Settings<MoveRange>,
) -> Result<Response, Failure> {
    #[derive(Deserialize)]
    struct Position {
        round: u32,
        alien: u32,
    }

    let limit = Limit::check(range.limit)?;
    let wanted = MovesPage { round: range.round.unwrap_or(0), alien: range.alien.unwrap_or(0), limit };
    let page = read_page(&gateway, id, Query::Moves(wanted)).await?;
    let next = page.next.map(|next| serde_json::from_str(next.get())).transpose().map_err(Problem::internal)?;
    let next = next.map(|Position { round, alien }| {
        format!("/api/v1/aliens/{id}/moves?round={round}&alien={alien}&limit={limit}")
    });
    Ok((next_page(next), queries::json_response(&gateway, page.items).await?).into_response())
}

/// Generate a square map
#[utoipa::path(post, path = "/api/v1/maps", tag = "aliens", request_body = NewMap, responses((
    status = 200, description = "A line for each city", body = String,
    headers(("Warren-Seed" = String, description = "The seed, which gives this map again")),
)))]
async fn generate_map(State(gateway): GatewayState, Settings(recipe): Settings<NewMap>) -> Result<Response, Failure> {
    let seed = recipe.seed.unwrap_or_else(|| Decimal(gateway.host().random.value()));
    let map = queries::ask::<AliensApi>(&gateway, None, Query::Generate(NewMap { seed: Some(seed), ..recipe })).await?;
    Ok(([("warren-seed", seed.0.to_string())], map).into_response())
}
