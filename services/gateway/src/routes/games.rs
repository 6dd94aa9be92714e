//! Routes for any game. These ask only the ledger, except for verification, which needs the rules.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use serde::Deserialize;
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;
use warren_api::GAMES;
use warren_events::{GameEvent, Problem, Status, excerpt};
use warren_protocol::{Action, EventQuery, GamePage, GameQuery, GameSummary, Question, Verdict, VerificationReport};

use super::described::PageLimit;
use super::paging::{DEFAULT_PAGE, next_page};
use super::responses::SummaryResult;
use crate::extract::{Accept, GameInPath, GameName, LastEventId, NoSettings, OrdinaryGame, Query, Settings, Wait};
use crate::failure::Failure;
use crate::follow::{Follow, as_sse, follow};
use crate::gateway::{GatewayState, Routes};
use crate::queries;
use crate::waiting::Waiter;
use crate::whole_result::{is_study, whole, whole_or_brief};

type GamesLimit = PageLimit<50, 500>;
type EventsLimit = PageLimit<DEFAULT_PAGE, 10_000>;

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(list_games))
        .routes(routes!(get_game, rename_game, delete_game))
        .routes(routes!(list_events))
        .routes(routes!(verify_game))
        .routes(routes!(retry_game))
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct GameFilter {
    /// `three`, `life`, `aliens`, `census` or `trials`.
    game: Option<String>,
    #[param(inline)]
    status: Option<Status>,
    /// Only games whose name has this text in it, in any case, or whose id ends in these eight digits.
    #[serde(default)]
    #[param(value_type = Option<String>)]
    q: GameName,
    /// The `next` of the page before.
    cursor: Option<String>,
    #[serde(default, deserialize_with = "warren_api::count::optional")]
    #[param(value_type = Option<GamesLimit>, inline)]
    limit: Option<u32>,
}

/// List games, newest first
#[utoipa::path(get, path = "/api/v1/games", tag = "games", params(GameFilter), responses(
    (status = 200, description = "A page of games", body = GamePage),
))]
async fn list_games(State(gateway): GatewayState, Settings(filter): Settings<GameFilter>) -> Result<Response, Failure> {
    let GameFilter { game, status, q, cursor, limit } = filter;
    let known = Vec::from_iter(GAMES.iter().map(|known| known.name));
    if let Some(game) = game.as_deref().filter(|game| !known.contains(game)) {
        let detail = format!("`game` is one of {}, not `{}`", known.join(", "), excerpt(game, 40));
        return Err(Problem::bad_input(detail).into());
    }
    let query = GameQuery { game, status, search: q.0, cursor, limit: GamesLimit::check(limit)? };
    let _slot = gateway.admission.ledger.take().await?;
    let page = gateway.client.games(query).await?;
    Ok(queries::json_response(&gateway, page).await?)
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct SummaryOptions {
    /// True gives a study's result as a list does, which is much smaller.
    brief: Option<bool>,
}

/// A game's summary
#[utoipa::path(get, path = "/api/v1/games/{id}", tag = "games", params(GameInPath, Wait, SummaryOptions), responses(
    (status = 200, description = "The game as it stands", body = GameSummary),
))]
async fn get_game(
    State(gateway): GatewayState,
    GameInPath(id): GameInPath,
    Wait(wait): Wait,
    Settings(options): Settings<SummaryOptions>,
) -> Result<Response, Failure> {
    let slot = gateway.admission.ledger.take().await?;
    let waiter = Waiter::new(&gateway, id, wait).await;
    let summary = gateway.client.game(id).await?.summary;
    drop(slot);
    let summary = waiter.until_stopped(summary).await?;
    if is_study(&summary) && options.brief != Some(true) {
        return Ok(queries::json_response(&gateway, whole(&gateway, summary).await?).await?);
    }
    Ok(Json(summary).into_response())
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(example = json!({"name": "Two gliders"}))]
struct GameChanges {
    /// An empty name takes the name away. Left out, it stays as it is.
    #[schema(value_type = Option<String>, max_length = 200)]
    name: Option<GameName>,
}

/// Name a game
///
/// A name is not part of the chain, so no event records it.
#[utoipa::path(patch, path = "/api/v1/games/{id}", tag = "games", params(GameInPath), request_body = GameChanges, responses(
    (status = 200, description = "The game, with its new name", body = GameSummary),
))]
async fn rename_game(
    State(gateway): GatewayState,
    OrdinaryGame(id): OrdinaryGame,
    Settings(changes): Settings<GameChanges>,
) -> SummaryResult {
    let slot = gateway.admission.ledger.take().await?;
    let record = match changes.name {
        None => gateway.client.game(id).await?,
        Some(GameName(name)) => match gateway.client.change(id, Action::Rename { name }).await? {
            Verdict::Accepted(record) => *record,
            Verdict::Stale | Verdict::Deleted => return Err(Problem::no_game(id.0).into()),
        },
    };
    drop(slot);
    Ok(Json(whole_or_brief(&gateway, record.summary).await))
}

