//! A game in its own types, and the one place where it is turned to and from the ledger's JSON.

use std::collections::BTreeSet;

use serde::Serialize;
use serde_json::Value;
use warren_api::FORMAT;
use warren_events::{BlobId, Draft, Problem, Status, deserialize};
use warren_protocol::{Due, GameSummary, Next, NextTurn, Update};

use crate::{Event, Model, Pace};

pub struct Game<M: Model> {
    pub status: Status,
    /// Of the last event.
    pub sequence: u64,
    pub state: M::State,
    pub checkpoint: M::Checkpoint,
}

/// What a command or a turn has decided.
pub struct Decision<M: Model> {
    pub events: Vec<Event<M>>,
    /// As it is after the events.
    pub checkpoint: M::Checkpoint,
}

impl<M: Model> Game<M> {
    /// Reads a stored game of any format.
    pub fn read(stored: &Value, summary: &GameSummary) -> Result<Self, Problem> {
        let parts =
            if Self::is_format_1(stored) { M::read_format_1(stored, summary) } else { Self::read_parts(stored) };
        let (state, checkpoint) = parts.map_err(|cause| {
            // The ledger gives a damaged row a null state, and says what is wrong in the summary.
            let cause = summary.reason.as_ref().filter(|_| stored.is_null()).unwrap_or(&cause.detail);
            Problem::conflict(format!("the saved state of game {} cannot be read: {cause}", summary.game_id))
        })?;
        Ok(Self { status: summary.status, sequence: summary.sequence, state, checkpoint })
    }

    /// Reads the state that comes with a turn, which has no summary. If this gives `None`, the state is of
    /// another format or is damaged: fetch the summary and call [`read`](Self::read).
    pub fn read_running(stored: &Value, sequence: u64) -> Option<Self> {
        let (state, checkpoint) = Self::read_parts(stored).ok()?;
        Some(Self { status: Status::Running, sequence, state, checkpoint })
    }

    /// The state's own fields, with `format` and `checkpoint` beside them.
    pub fn to_stored(&self) -> Value {
        let mut stored = json(&self.state);
        stored["format"] = FORMAT.into();
        stored["checkpoint"] = json(&self.checkpoint);
        stored
    }

    /// Folds a decision into a game, or into a new one. Gives the game after it, and the update to propose.
    ///
    /// The update's turn is due as after a command. A turn calls [`keep_pace`](Self::keep_pace) on it.
    pub fn apply(before: Option<&Self>, decision: Decision<M>) -> Result<(Self, Update), Problem> {
        let Decision { events, checkpoint } = decision;
        let (mut game, later_events) = match (before, events.split_first()) {
            (Some(Self { status, sequence, state, .. }), _) => {
                (Self { status: *status, sequence: *sequence, state: state.clone(), checkpoint }, &events[..])
            }
            (None, Some((first, later))) => {
                let (state, status) = M::begin(first)?;
                (Self { status, sequence: 0, state, checkpoint }, later)
            }
            (None, None) => return Err(Problem::internal("a new game needs an event")),
        };
        for event in later_events {
            game.status = M::evolve(&mut game.state, game.status, event);
            game.sequence += 1;
        }

        let settings = game.settings_json();
        let settings_changed = before.is_none_or(|before| before.settings_json() != settings);
        let blobs_before = before.map(Self::blobs).unwrap_or_default();
        let blobs = game.blobs();
        let update = Update {
            events: events.iter().map(Draft::of).collect(),
            name: events.first().filter(|_| before.is_none()).and_then(M::default_name),
            state: game.to_stored(),
            settings: settings_changed.then_some(settings),
            result: Some(game.result_json()),
            progress: M::progress(&game.state, &game.checkpoint).filter(|_| game.status == Status::Running),
            next: game.next(events.last().and_then(M::pause_reason)),
            keep: blobs.difference(&blobs_before).cloned().collect(),
            release: blobs_before.difference(&blobs).cloned().collect(),
        };
        Ok((game, update))
    }

    /// Makes a paced game's next turn due one interval after the turn that has just been played.
    pub fn keep_pace(update: &mut Update) {
        if let Next::Turn(NextTurn { due: Some(due), .. }) = &mut update.next
            && let Due::AsBeforeWithin(interval_ms) = *due
        {
            *due = Due::AfterPrevious(interval_ms);
        }
    }

    pub fn blobs(&self) -> BTreeSet<BlobId> {
        M::blobs(&self.state, &self.checkpoint)
    }

    pub(crate) fn settings_json(&self) -> Value {
        json(&M::settings(&self.state, &self.checkpoint))
    }

    pub(crate) fn result_json(&self) -> Value {
        json(&M::result(&self.state, &self.checkpoint))
    }

    fn next(&self, pause_reason: Option<String>) -> Next {
        match self.status {
            Status::Running => {
                let plan = M::next_turn(&self.state, &self.checkpoint);
                let due = match plan.pace {
                    Pace::AtOnce => None,
                    Pace::Every(interval_ms) => Some(Due::AsBeforeWithin(interval_ms)),
                    Pace::AfterPause(pause_ms) => Some(Due::In(pause_ms)),
                };
                Next::Turn(NextTurn { long: plan.long, due, ..NextTurn::of(plan.service) })
            }
            // Only the ledger fails a game.
            Status::Paused | Status::Failed => Next::Pause { reason: pause_reason },
            Status::Waiting => Next::Wait,
            Status::Finished => Next::Finish,
        }
    }

    fn is_format_1(stored: &Value) -> bool {
        stored.get("format").is_none()
    }

    fn read_parts(stored: &Value) -> Result<(M::State, M::Checkpoint), Problem> {
        if stored["format"] != FORMAT {
            return Err(Problem::bad_input(format!("it is not of format {FORMAT}, the latest that this Warren reads")));
        }
        Ok((deserialize(stored)?, deserialize(&stored["checkpoint"])?))
    }
}

pub(crate) fn json(value: &impl Serialize) -> Value {
    serde_json::to_value(value).expect("a game's types are JSON")
}
