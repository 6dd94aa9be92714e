//! The export format. An export is JSON lines, and each line is an object whose one key tells what it is:
//!
//! ```text
//! {"warrenExport": {"version": 1}}
//! {"manifest": {…}}
//! {"blob": {"id": …, "index": 0, "data": …}}
//! {"event": {…}}
//! {"end": {"games": 1}}
//! ```
//!
//! The header comes first. Each game then has three parts, in this order:
//!
//! 1. Its manifest holds its summary, its service's state, whose turn it is, the ids of its blobs, and its idempotency
//!    keys.
//! 2. Its blobs follow in chunks, with the data in base64. A blob's `id` is the SHA-256 of all its chunks, in order.
//! 3. Its events follow as they are stored, up to the summary's `sequence`.
//!
//! The end mark comes last and counts the games, so a file without it has been cut off.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::error::Category;
use utoipa::ToSchema;
use warren_events::{Arrival, Binary, BlobId, Problem};
use warren_protocol::{GameId, GameManifest};

/// Rises when a reader of the format before would misread a file.
pub const VERSION: u32 = 1;
pub const MEDIA_TYPE: &str = "application/jsonl";

/// In JSON, an object whose one key tells what the line is.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum ExportLine<Event = Value> {
    WarrenExport {
        version: u32,
    },
    /// Opens a game. Its summary names the last of the events that follow.
    Manifest(Box<GameManifest>),
    /// Up to 1 MiB of a blob's plain bytes. A blob's chunks come together and in order, from index 0.
    Blob {
        id: BlobId,
        index: u32,
        data: Binary,
    },
    /// As stored, since the hash covers the event as written.
    Event(Event),
    End {
        games: u64,
    },
}

impl ExportLine {
    pub const HEADER: Self = Self::WarrenExport { version: VERSION };
}

impl<Event: Serialize> ExportLine<Event> {
    /// With its line end.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = serde_json::to_vec(self).expect("a line is JSON");
        bytes.push(b'\n');
        bytes
    }
}

/// The answer to an import.
#[derive(Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
#[schema(as = Imported)]
pub struct ImportResult {
    #[schema(value_type = uuid::Uuid)]
    pub game_id: GameId,
    pub outcome: Arrival,
    /// Whether the game was played again to check it. If not, it was checked only against its own events.
    #[serde(default)]
    #[schema(required = true)]
    pub replayed: bool,
}

pub(crate) fn unreadable_json(error: serde_json::Error) -> Problem {
    match error.classify() {
        Category::Eof => Problem::bad_input(format!("it is cut off at line {}", error.line())),
        Category::Io => Problem::bad_input(format!("cannot be read: {error}")),
        Category::Syntax | Category::Data => Problem::bad_input(format!("it is not JSON: {error}")),
    }
}
