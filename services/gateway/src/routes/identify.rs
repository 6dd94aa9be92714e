//! What a pattern of Life is or becomes, and the soups and objects that a census names. Nothing here is recorded.

use axum::extract::State;
use axum::http::{HeaderName, header};
use axum::response::{IntoResponse, Response};
use utoipa_axum::routes;
use warren_api::classic::GameState;
use warren_api::life::{
    IdentifyBoard, IdentifyPattern, Identity, LifeApi, LifeQuery, ObjectCells, ObjectsQuery, SoupQuery,
};

use super::described::File;
use crate::extract::{Creation, GameInPath, Query, Settings};
use crate::failure::Failure;
use crate::gateway::{GatewayState, Routes};
use crate::queries;

/// For an answer that follows from its URL alone. It is private, since the request may have needed a token.
const CACHE_FOR_A_DAY: [(HeaderName, &str); 1] = [(header::CACHE_CONTROL, "private, max-age=86400")];

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(identify_pattern))
        .routes(routes!(identify_board))
        .routes(routes!(get_soup))
        .routes(routes!(list_objects))
}

/// What a pattern is or becomes
///
/// Send JSON settings, or the file itself with the settings in the query, as for a new game. Nothing is recorded.
#[utoipa::path(post, path = "/api/v1/identify", tag = "life", params(IdentifyPattern),
    request_body(content((IdentifyPattern = "application/json"), (inline(File) = "application/octet-stream"))),
    responses((status = 200, description = "Its kind, and the objects that it leaves", body = Identity)),
)]
async fn identify_pattern(
    State(gateway): GatewayState,
    Creation { settings, file }: Creation<IdentifyPattern>,
) -> Result<Response, Failure> {
    let query = |file| LifeQuery::IdentifyPattern { settings, file };
    Ok(queries::ask_about_file::<LifeApi>(&gateway, file, query).await?)
}

/// What a game's board is or becomes
#[utoipa::path(get, path = "/api/v1/life/{id}/identify", tag = "life", params(GameInPath, IdentifyBoard), responses(
    (status = 200, description = "Its kind, and the objects that it leaves. `lifespan` counts from this board", body = Identity),
))]
async fn identify_board(
    State(gateway): GatewayState,
    GameInPath(id): GameInPath,
    Settings(board): Settings<IdentifyBoard>,
) -> Result<Response, Failure> {
    Ok(queries::ask::<LifeApi>(&gateway, Some(id), LifeQuery::IdentifyBoard(board)).await?)
}

/// A soup of a census, as a pattern file or a picture
#[utoipa::path(get, path = "/api/v1/soups", tag = "studies", params(SoupQuery), responses(
    (status = 200, description = "The soup, in the `format` that was asked for", content(
        (String = "text/plain"),
        (GameState = "application/json"),
        (inline(File) = "image/png"),
        (inline(File) = "image/gif"),
    )),
))]
async fn get_soup(State(gateway): GatewayState, Query(soup): Query<SoupQuery>) -> Result<Response, Failure> {
    let file = queries::ask::<LifeApi>(&gateway, None, LifeQuery::Soup(soup)).await?;
    Ok((CACHE_FOR_A_DAY, file).into_response())
}

/// The cells of objects, by their apgcodes
#[utoipa::path(get, path = "/api/v1/objects", tag = "studies", params(ObjectsQuery), responses(
    (status = 200, description = "The objects, in the order in which they were asked for", body = Vec<ObjectCells>),
))]
async fn list_objects(State(gateway): GatewayState, Query(objects): Query<ObjectsQuery>) -> Result<Response, Failure> {
    let cells = queries::ask::<LifeApi>(&gateway, None, LifeQuery::Objects(objects)).await?;
    Ok((CACHE_FOR_A_DAY, cells).into_response())
}
