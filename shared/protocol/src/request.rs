//! Requests to the ledger, and its answers.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;
use utoipa::ToSchema;
use warren_events::{Binary, BlobId, GameEvent, Status};

use crate::{ChainId, Change, CommandId, GameId, GameManifest, GameSummary};

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum LedgerRequest {
    /// Answers `()` if the database can be read.
    Ping,
    /// Answers a [`GameRecord`](crate::GameRecord).
    #[schema(rename_all = "camelCase")]
    Game { game_id: GameId },
    /// Answers whether a command has been applied.
    Applied { command: CommandId },
    /// Answers an [`EventPage`].
    Events(EventQuery),
    /// Answers a [`GamePage`].
    Games(GameQuery),
    /// Answers a [`GameManifest`], and keeps its blobs for `keep_seconds` even if the game moves on.
    #[schema(rename_all = "camelCase")]
    Export {
        game_id: GameId,
        #[serde(default)]
        keep_seconds: u32,
    },
    /// Applies a change ahead of all that wait in `ledger.append`. Answers a [`Verdict`](crate::Verdict).
    UrgentChange(Change),

    /// Announces an upload. Answers whether its chunks are needed.
    OfferBlob { id: BlobId, chunks: u32 },
    /// Answers `()`.
    PutChunk { id: BlobId, index: u32, data: Binary },
    /// Answers a [`BlobChunk`].
    GetChunk { id: BlobId, index: u32 },
    /// Copies one chunk to a blob that has been offered. Answers `()`.
    CopyChunk { from: BlobId, to: BlobId, index: u32 },

    /// Stores events of an import, which no game has yet. Answers `()`.
    #[schema(rename_all = "camelCase")]
    PutEvents {
        chain_id: ChainId,
        #[schema(value_type = Vec<GameEvent>)]
        events: Vec<Box<RawValue>>,
    },
    /// Makes a game of events and blobs that have been uploaded. Answers an [`Arrival`](warren_events::Arrival).
    #[schema(rename_all = "camelCase")]
    FinishImport { manifest: Box<GameManifest>, chain_id: ChainId },

    /// Answers the [`Cursor`] of this name, or null.
    GetCursor { name: String },
    /// Writes a cursor if its stored version is one less, or if there is none and its version is 1. Answers whether
    /// it was written.
    PutCursor { name: String, cursor: Cursor },
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct EventQuery {
    pub game_id: GameId,
    /// The first sequence wanted.
    pub from: u64,
    pub limit: u32,
    /// A type of event to leave out.
    pub except: Option<String>,
    /// Reads the events of an unfinished import, and not the game's own.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub import: Option<ChainId>,
}

impl EventQuery {
    pub fn new(game_id: GameId, from: u64, limit: u32) -> Self {
        Self { game_id, from, limit, except: None, import: None }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct EventPage {
    /// As stored, so that verification sees what is really there. There are fewer than `limit` if they are large.
    #[schema(value_type = Vec<GameEvent>)]
    pub events: Vec<Box<RawValue>>,
    /// The sequence to go on from, if the chain held more.
    pub next: Option<u64>,
    /// The game's status as the read began. Events recorded after that are left out.
    pub status: Status,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct GameQuery {
    pub game: Option<String>,
    pub status: Option<Status>,
    /// A part of the name, in any case, or the short id.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub search: Option<String>,
    pub cursor: Option<String>,
    pub limit: u32,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct GamePage {
    pub games: Vec<GameSummary>,
    /// The `cursor` of the next page, or null.
    #[schema(required = true)]
    pub next: Option<String>,
}

/// One zstd frame of a blob.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct BlobChunk {
    pub data: Binary,
    /// How many the whole blob has.
    pub chunks: u32,
}

/// A small record in which a client of a game notes how far it has read. The ledger does not look inside.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Cursor {
    pub version: u64,
    pub value: Value,
}
