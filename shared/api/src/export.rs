//! The export format: JSON lines that hold whole games, with every hash as it is in the ledger.
//!
//! A file is a header, then for each game its record, its blobs and its events, and last an end mark.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use warren_events::ledger::Record;
use warren_events::{Binary, BlobId};

/// Rises when a reader of the format before would misread a file.
pub const VERSION: u32 = 1;
pub const MEDIA_TYPE: &str = "application/jsonl";

/// In JSON, an object whose one key tells what the line is.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Line {
    WarrenExport {
        version: u32,
    },
    /// Opens a game. Its summary names the last of the events that follow.
    Record(Box<Record>),
    /// Up to 1 MiB of a blob's plain bytes. A blob's chunks come together and in order, from index 0.
    Blob {
        id: BlobId,
        index: u32,
        data: Binary,
    },
    /// As stored, since the hash covers the event as written.
    Event(Value),
    End {
        games: u64,
    },
}

impl Line {
    pub const HEADER: Self = Self::WarrenExport { version: VERSION };

    /// With its line end.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = serde_json::to_vec(self).expect("a line is JSON");
        bytes.push(b'\n');
        bytes
    }
}
