//! What the pure part of the ledger gets from outside, and what it asks to have done once a change is committed.

use warren_events::time::Millis;
use warren_events::{GameEvent, Status};
use warren_host::Random;
use warren_messaging::Timing;
use warren_protocol::{ChainId, GameId, Ticket, TraceParent, TurnHeader};

use crate::backlog::Backlog;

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
    pub new_events: Vec<RecordedEvent>,
    pub announcements: Vec<Announcement>,
    pub log_lines: Vec<LogLine>,
}

pub struct RecordedEvent {
    pub chain_id: ChainId,
    pub event: GameEvent,
    /// The game's, after this event.
    pub status: Status,
}

/// Something that has happened to a game, and that no other service sees.
pub struct LogLine {
    pub game_id: GameId,
    pub text: String,
}

/// What to publish once the change is committed.
pub struct Announcement {
    pub content: Content,
    pub traceparent: Option<TraceParent>,
}

pub enum Content {
    /// The last event of `backlog`. `next` ends the routing key. With a turn, it names the turn's queue.
    Event { backlog: Backlog, event: GameEvent, next: String, turn: Option<TurnHeader> },
    /// A turn without a new event: it is due later, or is being sent again.
    Turn { last_event: GameEvent, queue: String, turn: TurnHeader, send_at: Millis },
    /// The notice that ends `backlog`.
    Deleted { backlog: Backlog, game: String },
    /// Earlier events, to be read from the database.
    Backlog(Backlog),
}

impl Effects {
    pub fn announce(&mut self, content: Content) {
        self.announcements.push(content.into());
    }

    pub fn log(&mut self, game_id: GameId, text: String) {
        self.log_lines.push(LogLine { game_id, text });
    }
}

impl Announcement {
    /// The queue of the turn in it, if there is one.
    pub fn turn_queue(&self) -> Option<&str> {
        match &self.content {
            Content::Event { next: queue, turn: Some(_), .. } | Content::Turn { queue, .. } => Some(queue),
            Content::Event { turn: None, .. } | Content::Deleted { .. } | Content::Backlog(_) => None,
        }
    }
}

impl From<Content> for Announcement {
    fn from(content: Content) -> Self {
        Self { content, traceparent: None }
    }
}
