//! The classic Life routes: one queue of game states, and one default game that feeds it.

use serde::{Deserialize, Serialize};
use uuid::{Uuid, uuid};
use warren_events::Payload;
use warren_events::time::Millis;

#[allow(deprecated)]
pub use crate::released::classic::{Command, Tag};

/// The same everywhere, so that any number of replicas have one default game between them.
pub const DEFAULT_GAME: Uuid = uuid!("00000000-0000-7000-8000-000000000001");
/// Where `life-worker` takes [`Request`]s.
pub const REQUESTS: &str = "life-worker.classic";

/// Answered with a [`Document`](warren_protocol::Document).
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Request {
    pub deadline: Millis,
    pub operation: Operation,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Operation {
    Enqueue(Payload),
    Dequeue,
    DequeueAll,
    Clear,
    Start,
    Stop,
    Reset,
}
