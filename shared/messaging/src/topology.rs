//! Every queue and routing key, in one place. The gateway's `/asyncapi.json` describes the messages in each.
//!
//! There is one exchange, whose keys are made by [`event_key`]. All else goes straight to a queue by its name. So does
//! a turn that does not travel with a new event: one that is due later, was given back, or is sent again.
//!
//! Named queues are durable. Turns and proposals are persistent, confirmed, and acknowledged only after their effect is
//! safe. Requests expire at their deadline, and are answered through direct reply-to.

use warren_bus::{Bound, Queue, WhenFull};
use warren_events::Status;
use warren_protocol::GameId;
use warren_protocol::limits::DELETED;

/// The header that makes an event a turn. Holds a [`TurnHeader`](warren_protocol::TurnHeader) as JSON.
pub const TURN_HEADER: &str = "turn";

/// A dead letter's `reason` header is cut at this length.
pub const DEAD_LETTER_REASON_CHARS: usize = 400;

const MIB: u32 = 1 << 20;

pub fn ledger_append() -> Queue {
    Queue::named("ledger.append")
}

pub fn ledger_requests() -> Queue {
    Queue::named("ledger.requests")
}

/// Chunks of blobs and of imports have a queue of their own, so that small requests never wait behind them.
pub fn ledger_transfers() -> Queue {
    Queue::named("ledger.transfers")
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

/// Commands that stop a game have a queue of their own, so that they never wait behind other commands.
pub fn stops(service: &str) -> Queue {
    Queue::named(format!("{service}.stops"))
}

/// Named after the game, since any service that knows its rules can answer.
pub fn queries(game: &str) -> Queue {
    Queue::named(format!("{game}.queries"))
}

/// The pieces of a study, for which all the workers of its service compete.
pub fn shards(game: &str) -> Queue {
    Queue::named(format!("{game}.shards"))
}

/// Where other programs ask for a new game, with the JSON that its creation route takes.
pub fn inbox(game: &str) -> Queue {
    Queue::named(format!("{game}.inbox"))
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

/// The events of the classic default game. They only wake its reader, so the latest is enough.
pub fn default_game_events(game_id: GameId) -> Queue {
    let bound = Bound { messages: 1, bytes: MIB, when_full: WhenFull::DropOldest };
    Queue { name: "life.default-game.events".into(), topic: Some(game_event_keys(game_id)), bound: Some(bound) }
}

pub fn dead_letters() -> Queue {
    let bound = Bound { messages: 10_000, bytes: 256 * MIB, when_full: WhenFull::DropOldest };
    Queue { bound: Some(bound), ..Queue::named("dead-letters") }
}

/// `next` is the queue of whoever is next, or else the game's status.
pub fn event_key(game: &str, game_id: GameId, next: &str) -> String {
    format!("{game}.{game_id}.{next}")
}

/// Matches the routing key of every event of one game.
pub fn game_event_keys(game_id: GameId) -> String {
    format!("*.{game_id}.#")
}

/// Match the routing keys of the events after which a game, whichever it is, is no longer running.
pub fn stopped_event_keys() -> impl Iterator<Item = String> {
    Status::AT_REST.map(Status::as_str).into_iter().chain([DELETED]).map(|word| format!("*.*.{word}"))
}
