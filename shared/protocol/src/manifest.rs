//! What goes with a game's events when it moves to another Warren, and the checks that need no game's rules.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use utoipa::ToSchema;
use warren_events::{BlobId, ChainCheck, Draft, Flaw, GameEvent, IdempotencyKey, Problem, Status};

use crate::{GameSummary, NextTurn, limits};

/// Far more than any game keeps.
const MOST_BLOBS: usize = 64;
/// A game has one key at most, that of its creation.
const MOST_KEYS: usize = 16;
const FINGERPRINT_DIGITS: usize = 64;

/// All that a ledger needs, beside the events and the blobs, to play a game on.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct GameManifest {
    pub summary: GameSummary,
    /// Only the game's own service reads it.
    pub state: Value,
    /// Whose turn it is, in a game that is running or has failed.
    pub turn: Option<NextTurn>,
    pub blobs: Vec<BlobId>,
    /// They move too, so that a creation that is repeated after the move makes no second game.
    pub keys: Vec<IdempotencyKey>,
}

impl GameManifest {
    /// Refuses a manifest that no ledger could have written.
    pub fn check(&self) -> Result<(), Problem> {
        let summary = &self.summary;
        limits::check_name(&summary.game)?;
        summary.name.iter().try_for_each(|name| limits::check_display_name(name))?;
        if let Some(turn) = &self.turn {
            limits::check_name(&turn.service)?;
        }
        if self.turn.is_some() != matches!(summary.status, Status::Running | Status::Failed) {
            return Err(Problem::bad_input(
                "a manifest has a `turn` if its game is running or failed, and not otherwise",
            ));
        }
        limits::check_json("state", &self.state)?;
        limits::check_json("settings", &summary.settings)?;
        limits::check_json("result", &summary.result)?;
        // A reason that was cut short ends in one more character, an ellipsis.
        if summary.reason.as_ref().is_some_and(|reason| reason.chars().count() > limits::REASON_CHARS + 1) {
            return Err(Problem::bad_input(format!("a `reason` is at most {} characters", limits::REASON_CHARS)));
        }
        if self.blobs.len() > MOST_BLOBS || self.keys.len() > MOST_KEYS {
            return Err(Problem::bad_input(format!(
                "a manifest has at most {MOST_BLOBS} `blobs` and {MOST_KEYS} `keys`"
            )));
        }
        let is_hash = |text: &str| text.len() <= FINGERPRINT_DIGITS && text.bytes().all(|it| it.is_ascii_hexdigit());
        if !self.keys.iter().all(|key| is_hash(&key.fingerprint)) {
            return Err(Problem::bad_input("a key's `fingerprint` is a SHA-256 hash in hexadecimal"));
        }
        Ok(())
    }

    /// Checks that a chain ends where the manifest says. Its links alone cannot show that its last events are missing.
    pub fn check_last_event(&self, last: Option<&GameEvent>) -> Result<(), Flaw> {
        let summary = &self.summary;
        let head = summary.sequence;
        let missing = |sequence| Flaw {
            sequence,
            reason: format!("it is missing, and the manifest says that the chain goes on to event {head}"),
        };
        let Some(last) = last else { return Err(missing(0)) };
        if last.sequence < head {
            return Err(missing(last.sequence + 1));
        }
        if last.sequence > head {
            let reason = format!("the manifest says that the chain ends with event {head}");
            return Err(Flaw { sequence: head + 1, reason });
        }
        if last.hash != summary.hash || last.game != summary.game || last.game_id != summary.game_id.0 {
            return Err(Flaw { sequence: head, reason: "it is not the last event that the manifest names".into() });
        }
        Ok(())
    }
}

/// Checks events that come from outside, one at a time: their links, and that the ledger could have written them.
#[derive(Default)]
pub struct ImportedChainCheck {
    links: ChainCheck,
    last: Option<GameEvent>,
}

impl ImportedChainCheck {
    /// Gives the event as the ledger is to store it.
    pub fn push(&mut self, written: Value) -> Result<String, Flaw> {
        let event = self.links.push(written.clone())?.clone();
        let flaw = |reason: String| Flaw { sequence: event.sequence, reason };
        let draft = Draft { kind: event.kind.clone(), event_id: None, fields: event.fields.clone() };
        draft.check().map_err(|problem| flaw(problem.detail))?;
        limits::check_depth("event", &written).map_err(|problem| flaw(problem.detail))?;
        // The hash covers the event as it was written, and we store it as we write it, so the two must be the same.
        let stored = json!(event);
        if stored != written {
            return Err(flaw("it is not spelt as Warren writes it".into()));
        }
        let text = stored.to_string();
        if text.len() > limits::EVENT_BYTES {
            return Err(flaw(format!("an event is at most {} MiB", limits::EVENT_BYTES >> 20)));
        }
        self.last = Some(event);
        Ok(text)
    }

    pub fn finish(self, manifest: &GameManifest) -> Result<(), Flaw> {
        manifest.check_last_event(self.last.as_ref())
    }
}
