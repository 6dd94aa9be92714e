//! Warren's services and queues, as the gateway knows them.

use warren_api::{GAMES, classic};
use warren_bus::Queue;
use warren_events::Problem;
use warren_messaging::{Client, topology};
use warren_protocol::GameId;

/// Each service, with a queue that every replica of it consumes.
pub fn services() -> Vec<(&'static str, Queue)> {
    let workers = GAMES.iter().flat_map(|game| game.services).map(|&service| (service, topology::commands(service)));
    [("ledger", topology::ledger_append())].into_iter().chain(workers).collect()
}

/// The queues that are always there. Looking at a queue declares it, so the optional `recent.*` are left out.
pub fn queues() -> Vec<Queue> {
    let mut queues = vec![topology::ledger_append(), topology::ledger_requests(), topology::ledger_transfers()];
    for game in &GAMES {
        for service in game.services {
            queues.push(topology::turns(service, false));
            queues.push(topology::commands(service));
            if game.has_long_turns {
                queues.push(topology::turns(service, true));
                queues.push(topology::stops(service));
            }
        }
        queues.push(topology::queries(game.name));
    }
    queues.extend([
        Queue::named(classic::REQUESTS),
        topology::default_game_events(GameId(classic::DEFAULT_GAME)),
        topology::classic_states(),
        topology::dead_letters(),
    ]);
    queues
}

/// Succeeds if every game can be played.
pub async fn check_readiness(client: &Client) -> Result<(), Problem> {
    let mut down = Vec::new();
    for (name, queue) in services() {
        let depth = client.context().bus.declare(&queue).await.map_err(Problem::unavailable)?;
        if depth.consumers == 0 {
            down.push(name);
        }
    }
    if !down.is_empty() {
        return Err(Problem::unavailable(format!("not running: {}", down.join(", "))));
    }
    client.ping().await
}
