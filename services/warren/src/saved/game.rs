//! One game from a file. It waits in a temporary file, so that its size does not matter.
//!
//! The temporary file is an export of this game alone, which an import can send as it is. Only an index is in memory.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, BufWriter, Read, Seek, SeekFrom, Write};
use std::sync::{Mutex, MutexGuard};

use anyhow::{Context, bail};
use serde::Serialize;
use serde_json::Value;
use serde_json::value::RawValue;
use sha2::{Digest, Sha256};
use tempfile::SpooledTempFile;
use warren_api::export::ExportLine;
use warren_events::{Binary, BlobId, Problem};
use warren_protocol::{GameId, GameManifest};

/// A smaller game stays in memory.
const SPOOL_BYTES: usize = 4 << 20;
/// A page of events ends with the one that takes it past this. The index notes an event's place as often.
const PAGE_BYTES: u64 = 256 << 10;
const WRITE_FAILED: &str = "cannot write a temporary file";

pub struct SavedGame {
    /// Only an export has one.
    pub manifest: Option<GameManifest>,
    /// The `game` of its first event.
    pub name: Option<String>,
    /// From its manifest, or else from its first event.
    pub game_id: Option<GameId>,
    file: Mutex<SpooledTempFile>,
    index: Index,
}

/// Where things are in the temporary file.
#[derive(Default)]
struct Index {
    file_bytes: u64,
    event_count: u64,
    /// For some of the events, by their position in the chain: where their lines start.
    event_offsets: BTreeMap<u64, u64>,
    blobs: BTreeMap<BlobId, BlobIndex>,
}

#[derive(Default)]
struct BlobIndex {
    chunk_offsets: Vec<u64>,
    hasher: Sha256,
}

pub struct SavedGameWriter {
    manifest: Option<GameManifest>,
    first_event: Value,
    file: BufWriter<SpooledTempFile>,
    index: Index,
}

impl SavedGameWriter {
    pub fn new(manifest: Option<GameManifest>) -> anyhow::Result<Self> {
        let file = BufWriter::new(SpooledTempFile::new(SPOOL_BYTES));
        let mut writer = Self { manifest: manifest.clone(), first_event: Value::Null, file, index: Index::default() };
        writer.write(&ExportLine::HEADER)?;
        if let Some(manifest) = manifest {
            writer.write::<Value>(&ExportLine::Manifest(manifest.into()))?;
        }
        Ok(writer)
    }

    pub fn add_blob_chunk(&mut self, id: BlobId, data: Binary) -> anyhow::Result<()> {
        let blob = self.index.blobs.entry(id.clone()).or_default();
        let index = blob.chunk_offsets.len() as u32;
        blob.chunk_offsets.push(self.index.file_bytes);
        blob.hasher.update(&data.0);
        self.write::<Value>(&ExportLine::Blob { id, index, data })
    }

    pub fn add_event(&mut self, event: &Value) -> anyhow::Result<()> {
        let index = &mut self.index;
        if index.event_count == 0 {
            self.first_event = event.clone();
        }
        let last_noted = index.event_offsets.last_key_value();
        if last_noted.is_none_or(|(_, offset)| index.file_bytes - offset >= PAGE_BYTES) {
            index.event_offsets.insert(index.event_count, index.file_bytes);
        }
        index.event_count += 1;
        self.write(&ExportLine::Event(event))
    }

    pub fn finish(mut self) -> anyhow::Result<SavedGame> {
        self.write::<Value>(&ExportLine::End { games: 1 })?;
        let file = self.file.into_inner().map_err(|error| error.into_error()).context(WRITE_FAILED)?;
        let game_id = match &self.manifest {
            Some(manifest) => Some(manifest.summary.game_id),
            None => self.first_event["gameId"].as_str().and_then(|id| id.parse().ok()),
        };
        let name = self.first_event["game"].as_str().map(String::from);
        Ok(SavedGame { manifest: self.manifest, name, game_id, file: Mutex::new(file), index: self.index })
    }

    fn write<Event: Serialize>(&mut self, line: &ExportLine<Event>) -> anyhow::Result<()> {
        let bytes = line.to_bytes();
        self.file.write_all(&bytes).context(WRITE_FAILED)?;
        self.index.file_bytes += bytes.len() as u64;
        Ok(())
    }
}

