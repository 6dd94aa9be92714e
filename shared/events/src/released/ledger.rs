//! Messages to the ledger: changes, which it takes in order and commits in groups, and reads.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use uuid::Uuid;

use super::summary::Summary;
use crate::time::Millis;
use crate::{Binary, BlobId, Draft, Flaw, IdempotencyKey, Payload, Status};

/// State travels in a message header, which must fit in one AMQP frame of 128 KiB.
pub const MAX_STATE_BYTES: usize = 64 * 1024;

/// Names one outstanding turn, or the lease on it. Every change of hands replaces it, which voids older copies.
pub type Ticket = Uuid;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Change {
    pub game_id: Uuid,
    pub action: Action,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Action {
    Append(Box<Proposal>),
    /// Takes a turn under a lease, and counts an attempt.
    Claim {
        ticket: Ticket,
        lease: Ticket,
    },
    /// Takes the game from whoever has it, so that a command can win against a fast game.
    Hold {
        lease: Ticket,
    },
    Renew {
        lease: Ticket,
    },
    /// Returns a lease. The worker survived, so this attempt does not count towards the retry limit.
    Release {
        lease: Ticket,
    },
    /// Moves a turn that proved too slow for the short queue to the long one.
    Promote {
        ticket: Ticket,
    },
    /// Reports that a turn went wrong. If not `fatal`, it is tried a bounded number of times.
    Fault {
        ticket: Ticket,
        reason: String,
        fatal: bool,
    },
    /// Sends an overdue turn again.
    Resend {
        ticket: Ticket,
    },
    Retry,
    /// Notes that someone is watching.
    Watch,
    Delete,
}

/// "These events come after that one."
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Proposal {
    pub game: String,
    /// Absent for a new game.
    pub after: Option<Head>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub command: Option<Receipt>,
    pub decision: Decision,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Head {
    pub sequence: u64,
    pub ticket: Ticket,
}

/// What the ledger remembers of a command, so that it applies once.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Receipt {
    pub id: Uuid,
    /// The command may not take effect later than this.
    pub deadline: Millis,
    /// For an `Idempotency-Key`: a hash of the request. Such a receipt lasts as long as its game.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fingerprint: Option<String>,
}

/// What a game's rules decided.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Decision {
    pub events: Vec<Draft>,
    /// All that the next turn needs. Only the game reads it.
    pub state: Value,
    /// Absent if unchanged.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub settings: Option<Value>,
    /// Absent if unchanged.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub result: Option<Value>,
    pub next: Next,
    /// Blobs that the game uses from now on.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub keep: Vec<BlobId>,
    /// Blobs that it no longer uses.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub release: Vec<BlobId>,
}

impl Decision {
    pub fn new(events: Vec<Draft>, state: &impl Serialize, next: Next) -> Self {
        Self { events, state: json(state), settings: None, result: None, next, keep: vec![], release: vec![] }
    }

    pub fn with_settings(self, settings: &impl Serialize) -> Self {
        Self { settings: Some(json(settings)), ..self }
    }

    pub fn with_result(self, result: &impl Serialize) -> Self {
        Self { result: Some(json(result)), ..self }
    }
}

