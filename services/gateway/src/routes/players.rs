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
use serde_json::value::RawValue;
use serde_json::{Value, json};
use utoipa::IntoParams;
use utoipa_axum::routes;
use warren_api::three::{
    NewGame, PLAYER_1, PLAYER_2, PostedMove, Query, Score, Seat, ThreeApi, ThreeCommand, ThreeEvent,
};
use warren_events::{GameEvent, Problem, ProblemKind, Status};
use warren_protocol::{EventQuery, GameId, GameSummary};

use super::aliases::with_aliases;
use super::paging::DEFAULT_PAGE;
use crate::commands::{self, CreateOptions};
use crate::extract::{Accept, IdempotencyKey, NoSettings, Settings, Wait, game_of_event};
use crate::failure::Failure;
use crate::follow::{Follow, as_sse, follow};
use crate::gateway::{Gateway, GatewayState, Routes};
use crate::methods::NotHead;
use crate::queries;

/// How long `play` waits for the players, unless `wait` says otherwise.
const DEFAULT_WAIT: Duration = Duration::from_secs(10);
const JSON_LINES: [&str; 3] = ["application/x-ndjson", "application/jsonl", "application/stream+json"];

pub fn routes() -> Routes {
    let routes = with_aliases(Routes::new(), routes!(play), &[("/player1/play", "play_random")]);
    let routes = with_aliases(routes, routes!(play_streamed), &[("/player1/async/play", "play_random_streamed")]);
    let routes = with_aliases(routes, routes!(open_game), &[("/player1/start", "open_random_game")]);
    with_aliases(routes, routes!(ask_player1), &[("/player1/player1", "player1_ask_player1")])
        .routes(routes!(ask_player2))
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
    options: CreateOptions,
) -> Result<GameSummary, Problem> {
    let Path(Start { value }) = start.map_err(|_| Problem::bad_input("the start is not a number"))?;
    let settings = NewGame::new(value.map(Value::from), seat, seat);
    commands::create::<ThreeApi>(gateway, None, |_| ThreeCommand::Create(settings), options).await
}

async fn events(gateway: &Gateway, game_id: GameId) -> Result<Vec<Box<RawValue>>, Problem> {
    let page = gateway.client.events(EventQuery::new(game_id, 0, DEFAULT_PAGE)).await;
    Ok(page.map_err(|problem| naming_the_game(problem, game_id))?.events)
}

/// For a problem that arises once the game exists, so that the caller can still find it.
fn naming_the_game(problem: Problem, game_id: GameId) -> Problem {
    Problem { game_id: Some(game_id.0), ..problem }
}

fn why_unfinished(summary: &GameSummary) -> Problem {
    if let Some(reason) = &summary.reason {
        return Problem::internal(reason);
    }
    let awaited = summary.result_as::<Score>().ok().and_then(|score| score.turn);
    // Spelt as in events and results, such as `PLAYER_2`.
    let awaited = json!(awaited);
    let awaited = awaited.as_str().unwrap_or("a player");
    let detail = format!("{awaited} has not moved in time. The game goes on: see /api/v1/games/{}", summary.game_id);
    Problem::new(ProblemKind::Interrupted, detail)
}

/// Have both players play through the broker, and answer with all the events
#[utoipa::path(get, path = "/player1/play/{value}", tag = "three", params(Start, Wait, IdempotencyKey), responses(
    (status = 200, description = "The events of the finished game", body = Vec<GameEvent>),
))]
async fn play(
    State(gateway): GatewayState,
    _: NotHead,
    start: StartInPath,
    IdempotencyKey(idempotency_key): IdempotencyKey,
    Wait(wait): Wait,
    _: Settings<NoSettings>,
) -> Result<Json<Vec<Box<RawValue>>>, Failure> {
    let wait = if wait.is_zero() { DEFAULT_WAIT } else { wait };
    let summary = create(&gateway, start, Seat::Auto, CreateOptions { name: None, idempotency_key, wait }).await?;
    if summary.status != Status::Finished {
        return Err(naming_the_game(why_unfinished(&summary), summary.game_id).into());
    }
    Ok(Json(events(&gateway, summary.game_id).await?))
}

