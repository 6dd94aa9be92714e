//! Health, readiness, metrics, and a look at the machinery.

use axum::Json;
use axum::extract::State;
use futures::future::join_all;
use serde::Serialize;
use utoipa::ToSchema;
use utoipa_axum::routes;
use warren_bus::Queue;
use warren_events::Problem;
use warren_events::ledger::Request;
use warren_service::{admin, topology};

use super::{GAMES, Routes, Shared};
use crate::failure::Failure;
use crate::gateway::Gateway;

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

/// Each service, with a queue that every replica of it consumes.
fn services() -> Vec<(&'static str, Queue)> {
    let workers = GAMES.iter().flat_map(|game| game.services).map(|&service| (service, topology::commands(service)));
    [("ledger", topology::ledger_append())].into_iter().chain(workers).collect()
}

pub(super) fn queues() -> Vec<Queue> {
    let mut queues = vec![topology::ledger_append(), topology::ledger_requests()];
    for game in &GAMES {
        for service in game.services {
            queues.push(topology::turns(service, false));
            queues.extend(game.has_long_turns.then(|| topology::turns(service, true)));
            queues.push(topology::commands(service));
        }
        queues.push(topology::queries(game.game));
    }
    queues.extend([topology::classic_states(), topology::dead_letters()]);
    queues
}

pub async fn readiness(gateway: &Gateway) -> Result<(), Problem> {
    let mut down = Vec::new();
    for (name, queue) in services() {
        if gateway.client.node.bus.declare(&queue).await.map_err(Problem::unavailable)?.consumers == 0 {
            down.push(name);
        }
    }
    if !down.is_empty() {
        return Err(Problem::unavailable(format!("not running: {}", down.join(", "))));
    }
    gateway.client.read(Request::Ping).await
}

/// Which services are up, and what is waiting in each queue
#[utoipa::path(get, path = "/api/v1/system", tag = "system", responses((status = 200, body = System)))]
async fn describe_system(State(gateway): Shared) -> Json<System> {
    let bus = &gateway.client.node.bus;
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
        trouble: readiness(&gateway).await.err().map(|problem| problem.detail),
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
async fn ready(State(gateway): Shared) -> Result<&'static str, Failure> {
    readiness(&gateway).await?;
    Ok("ready\n")
}

/// Prometheus metrics of this process
#[utoipa::path(get, path = "/metrics", tag = "system", responses((status = 200, body = String)))]
async fn metrics() -> String {
    admin::metrics()
}
