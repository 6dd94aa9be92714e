//! The soup census and invasion trials.

use axum::Json;
use axum::extract::State;
use axum::response::Response;
use serde::Deserialize;
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;
use warren_api::aliens::Layout;
use warren_api::census::{self, CensusApi};
use warren_api::study::StudyCommand;
use warren_api::trials::{self, CitiesQuery, CityChances, TrialsApi};
use warren_events::Problem;

use super::described::Changed;
use super::responses::SummaryResult;
use crate::commands::{self};
use crate::extract::{Accept, GameInPath, NoSettings, OrdinaryGame, Settings};
use crate::failure::Failure;
use crate::gateway::{GatewayState, Routes};
use crate::queries;

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(cancel_census))
        .routes(routes!(get_census_objects))
        .routes(routes!(cancel_trials))
        .routes(routes!(get_trials_cities))
        .routes(routes!(get_trials_map))
        .routes(routes!(get_trials_layout))
}

/// End a census, with the result of the soups done
#[utoipa::path(post, path = "/api/v1/census/{id}/cancel", tag = "studies", params(GameInPath), responses(Changed<CensusApi>))]
async fn cancel_census(
    State(gateway): GatewayState,
    OrdinaryGame(id): OrdinaryGame,
    _: Settings<NoSettings>,
) -> SummaryResult {
    Ok(Json(commands::stop::<CensusApi>(&gateway, id, StudyCommand::Cancel).await?))
}

/// The objects so far, as CSV
///
/// As JSON they are in the census's summary.
#[utoipa::path(get, path = "/api/v1/census/{id}/objects", tag = "studies", params(GameInPath), responses(
    (status = 200, description = "A row for each kind of object, commonest first", content((String = "text/csv"))),
))]
async fn get_census_objects(State(gateway): GatewayState, GameInPath(id): GameInPath) -> Result<Response, Failure> {
    Ok(queries::ask::<CensusApi>(&gateway, Some(id), census::Query::ObjectsCsv).await?)
}

/// End trials, with the result of those done
#[utoipa::path(post, path = "/api/v1/trials/{id}/cancel", tag = "studies", params(GameInPath), responses(Changed<TrialsApi>))]
async fn cancel_trials(
    State(gateway): GatewayState,
    OrdinaryGame(id): OrdinaryGame,
    _: Settings<NoSettings>,
) -> SummaryResult {
    Ok(Json(commands::stop::<TrialsApi>(&gateway, id, StudyCommand::Cancel).await?))
}

#[derive(Clone, Copy, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
enum TableFormat {
    Json,
    Csv,
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct CityTable {
    /// For JSON: the number of aliens of one point. By default `needed`, or else the largest.
    #[serde(default, deserialize_with = "warren_api::count::optional")]
    aliens: Option<u64>,
    /// `json` by default, unless `Accept` names `text/csv`.
    #[param(inline)]
    format: Option<TableFormat>,
}

/// Each city's chance of falling, in the trials so far
#[utoipa::path(get, path = "/api/v1/trials/{id}/cities", tag = "studies", params(GameInPath, CityTable), responses((
    status = 200,
    description = "JSON has one point, in the order of the layout's cities. CSV has a row for each city, and a column for each point",
    content((CityChances = "application/json"), (String = "text/csv")),
)))]
async fn get_trials_cities(
    State(gateway): GatewayState,
    GameInPath(id): GameInPath,
    accept: Accept,
    Settings(CityTable { aliens, format }): Settings<CityTable>,
) -> Result<Response, Failure> {
    let accepted = if accept.names("text/csv") { TableFormat::Csv } else { TableFormat::Json };
    let query = match format.unwrap_or(accepted) {
        TableFormat::Json => trials::Query::Cities(CitiesQuery { aliens }),
        TableFormat::Csv if aliens.is_none() => trials::Query::CitiesCsv,
        TableFormat::Csv => return Err(Problem::bad_input("the CSV has every point, so it takes no `aliens`").into()),
    };
    Ok(queries::ask::<TrialsApi>(&gateway, Some(id), query).await?)
}

/// The map that every trial starts from
#[utoipa::path(get, path = "/api/v1/trials/{id}/map", tag = "studies", params(GameInPath), responses(
    (status = 200, description = "A line for each city", body = String),
))]
async fn get_trials_map(State(gateway): GatewayState, GameInPath(id): GameInPath) -> Result<Response, Failure> {
    Ok(queries::ask::<TrialsApi>(&gateway, Some(id), trials::Query::Map).await?)
}

/// Where to draw each city of the map
#[utoipa::path(get, path = "/api/v1/trials/{id}/layout", tag = "studies", params(GameInPath), responses(
    (status = 200, description = "A spot on a grid for each city", body = Layout),
))]
async fn get_trials_layout(State(gateway): GatewayState, GameInPath(id): GameInPath) -> Result<Response, Failure> {
    Ok(queries::ask::<TrialsApi>(&gateway, Some(id), trials::Query::Layout).await?)
}
