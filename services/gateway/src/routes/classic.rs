//! The routes of the original Life service. Their bodies, where not described, are ignored, as they were there.

use axum::extract::State;
use axum::http::header;
use axum::response::{IntoResponse, Response};
use utoipa_axum::routes;
use warren_api::classic::{Cleared, DEFAULT_GAME, GameState, Operation, Queued, REQUESTS, Request};
use warren_api::life::{LifeApi, SERVICE};
use warren_bus::Queue;
use warren_messaging::json_message;

use super::aliases::with_aliases;
use super::described::Changed;
use crate::extract::RawBody;
use crate::failure::Failure;
use crate::gateway::{Gateway, GatewayState, Routes};
use crate::methods::NotHead;

pub fn routes() -> Routes {
    [
        (routes!(enqueue), &[("/enqueue", "enqueue_state"), ("/queue/enqueue", "queue_enqueue")][..]),
        (routes!(dequeue), &[("/queue/dequeue", "queue_dequeue")]),
        (routes!(send), &[("/dequeue", "dequeue_by_post"), ("/queue/dequeue", "queue_dequeue_by_post")]),
        (routes!(dequeue_all), &[]),
        (routes!(clear_queue), &[]),
        (routes!(start_default_game), &[("/game/start", "game_start")]),
        (routes!(stop_default_game), &[("/game/stop", "game_stop")]),
        (routes!(reset_default_game), &[("/game/reset", "game_reset")]),
    ]
    .into_iter()
    .fold(Routes::new(), |routes, (handler, aliases)| with_aliases(routes, handler, aliases))
}

async fn perform(gateway: &Gateway, operation: Operation) -> Result<Response, Failure> {
    let _slot = gateway.admission.classic.take().await?;
    perform_without_slot(gateway, operation).await
}

/// For a stop, which needs no slot, and for a caller that holds one already.
async fn perform_without_slot(gateway: &Gateway, operation: Operation) -> Result<Response, Failure> {
    let request = Request { deadline: gateway.deadline(), operation };
    let message = json_message("classic", DEFAULT_GAME, &request);
    let conversation = gateway.client.converse(SERVICE, Queue::named(REQUESTS), message, request.deadline);
    // The answer is not streamed: states leave the queue only once all of them are here.
    let (media_type, answer) = conversation.collect(&gateway.host().memory).await?;
    Ok(([(header::CONTENT_TYPE, media_type)], answer).into_response())
}

/// Add a game state to the queue
#[utoipa::path(post, path = "/queue", tag = "classic", request_body = GameState, responses(
    (status = 200, description = "The state is in the queue", body = Queued),
))]
async fn enqueue(State(gateway): GatewayState, RawBody(state): RawBody) -> Result<Response, Failure> {
    let _slot = gateway.admission.classic.take().await?;
    let state = gateway.client.blobs().pack(state).await?;
    perform_without_slot(&gateway, Operation::Enqueue(state)).await
}

/// Take the oldest state
#[utoipa::path(get, path = "/dequeue", tag = "classic", responses(
    (status = 200, description = "The state, as it was given", body = GameState),
    (status = 404, description = "The queue is empty", body = Failure, content_type = "application/problem+json"),
))]
async fn dequeue(State(gateway): GatewayState, _: NotHead) -> Result<Response, Failure> {
    perform(&gateway, Operation::Dequeue).await
}

/// Take the oldest state
#[utoipa::path(post, path = "/send", tag = "classic", responses(
    (status = 200, description = "The state, as it was given", body = GameState),
    (status = 404, description = "The queue is empty", body = Failure, content_type = "application/problem+json"),
))]
async fn send(State(gateway): GatewayState) -> Result<Response, Failure> {
    perform(&gateway, Operation::Dequeue).await
}

/// Take every state
#[utoipa::path(get, path = "/queue/dequeue/all", tag = "classic", responses(
    (status = 200, description = "The states, oldest first", body = Vec<GameState>),
))]
async fn dequeue_all(State(gateway): GatewayState, _: NotHead) -> Result<Response, Failure> {
    perform(&gateway, Operation::DequeueAll).await
}

/// Drop every state
#[utoipa::path(delete, path = "/queue/clear", tag = "classic", responses(
    (status = 200, description = "The queue is empty", body = Cleared),
))]
async fn clear_queue(State(gateway): GatewayState) -> Result<Response, Failure> {
    perform(&gateway, Operation::Clear).await
}

/// Start the default game; 400 if it is running
#[utoipa::path(post, path = "/start", tag = "classic", responses(Changed<LifeApi>))]
async fn start_default_game(State(gateway): GatewayState) -> Result<Response, Failure> {
    perform(&gateway, Operation::Start).await
}

/// Stop the default game; 400 if it is not running
#[utoipa::path(post, path = "/stop", tag = "classic", responses(Changed<LifeApi>))]
async fn stop_default_game(State(gateway): GatewayState) -> Result<Response, Failure> {
    perform_without_slot(&gateway, Operation::Stop).await
}

/// Stop the default game, reseed it at generation 0, and clear the queue
#[utoipa::path(post, path = "/reset", tag = "classic", responses(Changed<LifeApi>))]
async fn reset_default_game(State(gateway): GatewayState) -> Result<Response, Failure> {
    perform(&gateway, Operation::Reset).await
}
