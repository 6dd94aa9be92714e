//! An event that a client posted: one that Warren gave it, or one of its own making.

use serde::Deserialize;
use serde_json::Value;
use uuid::Uuid;
use warren_events::{Draft, GameEvent, Problem, from_value, hash_of};
use warren_three::{Kind, Move, Player};

pub struct Posted {
    pub made: Move,
    event_id: Option<Uuid>,
}

/// The links and `created` are Warren's to set, so they are not read, whatever form they have.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Fields {
    #[serde(rename = "type")]
    kind: Kind,
    player: Player,
    move_value: u32,
    previous_move_value: Option<u32>,
    event_id: Option<Uuid>,
}

impl Posted {
    pub fn read(mut event: Value) -> Result<Self, Problem> {
        let hash = event.as_object_mut().and_then(|fields| fields.remove("hash")).filter(|hash| !hash.is_null());
        if hash.is_some_and(|hash| hash != hash_of(&event)) {
            return Err(Problem::bad_input(
                "the event differs from its `hash`; leave the hash out of an event of your own",
            ));
        }
        let Fields { kind, player, move_value, previous_move_value, event_id } = from_value(event)?;
        Ok(Self {
            made: Move { kind, previous_move_value: previous_move_value.unwrap_or(0), player, move_value },
            event_id,
        })
    }

    /// Values fall with every move, so a player and a value name one move of a game.
    pub fn place_in(&self, events: &[GameEvent]) -> Option<usize> {
        let is_this = |made: Move| (made.player, made.move_value) == (self.made.player, self.made.move_value);
        events.iter().position(|event| event.body().is_ok_and(is_this))
    }

    pub fn check_id_is_new(&self, events: &[GameEvent]) -> Result<(), Problem> {
        match events.iter().find(|event| Some(event.event_id) == self.event_id) {
            Some(event) => Err(Problem::conflict(format!("event {} of this game has that `eventId`", event.sequence))),
            None => Ok(()),
        }
    }

    pub fn draft(&self, made: Move) -> Draft {
        Draft { event_id: self.event_id, ..Draft::of(&made) }
    }
}