impl SavedGame {
    pub fn event_count(&self) -> u64 {
        self.index.event_count
    }

    /// Up to `limit` events, and fewer if they are large. `from` is a position in the file, whatever sequence the
    /// event there claims.
    pub fn events(&self, from: u64, limit: u32) -> anyhow::Result<Vec<Box<RawValue>>> {
        let end = self.index.event_count.min(from.saturating_add(limit.into()));
        let mut events = Vec::new();
        let Some((&noted, &offset)) = self.index.event_offsets.range(..=from).next_back() else { return Ok(events) };
        let mut file = self.file_at(offset)?;
        let mut lines = BufReader::new(&mut *file);
        let mut position = noted;
        let mut page_bytes = 0;
        while position < end && page_bytes < PAGE_BYTES {
            let ExportLine::Event(event) = read_line(&mut lines)? else { continue };
            if position >= from {
                page_bytes += event.get().len() as u64;
                events.push(event);
            }
            position += 1;
        }
        Ok(events)
    }

    pub fn has_blob(&self, id: &BlobId) -> bool {
        self.index.blobs.contains_key(id)
    }

    /// Refuses a blob that is missing or does not match its hash.
    pub fn check_blob(&self, id: &BlobId) -> Result<(), Problem> {
        let Some(blob) = self.index.blobs.get(id) else {
            return Err(Problem::bad_input(format!("the blob {id} is missing")));
        };
        if BlobId::from_digest(blob.hasher.clone().finalize().into()) != *id {
            return Err(Problem::bad_input(format!("the blob {id} differs from its hash")));
        }
        Ok(())
    }

    /// The bytes of a blob that has passed [`Self::check_blob`].
    pub fn blob(&self, id: &BlobId) -> anyhow::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        for &offset in &self.index.blobs[id].chunk_offsets {
            let mut file = self.file_at(offset)?;
            let ExportLine::Blob { data, .. } = read_line(&mut BufReader::new(&mut *file))? else {
                bail!("a blob is not where it was written");
            };
            bytes.extend_from_slice(&data.0);
        }
        Ok(bytes)
    }

    /// An export of this game alone, and its length in bytes.
    pub fn into_export(self) -> anyhow::Result<(impl Read + Send + 'static, u64)> {
        let mut file = self.file.into_inner().expect("no holder of the lock panics");
        file.rewind()?;
        Ok((file, self.index.file_bytes))
    }

    fn file_at(&self, offset: u64) -> anyhow::Result<MutexGuard<'_, SpooledTempFile>> {
        let mut file = self.file.lock().expect("no holder of the lock panics");
        file.seek(SeekFrom::Start(offset))?;
        Ok(file)
    }
}

fn read_line(lines: &mut impl BufRead) -> anyhow::Result<ExportLine<Box<RawValue>>> {
    let mut line = String::new();
    lines.read_line(&mut line)?;
    Ok(serde_json::from_str(&line)?)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_game_that_outgrows_memory_is_read_back_in_small_pages_from_any_position() {
        let padding = "x".repeat(10_000);
        let blob = BlobId::of(b"two chunks");
        let mut writer = SavedGameWriter::new(None).unwrap();
        writer.add_blob_chunk(blob.clone(), Binary("two ".into())).unwrap();
        for position in 0..1_000 {
            writer.add_event(&json!({"position": position, "padding": padding})).unwrap();
            if position == 500 {
                writer.add_blob_chunk(blob.clone(), Binary("chunks".into())).unwrap();
            }
        }
        let game = writer.finish().unwrap();

        assert!(game.file.lock().unwrap().is_rolled());
        for from in [0, 1, 26, 27, 490, 999] {
            let page = game.events(from, 1_000).unwrap();
            assert!((1..30).contains(&page.len()));
            for (position, event) in (from..).zip(page) {
                assert_eq!(serde_json::from_str::<Value>(event.get()).unwrap()["position"], position);
            }
        }
        assert!(game.events(1_000, 1_000).unwrap().is_empty());
        assert_eq!(game.check_blob(&blob), Ok(()));
        assert_eq!(game.blob(&blob).unwrap(), b"two chunks");
    }
}