fn json(value: &impl Serialize) -> Value {
    serde_json::to_value(value).expect("a game's state, settings and result are JSON")
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Next {
    Turn(NextTurn),
    /// The proposer keeps its lease and goes on.
    Continue,
    Pause {
        reason: Option<String>,
    },
    Wait,
    Finish,
}

impl Next {
    pub fn turn_of(service: &str) -> Self {
        Self::Turn(NextTurn { service: service.into(), long: false, due_at: None })
    }

    pub fn status(&self) -> Status {
        match self {
            Self::Turn(_) | Self::Continue => Status::Running,
            Self::Pause { .. } => Status::Paused,
            Self::Wait => Status::Waiting,
            Self::Finish => Status::Finished,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct NextTurn {
    pub service: String,
    /// Known to be slow, so not worth trying as a short turn.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub long: bool,
    /// Absent for "at once".
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub due_at: Option<Millis>,
}

/// The answer to a [`Change`].
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Verdict {
    /// Done now, or by an earlier copy of the same command. Holds the game as it stands.
    Accepted(Box<Record>),
    /// The game has moved on.
    Stale,
    Deleted,
}

/// A game as its service sees it.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Record {
    pub summary: Summary,
    pub turn: Turn,
}

impl Record {
    pub fn head(&self) -> Head {
        Head { sequence: self.summary.sequence, ticket: self.turn.ticket }
    }
}

/// Travels in the `turn` header, beside the head of the chain.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Turn {
    pub ticket: Ticket,
    /// Tries that have not come back since the game last moved.
    pub attempts: u32,
    /// When someone last gave a command or was watching.
    pub attended_at: Millis,
    pub state: Value,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Request {
    /// Answers `()` if the database does.
    Ping,
    /// Answers a [`Record`].
    Game { game_id: Uuid },
    /// Answers whether a command has been applied.
    Applied { command: Uuid },
    /// Answers an [`EventPage`].
    Events(EventQuery),
    /// Answers a [`GamePage`].
    Games(GameQuery),
    /// Answers a [`Manifest`].
    Export { game_id: Uuid },
    /// Takes in a game whose blobs have been uploaded. `chain` is a JSON array. Answers an [`Arrival`](crate::Arrival).
    Import { manifest: Box<Manifest>, chain: Payload },
    /// Announces an upload. Answers whether its chunks are needed.
    OfferBlob { id: BlobId, chunks: u32 },
    /// Answers `()`.
    PutChunk { id: BlobId, index: u32, data: Binary },
    /// Answers a [`Chunk`].
    GetChunk { id: BlobId, index: u32 },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct EventQuery {
    pub game_id: Uuid,
    /// The first sequence wanted.
    pub from: u64,
    pub limit: u32,
    /// A type of event to leave out.
    pub except: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct EventPage {
    /// As stored, so that verification sees what is really there. May be short of `limit` if the events are large.
    pub events: Vec<Value>,
    /// The sequence to go on from, if the chain held more.
    pub next: Option<u64>,
    /// The game's status, read before the events were.
    pub status: Status,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct GameQuery {
    pub game: Option<String>,
    pub status: Option<Status>,
    pub cursor: Option<String>,
    pub limit: u32,
}

#[derive(Clone, Debug, Serialize, Deserialize, utoipa::ToSchema)]
pub struct GamePage {
    pub games: Vec<Summary>,
    /// The `cursor` of the next page, or null.
    pub next: Option<String>,
}

/// One zstd frame of a blob.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Chunk {
    pub data: Binary,
    pub chunks: u32,
}

/// All that a ledger needs, beside the chain, to play a game on.
#[deprecated(note = "use `warren_protocol::GameManifest`")]
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Manifest {
    pub summary: Summary,
    /// Only the game's own service reads it.
    pub state: Value,
    /// Whose turn it is, in a game that is running or has failed.
    pub turn: Option<NextTurn>,
    pub blobs: Vec<BlobId>,
    /// They move too, so that a creation that is repeated after the move makes no second game.
    pub keys: Vec<IdempotencyKey>,
}

impl Manifest {
    /// A chain that has lost its last events still links up. The manifest tells.
    pub fn check_end(&self, events: &[Value]) -> Result<(), Flaw> {
        let (summary, count) = (&self.summary, events.len() as u64);
        let head = summary.sequence;
        let is_head = |event: &Value| {
            event["hash"] == summary.hash
                && event["game"] == summary.game
                && event["gameId"] == summary.game_id.to_string()
        };
        let (sequence, reason) = if count <= head {
            (count, format!("it is missing, and the manifest says that the chain goes on to event {head}"))
        } else if count - 1 > head {
            (head + 1, format!("the manifest says that the chain ends with event {head}"))
        } else if !events.last().is_some_and(is_head) {
            (head, "it is not the last event that the manifest names".into())
        } else {
            return Ok(());
        };
        Err(Flaw { sequence, reason })
    }
}
