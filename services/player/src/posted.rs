//! An event that a client posted: one that Warren gave it, or one of its own making.

use serde_json::Value;
use uuid::Uuid;
use warren_api::three::{PostedMove, ThreeEvent};
use warren_events::{GameEvent, Problem, from_value, hash_of};
use warren_three::Move;

pub struct PostedEvent {
    pub played: Move,
    event_id: Option<Uuid>,
}

impl PostedEvent {
    pub fn read(mut event: Value) -> Result<Self, Problem> {
        let hash = event.as_object_mut().and_then(|fields| fields.remove("hash"));
        if hash.is_some_and(|hash| !hash.is_null() && hash != hash_of(&event)) {
            return Err(Problem::bad_input(
                "the event differs from its `hash`; leave the hash out of an event of your own",
            ));
        }
        let PostedMove { kind, player, move_value, previous_move_value, event_id, .. } = from_value(event)?;
        Ok(Self {
            played: Move { kind, previous_move_value: previous_move_value.unwrap_or(0), player, move_value },
            event_id,
        })
    }

    /// Values fall with every move, so a player and a value name one move of a game.
    pub fn position_in(&self, events: &[GameEvent]) -> Option<usize> {
        let is_this = |played: Move| (played.player, played.move_value) == (self.played.player, self.played.move_value);
        events.iter().position(|event| event.body().is_ok_and(is_this))
    }

    pub fn check_id_is_new(&self, events: &[GameEvent]) -> Result<(), Problem> {
        match events.iter().find(|event| Some(event.event_id) == self.event_id) {
            Some(event) => Err(Problem::conflict(format!("event {} of this game has that `eventId`", event.sequence))),
            None => Ok(()),
        }
    }

    /// `played` is the posted move with anything that the client left out filled in.
    pub fn to_event(&self, played: Move) -> ThreeEvent {
        ThreeEvent { played, setup: None, event_id: self.event_id }
    }
}
