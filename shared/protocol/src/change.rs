//! Changes to a game. They go to the queue `ledger.append`, and the ledger applies them in order.

use std::ops::Not;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::ToSchema;
use warren_events::time::Millis;
use warren_events::{BlobId, Draft, Status};

use crate::{CommandId, GameId, GameRecord, Head, NextTurn, Progress, Ticket, TraceParent};

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Change {
    pub game_id: GameId,
    pub action: Action,
    /// The trace of whoever made the change. It is here and not in a header, since many changes may share a message.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub traceparent: Option<TraceParent>,
}

impl Change {
    /// A change that belongs to no trace.
    pub fn new(game_id: GameId, action: Action) -> Self {
        Self { game_id, action, traceparent: None }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub enum Action {
    /// Adds events to the chain, and says what happens next.
    Append(Box<Proposal>),
    /// Takes a queued turn for a limited time, under the new ticket `lease`.
    Claim {
        ticket: Ticket,
        lease: Ticket,
    },
    /// Takes the game from whoever has it. A command does this when the game moves faster than it can decide.
    Hold {
        lease: Ticket,
    },
    /// Extends the time for which the holder of this ticket has the game.
    Renew {
        lease: Ticket,
    },
    /// Returns a turn without having played it.
    GiveBack {
        ticket: Ticket,
        reason: GiveBackReason,
    },
    /// Queues a failed game's turn again.
    Retry,
    /// Notes that someone is watching.
    Watch,
    /// Gives the game a name, or takes it away. No event records it.
    Rename {
        name: Option<String>,
    },
    Delete,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum GiveBackReason {
    /// Nothing is wrong with the turn. For example, the worker is shutting down.
    NotPlayed,
    /// It takes too long for the short queue, and moves to the long one.
    TooSlow,
    /// The worker lacks something for now, so the turn is queued again after a delay.
    #[schema(rename_all = "camelCase")]
    Busy { waiting_for: String },
    /// The game's code has a bug. The turn is tried a few more times.
    Crashed { message: String },
    /// Another try would end the same way, so the game fails.
    Impossible { message: String },
}

/// "Apply this update, if the game is still as I saw it."
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Proposal {
    pub game: String,
    /// Absent for a new game.
    pub after: Option<Head>,
    /// Absent if a turn, and not a command, made the proposal.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub command: Option<Receipt>,
    #[serde(rename = "decision")]
    pub update: Update,
    /// A pinned game is never removed by retention, and can be created again after it has been deleted.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub pin: bool,
}

/// What the ledger remembers of a command, so that a repeat of it changes nothing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Receipt {
    pub id: CommandId,
    /// The command may not take effect later than this.
    #[schema(value_type = i64)]
    pub deadline: Millis,
    /// For an `Idempotency-Key`: a hash of the request. Such a receipt lasts as long as its game.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fingerprint: Option<String>,
}

/// New events, and the game as it stands after them.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Update {
    pub events: Vec<Draft>,
    /// Absent if unchanged.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// All that the next turn needs. Only the game's own service reads it.
    pub state: Value,
    /// Absent if unchanged.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub settings: Option<Value>,
    /// Absent if unchanged.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub result: Option<Value>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub progress: Option<Progress>,
    pub next: Next,
    /// Blobs that the game uses from now on.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub keep: Vec<BlobId>,
    /// Blobs that it no longer uses.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub release: Vec<BlobId>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub enum Next {
    Turn(NextTurn),
    /// The proposer keeps its lease and goes on with the same turn.
    Continue,
    Pause {
        reason: Option<String>,
    },
    /// For a person or a client to move.
    Wait,
    Finish,
}

impl Next {
    pub fn status(&self) -> Status {
        match self {
            Self::Turn(_) | Self::Continue => Status::Running,
            Self::Pause { .. } => Status::Paused,
            Self::Wait => Status::Waiting,
            Self::Finish => Status::Finished,
        }
    }
}

/// The ledger's answer to a change.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub enum Verdict {
    /// Applied, now or by an earlier copy of the same command. Holds the game as it stands.
    Accepted(Box<GameRecord>),
    /// The game has changed since the sender saw it.
    Stale,
    Deleted,
}

/// Published in place of an event when a game has been deleted.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct DeletionNotice {
    pub deleted: GameId,
}
