//! Health, readiness, metrics, and the state of the services and queues.

use std::sync::Arc;

use axum::extract::State;
use axum::{Extension, Json};
use futures::future::join_all;
use serde::Serialize;
use utoipa::ToSchema;
use utoipa_axum::routes;
use warren_api::GAMES;
use warren_bus::{Bus, Depth, EXCHANGE, Queue};
use warren_messaging::topology;

use crate::failure::Failure;
use crate::gateway::{GatewayState, Routes};
use crate::system::{
    ListedQueue, Listing, Monitor, QueueKind, QueueRole, Rates, catalog, check_readiness, role_of_unlisted, services,
};

/// A feed has a binding for each game that is being watched.
const MAX_BINDINGS_SHOWN: usize = 20;

/// These tell nothing of any game, and probes do not carry tokens.
pub fn open_routes() -> Routes {
    Routes::new().routes(routes!(health)).routes(routes!(ready)).routes(routes!(metrics))
}

pub fn guarded_routes() -> Routes {
    Routes::new().routes(routes!(describe_system)).layer(Extension(Arc::new(Monitor::default())))
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct System {
    version: &'static str,
    /// `rabbitmq` or `embedded`.
    bus: &'static str,
    #[schema(required = true)]
    broker_ui: Option<String>,
    /// Why not every game can be played, or null.
    #[schema(required = true)]
    trouble: Option<String>,
    /// All but the gateway.
    services: Vec<Service>,
    /// How many gateways are connected to the bus.
    gateways: u32,
    games: Vec<GameServices>,
    /// The topic exchange to which the ledger publishes events.
    exchange: &'static str,
    /// RabbitMQ's virtual host. Null on the embedded bus.
    #[schema(required = true)]
    virtual_host: Option<String>,
    queues: Vec<QueueDepth>,
    /// How many of the broker's queues are past the first 500. Warren's working queues are listed in any case.
    queues_left_out: usize,
    /// Why there are no rates, and only the queues that are always there; or null.
    #[schema(required = true)]
    rates_missing: Option<String>,
}

#[derive(Serialize, ToSchema)]
struct Service {
    name: &'static str,
    /// How many are connected to the bus. 0: it is down.
    replicas: u32,
}

#[derive(Serialize, ToSchema)]
struct GameServices {
    name: &'static str,
    /// The services that play it.
    services: Vec<&'static str>,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct QueueDepth {
    name: String,
    /// Messages that no consumer holds.
    waiting: u32,
    /// Messages that a consumer has, and has not yet acknowledged. Null if it is not measured.
    #[schema(required = true)]
    held: Option<u32>,
    consumers: u32,
    kind: QueueKind,
    /// Null if it is not one game's own.
    #[schema(required = true)]
    game: Option<&'static str>,
    description: &'static str,
    /// Services, or `outside` for people and other programs.
    sent_by: Vec<&'static str>,
    /// Services, or `outside` for people and other programs.
    taken_by: Vec<&'static str>,
    /// The first 20 patterns that bind it to the exchange.
    bindings: Vec<String>,
    /// Messages that arrive each second, over the last few seconds. Null if it is not measured.
    #[schema(required = true)]
    publish_rate: Option<f64>,
    /// Messages that are taken each second, over the last few seconds. Null if it is not measured.
    #[schema(required = true)]
    delivery_rate: Option<f64>,
}

impl QueueDepth {
    fn new(role: QueueRole, ListedQueue { depth, held, mut bindings, rates }: ListedQueue) -> Self {
        bindings.truncate(MAX_BINDINGS_SHOWN);
        Self {
            name: role.queue.name,
            waiting: depth.waiting,
            held,
            consumers: depth.consumers,
            kind: role.kind,
            game: role.game,
            description: role.description,
            sent_by: role.sent_by,
            taken_by: role.taken_by,
            bindings,
            publish_rate: rates.publish,
            delivery_rate: rates.delivery,
        }
    }
}

/// Which services are up, and what is waiting in each queue
#[utoipa::path(get, path = "/api/v1/system", tag = "system", responses(
    (status = 200, description = "The services and the queues, also during an outage", body = System),
))]
async fn describe_system(State(gateway): GatewayState, Extension(monitor): Extension<Arc<Monitor>>) -> Json<System> {
    let bus = &*gateway.context().bus;
    let (listing, depths, readiness) =
        tokio::join!(monitor.list(bus, &gateway.args.access), present_depths(bus), check_readiness(&gateway.client));
    let rates_missing = listing.as_ref().err().cloned();
    let listing = listing.unwrap_or_default();
    let queues_left_out = listing.left_out;
    let queues = merge(depths, listing);
    let consumers =
        |queue: Queue| queues.iter().find(|depth| depth.name == queue.name).map_or(0, |depth| depth.consumers);
    Json(System {
        version: env!("CARGO_PKG_VERSION"),
        bus: bus.name(),
        broker_ui: gateway.args.broker_ui.as_ref().map(ToString::to_string),
        trouble: readiness.err().map(|problem| problem.detail),
        services: services().into_iter().map(|(name, queue)| Service { name, replicas: consumers(queue) }).collect(),
        // Every gateway consumes every inbox, so any one of them will do.
        gateways: consumers(topology::inbox(GAMES[0].name)),
        games: GAMES.iter().map(|game| GameServices { name: game.name, services: game.services.into() }).collect(),
        exchange: EXCHANGE,
        virtual_host: bus.virtual_host(),
        queues,
        queues_left_out,
        rates_missing,
    })
}

