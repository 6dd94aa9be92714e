//! Every queue and routing key, in one place. `docs/architecture.md` has them as a table.

use uuid::Uuid;
use warren_bus::{Bound, Queue, WhenFull};
use warren_events::Status;

/// The header that makes an event a turn. Holds a [`Turn`](warren_events::ledger::Turn) as JSON.
pub const TURN_HEADER: &str = "turn";
/// The last word of the routing key that tells viewers that a game is gone.
pub const DELETED: &str = "deleted";

const MIB: u32 = 1 << 20;

pub fn ledger_append() -> Queue {
    Queue::named("ledger.append")
}

pub fn ledger_requests() -> Queue {
    Queue::named("ledger.requests")
}

/// Long turns have a queue of their own, so that they never stand in the way of short ones.
pub fn turns(service: &str, long: bool) -> Queue {
    if long { turn_queue(&format!("{service}.long")) } else { turn_queue(service) }
}

pub fn turn_queue(name: &str) -> Queue {
    Queue { topic: Some(format!("*.*.{name}")), ..Queue::named(name) }
}

pub fn commands(service: &str) -> Queue {
    Queue::named(format!("{service}.commands"))
}

/// Named after the game, since any service that knows its rules can answer.
pub fn queries(game: &str) -> Queue {
    Queue::named(format!("{game}.queries"))
}

pub fn recent(game: &str) -> Queue {
    let bound = Bound { messages: 1_000, bytes: 64 * MIB, when_full: WhenFull::DropOldest };
    Queue { name: format!("recent.{game}"), topic: Some(format!("{game}.#")), bound: Some(bound) }
}

/// The queue of the classic Life routes, which never drops a state to make room.
pub fn classic_states() -> Queue {
    let bound = Bound { messages: 10_000, bytes: 256 * MIB, when_full: WhenFull::Refuse };
    Queue { bound: Some(bound), ..Queue::named("life.states") }
}

pub fn dead_letters() -> Queue {
    let bound = Bound { messages: 10_000, bytes: 256 * MIB, when_full: WhenFull::DropOldest };
    Queue { bound: Some(bound), ..Queue::named("dead-letters") }
}

/// `next` is the queue of whoever is next, or else the game's status.
pub fn event_key(game: &str, game_id: Uuid, next: &str) -> String {
    format!("{game}.{game_id}.{next}")
}

pub fn events_of(game_id: Uuid) -> String {
    format!("*.{game_id}.#")
}

/// The events after which a game, whichever it is, is no longer running.
pub fn comings_to_rest() -> impl Iterator<Item = String> {
    Status::AT_REST.map(Status::as_str).into_iter().chain([DELETED]).map(|word| format!("*.*.{word}"))
}

/// Whether a name can be one word of a routing key.
pub fn is_word(name: &str) -> bool {
    (1..=64).contains(&name.len())
        && name.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'-')
}