/// Have both players play, and stream the events: a JSON array, or SSE or JSON lines by `Accept`
#[utoipa::path(get, path = "/player1/async/play/{value}", tag = "three", params(Start, IdempotencyKey), responses(
    (status = 200, description = "Each event as it is recorded", content(
        (Vec<GameEvent> = "application/json"), (String = "text/event-stream"), (String = "application/x-ndjson"),
    )),
))]
async fn play_streamed(
    State(gateway): GatewayState,
    _: NotHead,
    start: StartInPath,
    IdempotencyKey(idempotency_key): IdempotencyKey,
    accept: Accept,
    _: Settings<NoSettings>,
) -> Result<Response, Failure> {
    let options = CreateOptions { name: None, idempotency_key, wait: Duration::ZERO };
    let game_id = create(&gateway, start, Seat::Auto, options).await?.game_id;
    let events = follow(gateway, Follow { game_id, from: 0, past_the_end: false }).await;
    let events = stream::iter(events.map_err(|problem| naming_the_game(problem, game_id))?).flatten();
    if accept.names("text/event-stream") {
        return Ok(as_sse(events));
    }
    let (media_type, text) = match JSON_LINES.into_iter().find(|lines| accept.names(lines)) {
        Some(lines) => (lines, events.map(|event| format!("{}\n", event.json)).boxed()),
        None => {
            // Each item is sent as it happens, so no serializer can write this array.
            let items = events.map(|event| format!("{}{}\n", if event.sequence == 0 { "" } else { "," }, event.json));
            ("application/json", stream::iter(["[".into()]).chain(items).chain(stream::iter(["]\n".into()])).boxed())
        }
    };
    Ok(([(header::CONTENT_TYPE, media_type)], Body::from_stream(text.map(Ok::<_, Infallible>))).into_response())
}

/// Open a game in which nobody moves until asked
#[utoipa::path(get, path = "/player1/start/{value}", tag = "three", params(Start, IdempotencyKey), responses(
    (status = 200, description = "Player 1's `START_GAME`", body = ThreeEvent),
))]
async fn open_game(
    State(gateway): GatewayState,
    _: NotHead,
    start: StartInPath,
    IdempotencyKey(idempotency_key): IdempotencyKey,
    _: Settings<NoSettings>,
) -> Result<Json<Option<Box<RawValue>>>, Failure> {
    let options = CreateOptions { name: None, idempotency_key, wait: Duration::ZERO };
    let game_id = create(&gateway, start, Seat::Asked, options).await?.game_id;
    Ok(Json(events(&gateway, game_id).await?.into_iter().next()))
}

/// Post player 2's event, and get player 1's move
#[utoipa::path(post, path = "/player1", tag = "three",
    request_body(content = PostedMove, example = json!(
        {"gameId": "019b76da-a800-7000-8000-000000000019", "type": "NEXT_MOVE", "player": "PLAYER_2", "moveValue": 19}
    )),
    responses((status = 200, description = "The reply", body = ThreeEvent)),
)]
async fn ask_player1(State(gateway): GatewayState, Settings(event): Settings<Value>) -> Result<Response, Failure> {
    ask(&gateway, PLAYER_1, event).await
}

/// Post player 1's event, and get player 2's move
#[utoipa::path(post, path = "/player2", tag = "three",
    request_body(content = PostedMove, example = json!(
        {"gameId": "019b76da-a800-7000-8000-000000000056", "type": "START_GAME", "player": "PLAYER_1", "moveValue": 56}
    )),
    responses((status = 200, description = "The reply", body = ThreeEvent)),
)]
async fn ask_player2(State(gateway): GatewayState, Settings(event): Settings<Value>) -> Result<Response, Failure> {
    ask(&gateway, PLAYER_2, event).await
}

async fn ask(gateway: &Gateway, player: &str, event: Value) -> Result<Response, Failure> {
    let game_id = game_of_event(&event)?;
    commands::change_through::<ThreeApi>(gateway, player, game_id, ThreeCommand::Reply(event.clone()), Duration::ZERO)
        .await?;
    Ok(queries::ask::<ThreeApi>(gateway, Some(game_id), Query::ReplyTo(event)).await?)
}