/// Delete a game, and all that only it uses
#[utoipa::path(delete, path = "/api/v1/games/{id}", tag = "games", params(GameInPath), responses(
    (status = 204, description = "The game is gone"),
))]
async fn delete_game(State(gateway): GatewayState, OrdinaryGame(id): OrdinaryGame) -> Result<StatusCode, Failure> {
    let _slot = gateway.admission.ledger.take().await?;
    gateway.client.change(id, Action::Delete).await?;
    Ok(StatusCode::NO_CONTENT)
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct EventRange {
    /// Only events with a higher sequence. `Last-Event-ID` does the same, and outranks it.
    #[serde(default, deserialize_with = "warren_api::count::optional")]
    after: Option<u64>,
    /// For a page.
    #[serde(default, deserialize_with = "warren_api::count::optional")]
    #[param(value_type = Option<EventsLimit>, inline)]
    limit: Option<u32>,
    /// For a stream: stay open when the game has ended.
    follow: Option<bool>,
}

/// A game's events: a page, or with `Accept: text/event-stream`, live
#[utoipa::path(get, path = "/api/v1/games/{id}/events", tag = "games", params(
    GameInPath,
    EventRange,
    ("Last-Event-ID" = Option<String>, Header, nullable = false, description = "The sequence of the last event that a stream gave"),
), responses(
    (status = 200, description = "A page, or a stream in which each event has its sequence as its `id`",
     headers(("Link" = String, description = "The next page, if there is one")),
     content((Vec<GameEvent> = "application/json"), (String = "text/event-stream"))),
    (status = 204, description = "For a stream: the game has ended and all has been sent"),
))]
async fn list_events(
    State(gateway): GatewayState,
    GameInPath(id): GameInPath,
    LastEventId(last_event): LastEventId,
    accept: Accept,
    Settings(range): Settings<EventRange>,
) -> Result<Response, Failure> {
    let from = last_event.or(range.after).map_or(0, |after| after.saturating_add(1));
    if accept.names("text/event-stream") {
        let events = follow(gateway, Follow { game_id: id, from, past_the_end: range.follow.unwrap_or(false) }).await?;
        // 204 is what tells a browser's EventSource to stop reconnecting.
        return Ok(events.map_or_else(|| StatusCode::NO_CONTENT.into_response(), as_sse));
    }
    let limit = EventsLimit::check(range.limit)?;
    let _slot = gateway.admission.ledger.take().await?;
    let page = gateway.client.events(EventQuery::new(id, from, limit)).await?;
    let next = page.next.map(|next| format!("/api/v1/games/{id}/events?after={}&limit={limit}", next - 1));
    Ok((next_page(next), queries::json_response(&gateway, page.events).await?).into_response())
}

/// Other parameters are passed over, as they were in release 0.1.0.
#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct VerifyOptions {
    /// True replays all of a study, which must fit in the time that a request has. By default a sample is replayed.
    all: Option<bool>,
}

/// Check a chain's links and hashes, and replay its rules
#[utoipa::path(get, path = "/api/v1/games/{id}/verify", tag = "games", params(GameInPath, VerifyOptions), responses(
    (status = 200, description = "The verdict. A bad chain has the `sequence` of its first bad event, and a `reason`", body = VerificationReport),
))]
async fn verify_game(
    State(gateway): GatewayState,
    GameInPath(id): GameInPath,
    Query(options): Query<VerifyOptions>,
) -> Result<Response, Failure> {
    let slot = gateway.admission.ledger.take().await?;
    let game = gateway.client.game(id).await?.summary.game;
    drop(slot);
    let question: Question<()> = match options.all {
        Some(true) => Question::VerifyAll { game_id: id },
        Some(false) | None => Question::Verify { game_id: id },
    };
    Ok(queries::stream_answer(&gateway, &game, question).await?)
}

/// Try a failed game's turn again
#[utoipa::path(post, path = "/api/v1/games/{id}/retry", tag = "games", params(GameInPath, Wait), responses(
    (status = 200, description = "The game, which runs again", body = GameSummary),
))]
async fn retry_game(
    State(gateway): GatewayState,
    GameInPath(id): GameInPath,
    Wait(wait): Wait,
    _: Settings<NoSettings>,
) -> SummaryResult {
    let slot = gateway.admission.ledger.take().await?;
    let waiter = Waiter::new(&gateway, id, wait).await;
    let Verdict::Accepted(record) = gateway.client.change(id, Action::Retry).await? else {
        return Err(Problem::no_game(id.0).into());
    };
    drop(slot);
    let summary = waiter.until_stopped(record.summary).await?;
    Ok(Json(whole_or_brief(&gateway, summary).await))
}
