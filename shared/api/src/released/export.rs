//! Reading and writing an export with a whole game in memory.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::ToSchema;
use uuid::Uuid;
use warren_events::{Arrival, Binary, BlobId, Manifest, Problem, from_value};

use crate::export_format::{VERSION, unreadable_json};

const CHUNK_BYTES: usize = 1 << 20;

/// In JSON, an object whose one key tells what the line is.
#[deprecated(note = "use `ExportLine`, `ExportReader` and `ImportResult`, which stream")]
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Line {
    WarrenExport {
        version: u32,
    },
    /// Opens a game. Its summary names the last of the events that follow.
    Manifest(Box<Manifest>),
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

/// One game of an export. Nothing in it has been checked.
#[deprecated(note = "use `ExportLine`, `ExportReader` and `ImportResult`, which stream")]
pub struct ExportedGame {
    pub manifest: Manifest,
    pub blobs: BTreeMap<BlobId, Vec<u8>>,
    pub events: Vec<Value>,
}

impl ExportedGame {
    /// An export of this game alone.
    pub fn into_lines(self) -> impl Iterator<Item = Line> {
        let blobs = self.blobs.into_iter().flat_map(|(id, bytes)| {
            let line = |(index, chunk): (u32, &[u8])| Line::Blob {
                id: id.clone(),
                index,
                data: Binary(chunk.to_vec().into()),
            };
            // An empty blob has a line too.
            let chunks = bytes.chunks(CHUNK_BYTES).chain(bytes.is_empty().then_some(&[][..]));
            (0..).zip(chunks).map(line).collect::<Vec<_>>()
        });
        [Line::HEADER, Line::Manifest(self.manifest.into())]
            .into_iter()
            .chain(blobs)
            .chain(self.events.into_iter().map(Line::Event))
            .chain([Line::End { games: 1 }])
    }
}

/// What an export holds under `id`, if it is there and matches its hash.
#[deprecated(note = "use `ExportLine`, `ExportReader` and `ImportResult`, which stream")]
pub fn checked_blob<Blob: AsRef<[u8]>>(id: &BlobId, found: Option<Blob>) -> Result<Blob, Problem> {
    match found {
        Some(blob) if BlobId::of(blob.as_ref()) == *id => Ok(blob),
        Some(_) => Err(Problem::bad_input(format!("the blob {id} differs from its hash"))),
        None => Err(Problem::bad_input(format!("the blob {id} is missing"))),
    }
}

/// The answer to an import.
#[deprecated(note = "use `ExportLine`, `ExportReader` and `ImportResult`, which stream")]
#[derive(Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Imported {
    pub game_id: Uuid,
    pub outcome: Arrival,
}

/// One JSON value after another, on a line each or pretty-printed.
#[deprecated(note = "use `ExportLine`, `ExportReader` and `ImportResult`, which stream")]
pub fn json_values(text: impl std::io::Read) -> impl Iterator<Item = Result<Value, Problem>> {
    serde_json::Deserializer::from_reader(text).into_iter().map(|value| value.map_err(unreadable_json))
}

/// Hands over each game once it is whole. Takes exports that have been joined end to end, too.
#[deprecated(note = "use `ExportLine`, `ExportReader` and `ImportResult`, which stream")]
pub fn read<Error: From<Problem>>(
    values: impl Iterator<Item = Result<Value, Problem>>,
    mut on_game: impl FnMut(ExportedGame) -> Result<(), Error>,
) -> Result<(), Error> {
    let refuse = |detail: String| Err(Problem::bad_input(detail).into());
    // Between a header and its end mark: the games so far, and the one in hand.
    let (mut games, mut game) = (None::<u64>, None::<ExportedGame>);
    for (number, value) in (1u64..).zip(values) {
        let line = from_value(value?).map_err(|problem| Problem::bad_input(format!("line {number}: {problem}")))?;
        match (line, &mut games, &mut game) {
            (Line::WarrenExport { version: VERSION }, None, _) => games = Some(0),
            (Line::WarrenExport { version }, None, _) => {
                return refuse(format!("the export has format {version}, and this Warren reads format {VERSION}"));
            }
            (Line::Manifest(manifest), Some(games), _) => {
                *games += 1;
                let next = ExportedGame { manifest: *manifest, blobs: BTreeMap::new(), events: Vec::new() };
                game.replace(next).map_or(Ok(()), &mut on_game)?;
            }
            (Line::Blob { id, data, .. }, _, Some(game)) => game.blobs.entry(id).or_default().extend(data.0),
            (Line::Event(event), _, Some(game)) => game.events.push(event),
            (Line::End { games: written }, &mut Some(read), _) => {
                game.take().map_or(Ok(()), &mut on_game)?;
                if read != written {
                    return refuse(format!("the end mark counts {written} games, but the export holds {read}"));
                }
                games = None;
            }
            _ => return refuse(format!("line {number} is out of place in an export")),
        }
    }
    if games.is_some() { refuse("it is cut off: the export has no end mark".into()) } else { Ok(()) }
}
