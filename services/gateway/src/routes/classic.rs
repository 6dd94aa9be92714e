//! The routes of the original Life service. Their bodies, where not described, are ignored, as they were there.

use axum::extract::State;
use axum::http::{Method, StatusCode};
use axum::response::Response;
use utoipa_axum::routes;
use warren_api::classic::{DEFAULT_GAME, Operation, REQUESTS, Request};
use warren_api::life::SERVICE;
use warren_bus::Queue;
use warren_events::Summary;

use super::{Routes, Shared, with_aliases};
use crate::failure::Failure;
use crate::gateway::Gateway;
use crate::input::Input;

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
    let request = Request { deadline: gateway.deadline(), operation };
    let (queue, label) = (Queue::named(REQUESTS), ("classic", DEFAULT_GAME));
    gateway.send_on(gateway.client.call(SERVICE, &queue, label, &request, request.deadline).await?).await
}

/// Add a game state to the queue
#[utoipa::path(post, path = "/queue", tag = "classic", responses((status = 200, body = Object)), request_body(
    content = Object, example = json!({"population": 1, "generation": 40, "grid": [[{"alive": true}, {"alive": false}]]}),
))]
async fn enqueue(State(gateway): Shared, input: Input) -> Result<Response, Failure> {
    perform(&gateway, Operation::Enqueue(gateway.client.pack(input.body.clone()).await?)).await
}

/// Take the oldest state; 404 when there is none
#[utoipa::path(method(get, post), path = "/dequeue", tag = "classic", responses((status = 200, body = Object)))]
async fn dequeue(State(gateway): Shared, method: Method) -> Result<Response, Failure> {
    refuse_head(&method)?;
    perform(&gateway, Operation::Dequeue).await
}

/// Take the oldest state; 404 when there is none
#[utoipa::path(post, path = "/send", tag = "classic", responses((status = 200, body = Object)))]
async fn send(State(gateway): Shared) -> Result<Response, Failure> {
    perform(&gateway, Operation::Dequeue).await
}

/// Take every state
#[utoipa::path(get, path = "/queue/dequeue/all", tag = "classic", responses((status = 200, body = Vec<Object>)))]
async fn dequeue_all(State(gateway): Shared, method: Method) -> Result<Response, Failure> {
    refuse_head(&method)?;
    perform(&gateway, Operation::DequeueAll).await
}

/// A GET route answers HEAD too, which here would take states and throw them away.
fn refuse_head(method: &Method) -> Result<(), Failure> {
    if method == Method::HEAD {
        return Err(Failure::new(StatusCode::METHOD_NOT_ALLOWED, "HEAD would lose what it takes"));
    }
    Ok(())
}

/// Drop every state
#[utoipa::path(delete, path = "/queue/clear", tag = "classic", responses((status = 200, body = Object)))]
async fn clear_queue(State(gateway): Shared) -> Result<Response, Failure> {
    perform(&gateway, Operation::Clear).await
}

/// Start the default game; 400 if it is running
#[utoipa::path(post, path = "/start", tag = "classic", responses((status = 200, body = Summary)))]
async fn start_default_game(State(gateway): Shared) -> Result<Response, Failure> {
    perform(&gateway, Operation::Start).await
}

/// Stop the default game; 400 if it is not running
#[utoipa::path(post, path = "/stop", tag = "classic", responses((status = 200, body = Summary)))]
async fn stop_default_game(State(gateway): Shared) -> Result<Response, Failure> {
    perform(&gateway, Operation::Stop).await
}

/// Stop the default game, reseed it at generation 0, and clear the queue
#[utoipa::path(post, path = "/reset", tag = "classic", responses((status = 200, body = Summary)))]
async fn reset_default_game(State(gateway): Shared) -> Result<Response, Failure> {
    perform(&gateway, Operation::Reset).await
}
