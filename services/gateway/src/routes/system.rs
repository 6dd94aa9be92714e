//! Health, readiness, metrics, and the state of the services and queues.

use axum::Json;
use axum::extract::State;
use futures::future::join_all;
use serde::Serialize;
use utoipa::ToSchema;
use utoipa_axum::routes;
use warren_bus::Queue;

use crate::failure::Failure;
use crate::gateway::{GatewayState, Routes};
use crate::system::{check_readiness, queues, services};

/// These tell nothing of any game, and probes do not carry tokens.
pub fn open_routes() -> Routes {
    Routes::new().routes(routes!(health)).routes(routes!(ready)).routes(routes!(metrics))
}

pub fn guarded_routes() -> Routes {
    Routes::new().routes(routes!(describe_system))
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct System {
    version: &'static str,
    /// `rabbitmq` or `embedded`.
    bus: &'static str,
    broker_ui: Option<String>,
    /// Why not every game can be played, or null.
    trouble: Option<String>,
    services: Vec<Service>,
    queues: Vec<QueueDepth>,
}

#[derive(Serialize, ToSchema)]
struct Service {
    name: &'static str,
    /// How many are connected to the bus. 0: it is down.
    replicas: u32,
}

#[derive(Serialize, ToSchema)]
struct QueueDepth {
    name: String,
    /// Messages that no consumer holds.
    waiting: u32,
    consumers: u32,
}

/// Which services are up, and what is waiting in each queue
#[utoipa::path(get, path = "/api/v1/system", tag = "system", responses((status = 200, body = System)))]
async fn describe_system(State(gateway): GatewayState) -> Json<System> {
    let bus = &gateway.context().bus;
    let depths = join_all(queues().into_iter().map(async |queue| {
        let depth = bus.declare(&queue).await.ok()?;
        Some(QueueDepth { name: queue.name, waiting: depth.waiting, consumers: depth.consumers })
    }));
    let queues: Vec<QueueDepth> = depths.await.into_iter().flatten().collect();
    let consumers =
        |queue: Queue| queues.iter().find(|depth| depth.name == queue.name).map_or(0, |depth| depth.consumers);
    Json(System {
        version: env!("CARGO_PKG_VERSION"),
        bus: bus.name(),
        broker_ui: gateway.args.broker_ui.as_ref().map(ToString::to_string),
        trouble: check_readiness(&gateway.client).await.err().map(|problem| problem.detail),
        services: services().into_iter().map(|(name, queue)| Service { name, replicas: consumers(queue) }).collect(),
        queues,
    })
}

/// 200 while the gateway is alive
#[utoipa::path(get, path = "/healthz", tag = "system", responses((status = 200, body = String)))]
async fn health() -> &'static str {
    "ok\n"
}

/// 200 once every game can be played; otherwise 503, naming what is down
#[utoipa::path(get, path = "/readyz", tag = "system", responses((status = 200, body = String)))]
async fn ready(State(gateway): GatewayState) -> Result<&'static str, Failure> {
    check_readiness(&gateway.client).await?;
    Ok("ready\n")
}

/// Prometheus metrics of this process
#[utoipa::path(get, path = "/metrics", tag = "system", responses((status = 200, body = String)))]
async fn metrics() -> String {
    warren_messaging::metrics::as_text()
}
