//! Asking a game's service for a document. The service stops working on it if the request is dropped.

use std::pin::Pin;

use axum::body::Body;
use axum::http::header;
use axum::response::{IntoResponse, Response};
use bytes::Bytes;
use futures::{FutureExt, StreamExt, TryStreamExt, stream};
use serde::Serialize;
use serde::de::DeserializeOwned;
use warren_api::GameApi;
use warren_events::time::Millis;
use warren_events::{Payload, Problem};
use warren_host::Purpose;
use warren_messaging::with_reservation;
use warren_protocol::{GameId, Query, Question};

use crate::gateway::Gateway;

/// How many chunks of a document can be on their way from the service to the client at once.
const CHUNKS_HELD: u64 = 5;

/// Passes the answer on as it arrives.
pub async fn ask<Api: GameApi>(
    gateway: &Gateway,
    game_id: Option<GameId>,
    body: Api::Query,
) -> Result<Response, Problem> {
    stream_answer(gateway, Api::INFO.name, Question::Ask { game_id, body }).await
}

/// For a question about a file, and no game. `make_query` gets `file` in the form in which it travels.
pub async fn ask_about_file<Api: GameApi>(
    gateway: &Gateway,
    file: Option<Bytes>,
    make_query: impl FnOnce(Option<Payload>) -> Api::Query,
) -> Result<Response, Problem> {
    let game = Api::INFO.name;
    let _slot = gateway.admission.game(game).take().await?;
    let body = make_query(gateway.pack(file).await?);
    pass_on(gateway, game, Question::Ask { game_id: None, body }).await
}

pub async fn stream_answer(
    gateway: &Gateway,
    game: &str,
    question: Question<impl Serialize>,
) -> Result<Response, Problem> {
    let _slot = gateway.admission.game(game).take().await?;
    pass_on(gateway, game, question).await
}

/// The caller holds the slot.
async fn pass_on(gateway: &Gateway, game: &str, question: Question<impl Serialize>) -> Result<Response, Problem> {
    let conversation = gateway.client.query(game, &Query { deadline: gateway.deadline(), question });
    let (media_type, mut chunks) = conversation.stream().await?;
    let first = chunks.try_next().await?.unwrap_or_default();
    let mut rest = chunks.peekable();
    // An answer that is known to have only one chunk is sent whole, with a `Content-Length`.
    let is_whole = matches!(Pin::new(&mut rest).peek().now_or_never(), Some(None));
    let body = if is_whole {
        Body::from(count_against_budget(gateway, first).await?)
    } else {
        let reservation = gateway.host().memory.reserve(CHUNKS_HELD * first.len() as u64, Purpose::Request).await?;
        Body::from_stream(async_stream::stream! {
            let _reservation = reservation;
            for await chunk in stream::iter([Ok(first)]).chain(rest) {
                yield chunk;
            }
        })
    };
    Ok(([(header::CONTENT_TYPE, media_type)], body).into_response())
}

/// For an answer that the gateway has to look into. The caller holds the slot.
pub async fn read_answer<Answer: DeserializeOwned>(
    gateway: &Gateway,
    game: &str,
    question: Question<impl Serialize>,
    deadline: Millis,
) -> Result<Answer, Problem> {
    let conversation = gateway.client.query(game, &Query { deadline, question });
    let (_media_type, json) = conversation.collect(&gateway.host().memory).await?;
    serde_json::from_slice(&json)
        .map_err(|error| Problem::internal(format!("the {game} service gave an answer that cannot be read: {error}")))
}

/// For JSON that may be large.
pub async fn json_response(gateway: &Gateway, value: impl Serialize) -> Result<Response, Problem> {
    let json = serde_json::to_vec(&value).map_err(Problem::internal)?;
    drop(value);
    let json = count_against_budget(gateway, json.into()).await?;
    Ok(([(header::CONTENT_TYPE, "application/json")], json).into_response())
}

/// An answer stays in memory until its client has read it, and slow clients add up.
async fn count_against_budget(gateway: &Gateway, answer: Bytes) -> Result<Bytes, Problem> {
    let reservation = gateway.host().memory.reserve(answer.len() as u64, Purpose::Request).await?;
    Ok(with_reservation(answer, reservation))
}
