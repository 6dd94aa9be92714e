//! Checking the links between events.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::ToSchema;

use crate::event::{GameEvent, NO_EVENT, NO_HASH, hash_of};
use crate::{from_value, time};

/// The first bad event of a chain.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema, thiserror::Error)]
#[error("the chain is broken at event {sequence}: {reason}")]
pub struct Flaw {
    pub sequence: u64,
    pub reason: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Verification {
    pub valid: bool,
    /// How many events were found sound.
    pub events: u64,
    #[serde(flatten)]
    pub flaw: Option<Flaw>,
}

/// Checks a chain one event at a time, so that its length does not matter.
#[derive(Default)]
pub struct ChainCheck {
    head: Option<GameEvent>,
}

impl ChainCheck {
    /// Takes raw JSON because the hash covers the event as written, whatever parsing would tidy away.
    pub fn push(&mut self, json: Value) -> Result<&GameEvent, Flaw> {
        let sequence = self.head.as_ref().map_or(0, |head| head.sequence + 1);
        let event = self.link(json, sequence).map_err(|reason| Flaw { sequence, reason })?;
        Ok(self.head.insert(event))
    }

    fn link(&self, mut json: Value, sequence: u64) -> Result<GameEvent, String> {
        let event: GameEvent = from_value(json.clone()).map_err(|problem| format!("not a GameEvent: {problem}"))?;
        if event.sequence != sequence {
            return Err(format!("event {} stands where event {sequence} belongs", event.sequence));
        }
        if let Some(fields) = json.as_object_mut() {
            fields.remove("hash");
        }
        if hash_of(&json) != event.hash {
            return Err("the event differs from its hash".into());
        }
        let created = time::parse(&event.created).ok_or("`created` is not an RFC 3339 time")?;
        let (previous_id, previous_hash) = match &self.head {
            Some(head) if (head.game_id, &head.game) != (event.game_id, &event.game) => {
                return Err("the event belongs to another game".into());
            }
            Some(head) if time::parse(&head.created) > Some(created) => return Err("`created` goes back".into()),
            Some(head) => (head.event_id.to_string(), head.hash.as_str()),
            None => (NO_EVENT.into(), NO_HASH),
        };
        if event.previous_hash != previous_hash {
            return Err(format!("`previousHash` should be {previous_hash}"));
        }
        if event.previous_event_id != previous_id {
            return Err(format!("`previousEventId` should be {previous_id}"));
        }
        Ok(event)
    }
}
