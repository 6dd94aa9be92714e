//! One game from a file, as the [`Archive`] from which its service's own rules replay it.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::sync::Arc;

use bytes::Bytes;
use serde_json::Value;
use uuid::Uuid;
use warren_alien_sim::Aliens;
use warren_api::export::{ExportedGame, checked_blob};
use warren_events::ledger::{Decision, EventPage, EventQuery};
use warren_events::time::Millis;
use warren_events::{BlobId, Flaw, Manifest, Problem, Status, Verification, excerpt};
use warren_life_worker::Life;
use warren_player::Three;
use warren_service::{Archive, Context, Game, verify, verify_links};
use warren_three::Player;

use super::Finding;

#[derive(Default)]
pub struct Chain {
    /// Only an export has one.
    manifest: Option<Manifest>,
    blobs: BTreeMap<BlobId, Vec<u8>>,
    pub events: Vec<Value>,
    /// Set when the rules ask for a blob that is not here.
    lacks_blob: Cell<bool>,
}

impl From<ExportedGame> for Chain {
    fn from(ExportedGame { manifest, blobs, events }: ExportedGame) -> Self {
        Self { manifest: Some(manifest), blobs, events, lacks_blob: Cell::default() }
    }
}

impl Chain {
    /// `None` unless it came from an export.
    pub fn into_exported(self) -> Option<ExportedGame> {
        Some(ExportedGame { manifest: self.manifest?, blobs: self.blobs, events: self.events })
    }

    pub fn check(&self) -> Result<Finding, Problem> {
        let first = |field: &str| self.events.first().and_then(|event| event[field].as_str());
        let game_id =
            self.manifest.as_ref().map(|manifest| manifest.summary.game_id).or_else(|| first("gameId")?.parse().ok());
        let context = Context { game_id: game_id.unwrap_or(Uuid::nil()), cancel: Arc::default(), archive: self };
        let game = first("game");
        let (mut verification, not_replayed_because) = match replay(game, &context).transpose()? {
            Some(_) if self.lacks_blob.get() => {
                let cause = "the file lacks the game's first board or map, which `warren export` includes";
                (verify_links(&context)?, Some(cause.into()))
            }
            Some(verification) => (verification, None),
            None => {
                let cause = format!("this Warren has no game called `{}`", excerpt(game.unwrap_or_default(), 40));
                (verify_links(&context)?, Some(cause))
            }
        };
        if verification.valid {
            verification.flaw = self.flaw_beside_events();
            verification.valid = verification.flaw.is_none();
        }
        let replayed = not_replayed_because.is_none();
        Ok(Finding { game_id, game: game.map(|game| excerpt(game, 40)), verification, replayed, not_replayed_because })
    }

    fn flaw_beside_events(&self) -> Option<Flaw> {
        let manifest = self.manifest.as_ref()?;
        manifest.check_end(&self.events).err().or_else(|| {
            let reason = manifest.blobs.iter().find_map(|id| self.blob(id).err())?.detail;
            Some(Flaw { sequence: manifest.summary.sequence, reason })
        })
    }

    fn blob(&self, id: &BlobId) -> Result<&[u8], Problem> {
        checked_blob(id, self.blobs.get(id).map(Vec::as_slice))
    }
}

/// `None` for a game whose rules are not here.
fn replay(game: Option<&str>, context: &Context) -> Option<Result<Verification, Problem>> {
    match game? {
        Three::NAME => Some(verify(&Three { me: Player::One }, context)),
        Life::NAME => Some(verify(&Life::offline(), context)),
        Aliens::NAME => Some(verify(&Aliens::offline(), context)),
        _ => None,
    }
}

impl Archive for Chain {
    fn load(&self, id: &BlobId) -> Result<Bytes, Problem> {
        self.lacks_blob.update(|lacks| lacks || !self.blobs.contains_key(id));
        self.blob(id).map(Bytes::copy_from_slice)
    }

    fn store(&self, _: Bytes) -> Result<BlobId, Problem> {
        Err(Problem::internal("a replay stores nothing"))
    }

    /// By place in the file, not by the sequence that an event claims.
    fn events(&self, query: EventQuery) -> Result<EventPage, Problem> {
        let is_wanted = |event: &&Value| query.except.as_ref().is_none_or(|except| event["type"] != *except);
        let page = self.events.iter().skip(query.from as usize).take(query.limit as usize);
        let next = Some(query.from + u64::from(query.limit)).filter(|&next| next < self.events.len() as u64);
        let status = self.manifest.as_ref().map_or(Status::Finished, |manifest| manifest.summary.status);
        Ok(EventPage { events: page.filter(is_wanted).cloned().collect(), next, status })
    }

    fn report(&self, _: Decision) -> Result<(), Problem> {
        Err(Problem::internal("a replay records nothing"))
    }

    fn attended_at(&self) -> Millis {
        0
    }
}
