//! The messages that the ledger publishes, and their routing keys.

use warren_bus::Message;
use warren_events::{GameEvent, Status};
use warren_messaging::{json_message, topology};
use warren_protocol::limits::{self, DELETED};
use warren_protocol::{DeletionNotice, GameId, TurnHeader};

/// A message for `warren.events`.
pub struct Outgoing {
    pub key: String,
    pub message: Message,
    /// If a turn travels with it, the queue that the key takes it to.
    pub turn_queue: Option<String>,
}

/// A message that goes straight to a worker's queue.
pub struct LoneTurn {
    pub queue: String,
    pub message: Message,
}

impl Outgoing {
    /// `next` ends the routing key. With a turn, it names the turn's queue.
    pub fn event(event: &GameEvent, next: String, turn: Option<TurnHeader>) -> Self {
        let key = topology::event_key(&event.game, GameId(event.game_id), &next);
        let turn_queue = turn.is_some().then_some(next);
        Self { key, message: event_message(event, turn), turn_queue }
    }

    /// An event that has been read back from the database. It has no turn, so its key ends in a status and never in a
    /// worker's queue. `None` if it is damaged.
    pub fn stored_event(json: &[u8], status: Status) -> Option<Self> {
        let event: GameEvent = serde_json::from_slice(json).ok()?;
        limits::check_name(&event.game).ok()?;
        Some(Self::event(&event, status.as_str().into(), None))
    }

    pub fn deletion_notice(game: &str, game_id: GameId) -> Self {
        let message = json_message(DELETED, game_id, &DeletionNotice { deleted: game_id });
        Self { key: topology::event_key(game, game_id, DELETED), message, turn_queue: None }
    }

    /// For when the event has to wait, and its turn should not.
    pub fn into_turn(self) -> Option<LoneTurn> {
        Some(LoneTurn { queue: self.turn_queue?, message: self.message })
    }
}

pub fn event_message(event: &GameEvent, turn: Option<TurnHeader>) -> Message {
    let message = Message { id: event.event_id.to_string(), ..json_message(&event.kind, event.game_id, event) };
    match turn {
        Some(turn) => message.with_header(topology::TURN_HEADER, serde_json::to_string(&turn).expect("a turn is JSON")),
        None => message,
    }
}
