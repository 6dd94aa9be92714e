//! A saved game as the [`Archive`] from which its service's own rules replay it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use async_trait::async_trait;
use bytes::Bytes;
use serde_json::Value;
use serde_json::value::RawValue;
use warren_events::{BlobId, Problem, Status};
use warren_game::Archive;
use warren_host::Purpose;
use warren_protocol::{EventPage, EventQuery};

use super::game::SavedGame;

pub struct SavedArchive {
    game: Arc<SavedGame>,
    missed_a_blob: AtomicBool,
}

impl SavedArchive {
    pub fn new(game: Arc<SavedGame>) -> Self {
        Self { game, missed_a_blob: AtomicBool::new(false) }
    }

    /// Whether the rules have asked for a blob that the file does not hold.
    pub fn missed_a_blob(&self) -> bool {
        self.missed_a_blob.load(Ordering::Relaxed)
    }
}

#[async_trait]
impl Archive for SavedArchive {
    async fn load(&self, id: &BlobId, _: Purpose) -> Result<Bytes, Problem> {
        if !self.game.has_blob(id) {
            self.missed_a_blob.store(true, Ordering::Relaxed);
        }
        self.game.check_blob(id)?;
        Ok(self.game.blob(id).map_err(read_failed)?.into())
    }

    async fn store(&self, _: Bytes) -> Result<BlobId, Problem> {
        Err(Problem::internal("a replay stores nothing"))
    }

    async fn events(&self, query: EventQuery) -> Result<EventPage, Problem> {
        let mut events = self.game.events(query.from, query.limit).map_err(read_failed)?;
        let end = query.from + events.len() as u64;
        let next = (end < self.game.event_count()).then_some(end);
        if let Some(unwanted) = &query.except {
            events.retain(|event| !has_type(event, unwanted));
        }
        let status = self.game.manifest.as_ref().map_or(Status::Finished, |manifest| manifest.summary.status);
        Ok(EventPage { events, next, status })
    }
}

fn has_type(event: &RawValue, kind: &str) -> bool {
    serde_json::from_str::<Value>(event.get()).is_ok_and(|event| event["type"] == kind)
}

/// Verification takes this kind of problem for a check that could not be made, and not for a flaw in the game.
fn read_failed(cause: anyhow::Error) -> Problem {
    Problem::unavailable(format!("cannot read a temporary file: {cause}"))
}
