//! The archive of a [`Scenario`](crate::Scenario).

use std::collections::HashMap;
use std::sync::Mutex;

use async_trait::async_trait;
use bytes::Bytes;
use serde_json::value::to_raw_value;
use warren_events::{BlobId, Draft, GameEvent, Problem, Status};
use warren_host::Purpose;
use warren_protocol::{EventPage, EventQuery, GameId};

use crate::Archive;

/// The blobs and the events of one game.
#[derive(Default)]
pub struct MemoryArchive {
    blobs: Mutex<HashMap<BlobId, Bytes>>,
    events: Mutex<Vec<GameEvent>>,
}

impl MemoryArchive {
    /// Adds an event to the chain, as the ledger would.
    pub fn append(&self, game: &str, game_id: GameId, draft: Draft) -> GameEvent {
        let mut events = self.events.lock().expect("no holder of the lock panics");
        let mut last_id = events.last().map(|event| event.event_id).unwrap_or_default();
        let event = draft.seal((game, game_id.0), events.last(), &mut last_id, 0);
        events.push(event.clone());
        event
    }

    pub fn last_event(&self) -> Option<GameEvent> {
        self.events.lock().expect("no holder of the lock panics").last().cloned()
    }
}

#[async_trait]
impl Archive for MemoryArchive {
    async fn load(&self, id: &BlobId, _: Purpose) -> Result<Bytes, Problem> {
        let blobs = self.blobs.lock().expect("no holder of the lock panics");
        blobs.get(id).cloned().ok_or_else(|| Problem::not_found(format!("the blob {id} is missing")))
    }

    async fn store(&self, bytes: Bytes) -> Result<BlobId, Problem> {
        let id = BlobId::of(&bytes);
        self.blobs.lock().expect("no holder of the lock panics").insert(id.clone(), bytes);
        Ok(id)
    }

    /// Gives all the wanted events in one page.
    async fn events(&self, query: EventQuery) -> Result<EventPage, Problem> {
        let events = self.events.lock().expect("no holder of the lock panics");
        let wanted = events.iter().skip(query.from as usize).filter(|event| Some(&event.kind) != query.except.as_ref());
        let events = wanted.map(to_raw_value).collect::<Result<_, _>>().map_err(Problem::internal)?;
        Ok(EventPage { events, next: None, status: Status::Running })
    }
}
