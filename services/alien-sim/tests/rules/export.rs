//! Puts an exported game in the place of a scenario's own.

use std::sync::Arc;

use async_trait::async_trait;
use bytes::Bytes;
use serde_json::Value;
use serde_json::value::to_raw_value;
use warren_api::export::ExportLine;
use warren_events::{BlobId, Draft, GameEvent, Problem, Status};
use warren_game::Archive;
use warren_host::Purpose;
use warren_protocol::{EventPage, EventQuery};

use crate::helpers::Game;

/// The exported events, with the scenario's blobs.
struct ExportedChain {
    events: Vec<GameEvent>,
    blobs: Arc<dyn Archive>,
}

#[async_trait]
impl Archive for ExportedChain {
    async fn load(&self, id: &BlobId, purpose: Purpose) -> Result<Bytes, Problem> {
        self.blobs.load(id, purpose).await
    }

    async fn store(&self, bytes: Bytes) -> Result<BlobId, Problem> {
        self.blobs.store(bytes).await
    }

    async fn events(&self, query: EventQuery) -> Result<EventPage, Problem> {
        let events = self.events[query.from as usize..].iter().map(|event| to_raw_value(event).unwrap()).collect();
        Ok(EventPage { events, next: None, status: Status::Running })
    }
}

/// Each blob of the export must be one chunk.
pub async fn replace_game(game: &mut Game, export: &str) {
    let mut events = Vec::new();
    for line in export.lines() {
        match serde_json::from_str::<ExportLine<GameEvent>>(line).unwrap() {
            ExportLine::Manifest(manifest) => *game.manifest_mut() = *manifest,
            ExportLine::Blob { id, data, .. } => assert_eq!(game.context.store(data.0).await.unwrap(), id),
            ExportLine::Event(event) => events.push(event),
            ExportLine::WarrenExport { .. } | ExportLine::End { .. } => {}
        }
    }
    game.context.game_id = game.manifest().summary.game_id;
    set_chain(game, events);
}

/// Adds events that have been played since to the exported chain.
pub async fn extend_chain(game: &mut Game, played: &[Value]) {
    let (mut events, _) = game.context.events(0, None).await.unwrap();
    for body in played {
        let head = events.last().unwrap();
        let mut last_id = head.event_id;
        events.push(Draft::of(body).seal((&head.game, head.game_id), Some(head), &mut last_id, 0));
    }
    let head = events.last().unwrap();
    let summary = &mut game.manifest_mut().summary;
    summary.sequence = head.sequence;
    summary.hash = head.hash.clone();
    set_chain(game, events);
}

fn set_chain(game: &mut Game, events: Vec<GameEvent>) {
    game.context.archive = Arc::new(ExportedChain { events, blobs: game.context.archive.clone() });
}
