//! What the pure part of the ledger gets from outside, and what it asks to have done once a change is committed.

use warren_events::GameEvent;
use warren_events::time::Millis;
use warren_host::Random;
use warren_messaging::Timing;
use warren_protocol::{ChainId, GameId, Ticket, TurnHeader};

/// The same for every change in one transaction.
pub struct Inputs {
    /// By the database's clock.
    pub now: Millis,
    pub timing: Timing,
    pub random: Random,
}

impl Inputs {
    pub fn new_ticket(&self) -> Ticket {
        Ticket(self.random.uuid())
    }
}

#[derive(Default)]
pub struct Effects {
    pub new_events: Vec<(ChainId, GameEvent)>,
    pub announcements: Vec<Announcement>,
}

/// A message to publish once the change is committed.
pub enum Announcement {
    /// `next` ends the routing key. With a turn, it names the queue that the event lands in.
    Event {
        event: GameEvent,
        next: String,
        turn: Option<TurnHeader>,
    },
    /// A turn without a new event: it is due later, or is being sent again.
    Turn {
        last_event: GameEvent,
        queue: String,
        turn: TurnHeader,
        send_at: Millis,
    },
    Deleted {
        game: String,
        game_id: GameId,
    },
}
