//! Warren's services and queues, as the gateway knows them.

mod catalog;
mod delivery_rates;
mod listing;
mod management;
mod monitor;

use warren_api::GAMES;
use warren_bus::Queue;
use warren_events::Problem;
use warren_messaging::{Client, topology};

pub use self::catalog::{OUTSIDE, QueueKind, QueueRole, catalog, role_of_unlisted};
pub use self::listing::{ListedQueue, Listing, Rates};
pub use self::monitor::Monitor;

/// Each service, with a queue that every replica of it consumes.
pub fn services() -> Vec<(&'static str, Queue)> {
    let workers = catalog::workers().map(|service| (service, topology::commands(service)));
    [(catalog::LEDGER, topology::ledger_append())].into_iter().chain(workers).collect()
}

/// A service takes its study's commands from a queue of their own, which it may begin to consume a moment later.
fn study_commands() -> impl Iterator<Item = (&'static str, Queue)> {
    GAMES.iter().filter(|game| game.is_study).map(|study| (study.services[0], topology::commands(study.name)))
}

/// The queues that are always there. Looking at a queue declares it, so the optional `recent.*` are left out.
pub fn queues() -> Vec<Queue> {
    catalog().into_iter().filter(|role| role.kind != QueueKind::Recent).map(|role| role.queue).collect()
}

/// Succeeds if every game can be played.
pub async fn check_readiness(client: &Client) -> Result<(), Problem> {
    // A message for a queue that does not exist is dropped, so the inboxes are there before anyone hears "ready".
    for game in GAMES {
        client.context().bus.declare(&topology::inbox(game.name)).await.map_err(Problem::unavailable)?;
    }
    let mut down = Vec::new();
    for (name, queue) in services().into_iter().chain(study_commands()) {
        let depth = client.context().bus.declare(&queue).await.map_err(Problem::unavailable)?;
        if depth.consumers == 0 && !down.contains(&name) {
            down.push(name);
        }
    }
    if !down.is_empty() {
        return Err(Problem::unavailable(format!("not running: {}", down.join(", "))));
    }
    client.ping().await
}
