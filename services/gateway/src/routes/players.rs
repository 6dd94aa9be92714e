//! The routes of the original Game of Three.

use std::convert::Infallible;
use std::time::Duration;

use axum::Json;
use axum::body::Body;
use axum::extract::rejection::PathRejection;
use axum::extract::{Path, State};
use axum::http::header;
use axum::response::{IntoResponse, Response};
use futures::{StreamExt, stream};
use serde::Deserialize;
use serde_json::Value;
use utoipa::IntoParams;
use utoipa_axum::routes;
use uuid::Uuid;
use warren_api::three::{Command, GAME, NewThree, PLAYER_1, PLAYER_2, Query, Seat};
use warren_events::ledger::EventQuery;
use warren_events::{GameEvent, Problem, ProblemKind, Status, Summary, from_value};

use super::{DEFAULT_PAGE, Routes, Shared, with_aliases};
use crate::failure::Failure;
use crate::follow::{Follow, as_sse, follow};
use crate::gateway::Gateway;
use crate::input::{Input, NoSettings, Wait};

/// How long `play` waits for the players, unless `wait` says otherwise.
const PATIENCE: Duration = Duration::from_secs(10);
const JSON_LINES: [&str; 3] = ["application/x-ndjson", "application/jsonl", "application/stream+json"];

pub fn routes() -> Routes {
    let routes = with_aliases(Routes::new(), routes!(play), &["/player1/play"]);
    let routes = with_aliases(routes, routes!(play_streamed), &["/player1/async/play"]);
    let routes = with_aliases(routes, routes!(open_game), &["/player1/start"]);
    with_aliases(routes, routes!(ask_player1), &["/player1/player1"]).routes(routes!(ask_player2))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Path)]
struct Start {
    /// From 1 to 2147483646, in decimal or hex (`0x38`). Random if left out of the path.
    #[param(value_type = String, example = "56")]
    value: Option<String>,
}

type StartInPath = Result<Path<Start>, PathRejection>;

async fn create(
    gateway: &Gateway,
    start: StartInPath,
    seat: Seat,
    input: &Input,
    wait: Duration,
) -> Result<Summary, Problem> {
    let NoSettings {} = input.settings()?;
    let Path(Start { value }) = start.map_err(|_| Problem::bad_input("the start is not a number"))?;
    let settings = NewThree { value: value.map(Value::from), player1: Some(seat), player2: Some(seat) };
    gateway.create(PLAYER_1, Command::Create(settings), input.idempotency_key()?, wait).await
}

async fn events(gateway: &Gateway, game_id: Uuid) -> Result<Vec<Value>, Problem> {
    let page = gateway.client.events(EventQuery { game_id, from: 0, limit: DEFAULT_PAGE, except: None }).await;
    Ok(page.map_err(|problem| Problem { game_id: Some(game_id), ..problem })?.events)
}

/// Have both players play through the broker, and answer with all the events
#[utoipa::path(get, path = "/player1/play/{value}", tag = "three", params(Start, Wait), responses((status = 200, body = Vec<GameEvent>)))]
async fn play(State(gateway): Shared, start: StartInPath, input: Input) -> Result<Json<Vec<Value>>, Failure> {
    let wait = if input.wait.is_zero() { PATIENCE } else { input.wait };
    let Summary { game_id, status, result, reason, .. } = create(&gateway, start, Seat::Auto, &input, wait).await?;
    if status == Status::Finished {
        return Ok(Json(events(&gateway, game_id).await?));
    }
    let awaited = result["turn"].as_str().unwrap_or_default();
    let late = || format!("{awaited} has not moved in time. The game goes on: see /api/v1/games/{game_id}");
    let problem = reason.map_or_else(|| Problem::new(ProblemKind::Interrupted, late()), Problem::internal);
    Err(Problem { game_id: Some(game_id), ..problem }.into())
}

/// The same, streamed as it happens: a JSON array, or SSE or JSON lines by `Accept`
#[utoipa::path(get, path = "/player1/async/play/{value}", tag = "three", params(Start), responses((status = 200, content(
    (Vec<GameEvent> = "application/json"), (String = "text/event-stream"), (String = "application/x-ndjson"),
))))]
async fn play_streamed(State(gateway): Shared, start: StartInPath, input: Input) -> Result<Response, Failure> {
    let game_id = create(&gateway, start, Seat::Auto, &input, Duration::ZERO).await?.game_id;
    let events = follow(gateway, Follow { game_id, from: 0, past_the_end: false }).await;
    let events = stream::iter(events.map_err(|problem| Problem { game_id: Some(game_id), ..problem })?).flatten();
    if input.accepts("text/event-stream") {
        return Ok(as_sse(events));
    }
    let (media_type, text) = match JSON_LINES.into_iter().find(|lines| input.accepts(lines)) {
        Some(lines) => (lines, events.map(|event| format!("{event}\n")).boxed()),
        None => {
            let items =
                events.enumerate().map(|(index, event)| format!("{}{event}\n", if index == 0 { '[' } else { ',' }));
            ("application/json", items.chain(stream::iter(["]\n".into()])).boxed())
        }
    };
    Ok(([(header::CONTENT_TYPE, media_type)], Body::from_stream(text.map(Ok::<_, Infallible>))).into_response())
}

/// Open a game in which nobody moves until asked
#[utoipa::path(get, path = "/player1/start/{value}", tag = "three", params(Start), responses((status = 200, body = GameEvent)))]
async fn open_game(State(gateway): Shared, start: StartInPath, input: Input) -> Result<Json<Option<Value>>, Failure> {
    let game_id = create(&gateway, start, Seat::Asked, &input, Duration::ZERO).await?.game_id;
    Ok(Json(events(&gateway, game_id).await?.into_iter().next()))
}

/// Post player 2's event, and get player 1's move
///
/// An event of your own needs only `gameId`, `player`, `type` and `moveValue`.
#[utoipa::path(post, path = "/player1", tag = "three", request_body = Object, responses((status = 200, body = GameEvent)))]
async fn ask_player1(State(gateway): Shared, input: Input) -> Result<Response, Failure> {
    ask(&gateway, PLAYER_1, input.settings()?).await
}

/// Post player 1's event, and get player 2's move
///
/// An event of your own needs only `gameId`, `player`, `type` and `moveValue`.
#[utoipa::path(post, path = "/player2", tag = "three", request_body = Object, responses((status = 200, body = GameEvent)))]
async fn ask_player2(State(gateway): Shared, input: Input) -> Result<Response, Failure> {
    ask(&gateway, PLAYER_2, input.settings()?).await
}

async fn ask(gateway: &Gateway, player: &str, event: Value) -> Result<Response, Failure> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Addressed {
        game_id: Uuid,
    }
    let Addressed { game_id } = from_value(event.clone())?;
    if game_id == warren_api::classic::DEFAULT_GAME {
        return Err(Problem::conflict("that `gameId` belongs to the default game of Life").into());
    }
    let _recorded = gateway.command(player, game_id, Command::Reply(event.clone()), Duration::ZERO).await?;
    gateway.query(GAME, Some(game_id), Query::ReplyTo(event)).await
}