/// Each of Warren's queues, with its depth if the bus gives it. A listing's depths can be five seconds old.
async fn present_depths(bus: &dyn Bus) -> Vec<(QueueRole, Option<Depth>)> {
    join_all(catalog().into_iter().map(async |role| {
        // Looking at a queue declares it, and these should exist only if they were asked for.
        let depth = if role.kind == QueueKind::Recent { None } else { bus.declare(&role.queue).await.ok() };
        (role, depth)
    }))
    .await
}

/// Warren's own queues, and then the others that the listing has.
fn merge(own: Vec<(QueueRole, Option<Depth>)>, mut listing: Listing) -> Vec<QueueDepth> {
    let mut queues = Vec::new();
    for (role, present_depth) in own {
        let listed = listing.queues.remove(&role.queue.name);
        let Some(depth) = present_depth.or(listed.as_ref().map(|listed| listed.depth)) else {
            continue;
        };
        let held = listed.as_ref().and_then(|listed| listed.held);
        let rates = listed.map_or(Rates::default(), |listed| listed.rates);
        let bindings = Vec::from_iter(role.queue.topic.clone());
        queues.push(QueueDepth::new(role, ListedQueue { depth, held, bindings, rates }));
    }
    for (name, listed) in listing.queues {
        queues.push(QueueDepth::new(role_of_unlisted(&name, !listed.bindings.is_empty()), listed));
    }
    queues
}

/// 200 while the gateway is alive
#[utoipa::path(get, path = "/healthz", tag = "system", responses(
    (status = 200, description = "The gateway is alive", body = String),
))]
async fn health() -> &'static str {
    "ok\n"
}

/// 200 once every game can be played; otherwise 503, naming what is down
#[utoipa::path(get, path = "/readyz", tag = "system", responses(
    (status = 200, description = "Every game can be played", body = String),
))]
async fn ready(State(gateway): GatewayState) -> Result<&'static str, Failure> {
    check_readiness(&gateway.client).await?;
    Ok("ready\n")
}

/// Prometheus metrics of this process
#[utoipa::path(get, path = "/metrics", tag = "system", responses(
    (status = 200, description = "The metrics, in Prometheus's text format", body = String),
))]
async fn metrics() -> String {
    warren_messaging::metrics::as_text()
}
