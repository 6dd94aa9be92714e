//! Splits a file into games: those of an export, or the one whose events it holds.

use std::io::Read;
use std::path::Path;

use anyhow::{Context, ensure};
use serde_json::Value;
use warren_api::export::{ExportItem, ExportReader, JsonValues};

use super::game::{SavedGame, SavedGameWriter};
use super::text::{self, JsonText};

/// Hands over each game once it is whole, and before the next is read.
pub fn for_each_game(path: &Path, mut on_game: impl FnMut(SavedGame) -> anyhow::Result<()>) -> anyhow::Result<()> {
    match text::open(path).context("cannot be read")? {
        JsonText::Export(text) => read_export(text, on_game),
        JsonText::Events(text) => on_game(read_events(text)?),
    }
}

fn read_export(text: impl Read, mut on_game: impl FnMut(SavedGame) -> anyhow::Result<()>) -> anyhow::Result<()> {
    let mut reader = ExportReader::new(JsonValues::of_export(text));
    let mut item = reader.next_item()?;
    while let Some(opening) = item {
        let ExportItem::Manifest(manifest) = opening else {
            item = reader.next_item()?;
            continue;
        };
        let mut game = SavedGameWriter::new(Some(*manifest))?;
        item = loop {
            match reader.next_item()? {
                Some(ExportItem::BlobChunk { id, data }) => game.add_blob_chunk(id, data)?,
                Some(ExportItem::Event(event)) => game.add_event(&event)?,
                after_the_game => break after_the_game,
            }
        };
        on_game(game.finish()?)?;
    }
    Ok(())
}

fn read_events(text: impl Read) -> anyhow::Result<SavedGame> {
    let mut game = SavedGameWriter::new(None)?;
    let mut has_event = false;
    for value in JsonValues::of_any_size(text) {
        let events = match value? {
            Value::Array(page) => page,
            event => vec![event],
        };
        for event in &events {
            has_event |= event.get("eventId").is_some();
            game.add_event(event)?;
        }
    }
    ensure!(has_event, "it holds no export and no events");
    game.finish()
}
