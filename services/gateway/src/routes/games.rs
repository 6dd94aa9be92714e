//! Routes for any game. These ask only the ledger, except for verification, which needs the rules.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_axum::routes;
use warren_api::classic::DEFAULT_GAME;
use warren_events::ledger::{Action, EventQuery, GamePage, GameQuery, Request, Verdict};
use warren_events::service::{Query, Question};
use warren_events::{GameEvent, Problem, Status, Summary, Verification, excerpt};

use super::{DEFAULT_PAGE, GAMES, Routes, Shared, next_page, page_limit};
use crate::failure::Failure;
use crate::follow::{Follow, as_sse, follow};
use crate::input::{GameId, Input, NoSettings, Wait};

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(list_games))
        .routes(routes!(get_game, delete_game))
        .routes(routes!(list_events))
        .routes(routes!(verify_game))
        .routes(routes!(retry_game))
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct GameFilter {
    /// `three`, `life` or `aliens`.
    game: Option<String>,
    #[param(inline)]
    status: Option<Status>,
    /// The `next` of the page before.
    cursor: Option<String>,
    /// 50 by default, at most 500.
    limit: Option<u32>,
}

/// List games, newest first
#[utoipa::path(get, path = "/api/v1/games", tag = "games", params(GameFilter), responses((status = 200, body = GamePage)))]
async fn list_games(State(gateway): Shared, input: Input) -> Result<Json<GamePage>, Failure> {
    let GameFilter { game, status, cursor, limit } = input.settings()?;
    let known = GAMES.map(|known| known.game);
    if let Some(game) = game.as_deref().filter(|game| !known.contains(game)) {
        return Err(
            Problem::bad_input(format!("`game` is one of {}, not `{}`", known.join(", "), excerpt(game, 40))).into()
        );
    }
    let query = GameQuery { game, status, cursor, limit: page_limit(limit, 50, 500)? };
    Ok(Json(gateway.client.read(Request::Games(query)).await?))
}

/// A game's summary
#[utoipa::path(get, path = "/api/v1/games/{id}", tag = "games", params(GameId, Wait), responses((status = 200, body = Summary)))]
async fn get_game(State(gateway): Shared, GameId(id): GameId, input: Input) -> Result<Json<Summary>, Failure> {
    let NoSettings {} = input.settings()?;
    Ok(Json(gateway.wait(id, input.wait, async { Ok(gateway.client.game(id).await?.summary) }).await?))
}

/// Delete a game, and all that only it uses
#[utoipa::path(delete, path = "/api/v1/games/{id}", tag = "games", params(GameId), responses((status = 204)))]
async fn delete_game(State(gateway): Shared, GameId(id): GameId) -> Result<StatusCode, Failure> {
    if id == DEFAULT_GAME {
        return Err(Problem::conflict("the default game cannot be deleted; POST /reset starts it afresh").into());
    }
    gateway.client.change(id, Action::Delete).await?;
    Ok(StatusCode::NO_CONTENT)
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct EventRange {
    /// Only events with a higher sequence. `Last-Event-ID` does the same, and outranks it.
    after: Option<u64>,
    /// For a page: 1000 by default, at most 10000.
    limit: Option<u32>,
    /// For a stream: stay open when the game has ended.
    follow: Option<bool>,
}

/// A game's events: a page, or with `Accept: text/event-stream`, live
#[utoipa::path(get, path = "/api/v1/games/{id}/events", tag = "games", params(GameId, EventRange), responses(
    (status = 200, description = "A `Link` header points to the next page, if there is one",
     content((Vec<GameEvent> = "application/json"), (String = "text/event-stream"))),
    (status = 204, description = "For a stream: the game has ended and all has been sent"),
))]
async fn list_events(State(gateway): Shared, GameId(id): GameId, input: Input) -> Result<Response, Failure> {
    let range: EventRange = input.settings()?;
    let resumed = input.headers.get("last-event-id").filter(|last| !last.is_empty()).map(|last| {
        let sequence = last.to_str().ok().and_then(|last| last.trim().parse::<u64>().ok());
        sequence.ok_or_else(|| Problem::bad_input("Last-Event-ID is the sequence of an event"))
    });
    let from = resumed.transpose()?.or(range.after).map_or(0, |after| after.saturating_add(1));
    if input.accepts("text/event-stream") {
        let events = follow(gateway, Follow { game_id: id, from, past_the_end: range.follow.unwrap_or(false) }).await?;
        // 204 is what tells a browser's EventSource to stop reconnecting.
        return Ok(events.map_or_else(|| StatusCode::NO_CONTENT.into_response(), as_sse));
    }
    let limit = page_limit(range.limit, DEFAULT_PAGE, 10_000)?;
    let page = gateway.client.events(EventQuery { game_id: id, from, limit, except: None }).await?;
    let next = page.next.map(|next| format!("/api/v1/games/{id}/events?after={}&limit={limit}", next - 1));
    Ok((next_page(next), Json(page.events)).into_response())
}

/// Check a chain's links and hashes, and replay its rules
#[utoipa::path(get, path = "/api/v1/games/{id}/verify", tag = "games", params(GameId), responses((status = 200, body = Verification)))]
async fn verify_game(State(gateway): Shared, GameId(id): GameId) -> Result<Response, Failure> {
    let game = gateway.client.game(id).await?.summary.game;
    let query = Query { deadline: gateway.deadline(), question: Question::Verify { game_id: id } };
    gateway.send_on(gateway.client.query(&game, &query).await?).await
}

/// Try a failed game's turn again
#[utoipa::path(post, path = "/api/v1/games/{id}/retry", tag = "games", params(GameId, Wait), responses((status = 200, body = Summary)))]
async fn retry_game(State(gateway): Shared, GameId(id): GameId, input: Input) -> Result<Json<Summary>, Failure> {
    let NoSettings {} = input.settings()?;
    let retrying = async {
        match gateway.client.change(id, Action::Retry).await? {
            Verdict::Accepted(record) => Ok(record.summary),
            Verdict::Stale | Verdict::Deleted => Err(Problem::no_game(id)),
        }
    };
    Ok(Json(gateway.wait(id, input.wait, retrying).await?))
}
