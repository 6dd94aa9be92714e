//! The routes of the original Life service. Their bodies, where not described, are ignored, as they were there.

use axum::extract::State;
use axum::http::header;
use axum::response::{IntoResponse, Response};
use utoipa_axum::routes;
use warren_api::classic::{DEFAULT_GAME, Operation, REQUESTS, Request};
use warren_api::life::SERVICE;
use warren_bus::Queue;
use warren_messaging::json_message;
use warren_protocol::GameSummary;

use super::openapi::with_aliases;
use super::responses::NotHead;
use crate::extract::RawBody;
use crate::failure::Failure;
use crate::gateway::{Gateway, GatewayState, Routes};

pub fn routes() -> Routes {
    [
        (routes!(enqueue), &["/enqueue", "/queue/enqueue"][..]),
        (routes!(dequeue), &["/queue/dequeue"]),
        (routes!(send), &[]),
        (routes!(dequeue_all), &[]),
        (routes!(clear_queue), &[]),
        (routes!(start_default_game), &["/game/start"]),
        (routes!(stop_default_game), &["/game/stop"]),
        (routes!(reset_default_game), &["/game/reset"]),
    ]
    .into_iter()
    .fold(Routes::new(), |routes, (handler, aliases)| with_aliases(routes, handler, aliases))
}

async fn perform(gateway: &Gateway, operation: Operation) -> Result<Response, Failure> {
    let _slot = gateway.admission.classic.take().await?;
    perform_without_slot(gateway, operation).await
}

async fn perform_without_slot(gateway: &Gateway, operation: Operation) -> Result<Response, Failure> {
    let request = Request { deadline: gateway.deadline(), operation };
    let message = json_message("classic", DEFAULT_GAME, &request);
    let conversation = gateway.client.converse(SERVICE, Queue::named(REQUESTS), message, request.deadline);
    // The answer is not streamed: states leave the queue only once all of them are here.
    let (media_type, answer) = conversation.collect(&gateway.host().memory).await?;
    Ok(([(header::CONTENT_TYPE, media_type)], answer).into_response())
}

/// Add a game state to the queue
#[utoipa::path(post, path = "/queue", tag = "classic", responses((status = 200, body = Object)), request_body(
    content = Object, example = json!({"population": 1, "generation": 40, "grid": [[{"alive": true}, {"alive": false}]]}),
))]
async fn enqueue(State(gateway): GatewayState, RawBody(state): RawBody) -> Result<Response, Failure> {
    let _slot = gateway.admission.classic.take().await?;
    let state = gateway.client.blobs().pack(state).await?;
    perform_without_slot(&gateway, Operation::Enqueue(state)).await
}

/// Take the oldest state; 404 when there is none
#[utoipa::path(method(get, post), path = "/dequeue", tag = "classic", responses((status = 200, body = Object)))]
async fn dequeue(State(gateway): GatewayState, _: NotHead) -> Result<Response, Failure> {
    perform(&gateway, Operation::Dequeue).await
}

/// Take the oldest state; 404 when there is none
#[utoipa::path(post, path = "/send", tag = "classic", responses((status = 200, body = Object)))]
async fn send(State(gateway): GatewayState) -> Result<Response, Failure> {
    perform(&gateway, Operation::Dequeue).await
}

/// Take every state
#[utoipa::path(get, path = "/queue/dequeue/all", tag = "classic", responses((status = 200, body = Vec<Object>)))]
async fn dequeue_all(State(gateway): GatewayState, _: NotHead) -> Result<Response, Failure> {
    perform(&gateway, Operation::DequeueAll).await
}

/// Drop every state
#[utoipa::path(delete, path = "/queue/clear", tag = "classic", responses((status = 200, body = Object)))]
async fn clear_queue(State(gateway): GatewayState) -> Result<Response, Failure> {
    perform(&gateway, Operation::Clear).await
}

/// Start the default game; 400 if it is running
#[utoipa::path(post, path = "/start", tag = "classic", responses((status = 200, body = GameSummary)))]
async fn start_default_game(State(gateway): GatewayState) -> Result<Response, Failure> {
    perform(&gateway, Operation::Start).await
}

/// Stop the default game; 400 if it is not running
#[utoipa::path(post, path = "/stop", tag = "classic", responses((status = 200, body = GameSummary)))]
async fn stop_default_game(State(gateway): GatewayState) -> Result<Response, Failure> {
    perform_without_slot(&gateway, Operation::Stop).await
}

/// Stop the default game, reseed it at generation 0, and clear the queue
#[utoipa::path(post, path = "/reset", tag = "classic", responses((status = 200, body = GameSummary)))]
async fn reset_default_game(State(gateway): GatewayState) -> Result<Response, Failure> {
    perform(&gateway, Operation::Reset).await
}
