//! One game from a file, as the [`Archive`] from which its service's own rules replay it.

use std::cell::Cell;
use std::collections::HashMap;
use std::sync::Arc;

use bytes::Bytes;
use serde_json::Value;
use uuid::Uuid;
use warren_alien_sim::Aliens;
use warren_events::ledger::{Decision, EventPage, EventQuery};
use warren_events::time::Millis;
use warren_events::{BlobId, Flaw, Problem, Status, Summary, Verification, excerpt};
use warren_life_worker::Life;
use warren_player::Three;
use warren_service::{Archive, Context, Game, verify, verify_links};
use warren_three::Player;

use super::Finding;

#[derive(Default)]
pub struct Chain {
    /// From an export's record, which names the last event.
    summary: Option<Summary>,
    pub blobs: HashMap<BlobId, Vec<u8>>,
    pub events: Vec<Value>,
    /// Set when the rules ask for a blob that is not here.
    lacks_blob: Cell<bool>,
}

impl Chain {
    pub fn of(summary: Summary) -> Self {
        Self { summary: Some(summary), ..Self::default() }
    }

    pub fn check(&self) -> Result<Finding, Problem> {
        let first = |field: &str| self.events.first().and_then(|event| event[field].as_str());
        let game_id = self.summary.as_ref().map(|summary| summary.game_id).or_else(|| first("gameId")?.parse().ok());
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

    /// A chain that has lost its last events still links up. In an export, the record tells.
    fn flaw_beside_events(&self) -> Option<Flaw> {
        let (summary, events) = (self.summary.as_ref()?, self.events.len() as u64);
        let head = summary.sequence;
        let is_head = |event: &Value| {
            event["hash"] == summary.hash
                && event["game"] == summary.game
                && event["gameId"] == summary.game_id.to_string()
        };
        let (sequence, reason) = if events <= head {
            (events, format!("it is missing, and the record says that the chain goes on to event {head}"))
        } else if events - 1 > head {
            (head + 1, format!("the record says that the chain ends with event {head}"))
        } else if !self.events.last().is_some_and(is_head) {
            (head, "it is not the last event that the record names".into())
        } else {
            let (id, _) = self.blobs.iter().filter(|(id, bytes)| BlobId::of(bytes) != **id).min()?;
            (head, damaged(id).detail)
        };
        Some(Flaw { sequence, reason })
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

fn damaged(id: &BlobId) -> Problem {
    Problem::bad_input(format!("the blob {id} differs from its hash"))
}

impl Archive for Chain {
    fn load(&self, id: &BlobId) -> Result<Bytes, Problem> {
        let Some(bytes) = self.blobs.get(id) else {
            self.lacks_blob.set(true);
            return Err(Problem::bad_input(format!("the blob {id} is missing")));
        };
        if BlobId::of(bytes) == *id { Ok(Bytes::copy_from_slice(bytes)) } else { Err(damaged(id)) }
    }

    fn store(&self, _: Bytes) -> Result<BlobId, Problem> {
        Err(Problem::internal("a replay stores nothing"))
    }

    /// By place in the file, not by the sequence that an event claims.
    fn events(&self, query: EventQuery) -> Result<EventPage, Problem> {
        let is_wanted = |event: &&Value| query.except.as_ref().is_none_or(|except| event["type"] != *except);
        let page = self.events.iter().skip(query.from as usize).take(query.limit as usize);
        let next = Some(query.from + u64::from(query.limit)).filter(|&next| next < self.events.len() as u64);
        let status = self.summary.as_ref().map_or(Status::Finished, |summary| summary.status);
        Ok(EventPage { events: page.filter(is_wanted).cloned().collect(), next, status })
    }

    fn report(&self, _: Decision) -> Result<(), Problem> {
        Err(Problem::internal("a replay records nothing"))
    }

    fn attended_at(&self) -> Millis {
        0
    }
}
