//! The classic Life routes: one queue of game states, and one default game that feeds it.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use uuid::{Uuid, uuid};
use warren_events::Payload;
use warren_events::time::Millis;

use crate::ranges::Count;
#[allow(deprecated)]
pub use crate::released::classic::{Command, Tag};

/// The same everywhere, so that any number of replicas have one default game between them.
pub const DEFAULT_GAME: Uuid = uuid!("00000000-0000-7000-8000-000000000001");
/// Where `life-worker` takes [`Request`]s.
pub const REQUESTS: &str = "life-worker.classic";

/// Answered with a [`Document`](warren_protocol::Document).
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[schema(as = ClassicRequest)]
pub struct Request {
    #[schema(value_type = i64)]
    pub deadline: Millis,
    pub operation: Operation,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
#[schema(as = ClassicOperation)]
pub enum Operation {
    Enqueue(Payload),
    Dequeue,
    DequeueAll,
    Clear,
    Start,
    Stop,
    Reset,
}

/// A board in the classic queue. It leaves the queue as it was given.
// This only describes the JSON. `warren_life::GameState` reads and checks it.
#[derive(ToSchema)]
#[schema(example = json!({"population": 1, "generation": 40, "grid": [[{"alive": true}, {"alive": false}]]}))]
pub struct GameState {
    /// If given, it must be the number of live cells.
    #[schema(value_type = Option<Count>, inline)]
    pub population: Option<u64>,
    #[schema(value_type = Option<Count>, inline)]
    pub generation: Option<u64>,
    /// Rows of equal length, from the top.
    pub grid: Vec<Vec<CellState>>,
}

#[derive(ToSchema)]
pub struct CellState {
    pub alive: bool,
}

#[derive(Serialize, ToSchema)]
pub struct Queued {
    pub queued: bool,
}

#[derive(Serialize, ToSchema)]
pub struct Cleared {
    pub cleared: bool,
}
