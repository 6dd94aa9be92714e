//! A turn: one piece of work that a running game needs from a service.

use std::ops::Not;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::ToSchema;
use warren_events::time::Millis;

use crate::{GameSummary, Ticket};

/// Whose turn is next, and when.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct NextTurn {
    pub service: String,
    /// Whether it goes to the service's `.long` queue.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub long: bool,
    /// Absent for "at once".
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub due: Option<Due>,
    /// How long earlier turns have worked on the same jump or invasion.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub job_ms: u64,
}

impl NextTurn {
    /// A short turn that is due at once.
    pub fn of(service: &str) -> Self {
        Self { service: service.into(), long: false, due: None, job_ms: 0 }
    }
}

/// When a turn is due, in milliseconds. These are never times of day, so a worker's clock has no say in them.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub enum Due {
    /// This long from now.
    In(u32),
    /// This long after the previous turn was due, which keeps a steady pace.
    AfterPrevious(u32),
    /// When the interrupted turn was due, but no more than this long from now. At once if there was no such turn.
    AsBeforeWithin(u32),
}

/// Travels in the `turn` header of a game's last event, and gives a worker all that it needs to play.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct TurnHeader {
    pub ticket: Ticket,
    /// How many workers have taken the turn and not been heard from again, since the game last made progress.
    pub attempts: u32,
    /// When someone last gave a command or was watching.
    #[serde(rename = "attendedAt")]
    #[schema(value_type = i64)]
    pub watched_at: Millis,
    /// Only the game's own service reads it.
    pub state: Value,
    /// See [`Head::reports`].
    #[serde(default, skip_serializing_if = "is_zero")]
    pub reports: u64,
    /// See [`NextTurn::job_ms`].
    #[serde(default, skip_serializing_if = "is_zero")]
    pub job_ms: u64,
    /// See [`Proposal::pin`](crate::Proposal::pin).
    #[serde(default, skip_serializing_if = "Not::not")]
    pub pinned: bool,
}

/// The version of a game that a proposal was decided on. The ledger accepts the proposal only if it is still current.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Head {
    /// Of the last event.
    pub sequence: u64,
    pub ticket: Ticket,
    /// How often the holder of the ticket has recorded progress, which need not add an event. Release 0.1.0 did not
    /// send it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reports: Option<u64>,
}

/// A game as the ledger gives it to the game's service.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct GameRecord {
    pub summary: GameSummary,
    pub turn: TurnHeader,
}

impl GameRecord {
    pub fn head(&self) -> Head {
        self.turn.head(self.summary.sequence)
    }
}

impl TurnHeader {
    pub fn head(&self, sequence: u64) -> Head {
        Head { sequence, ticket: self.ticket, reports: Some(self.reports) }
    }
}

fn is_zero(number: &u64) -> bool {
    *number == 0
}
