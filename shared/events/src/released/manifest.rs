//! What goes with a game's events when it moves from one Warren to another.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::ToSchema;
use uuid::Uuid;

use crate::ledger::NextTurn;
use crate::{BlobId, Flaw, Summary};

/// All that a ledger needs, beside the chain, to play a game on.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Manifest {
    pub summary: Summary,
    /// Only the game's own service reads it.
    pub state: Value,
    /// Whose turn it is, in a game that is running or has failed.
    pub turn: Option<NextTurn>,
    pub blobs: Vec<BlobId>,
    /// They move too, so that a creation that is repeated after the move makes no second game.
    pub keys: Vec<IdempotencyKey>,
}

/// Hashes of a client's key, and of the request that came with it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct IdempotencyKey {
    pub id: Uuid,
    pub fingerprint: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub enum Arrival {
    Added,
    /// The start of the chain was here, and now the rest is too.
    Extended,
    /// The whole chain was here, and perhaps more.
    Unchanged,
}

impl Manifest {
    /// A chain that has lost its last events still links up. The manifest tells.
    pub fn check_end(&self, events: &[Value]) -> Result<(), Flaw> {
        let (summary, count) = (&self.summary, events.len() as u64);
        let head = summary.sequence;
        let is_head = |event: &Value| {
            event["hash"] == summary.hash
                && event["game"] == summary.game
                && event["gameId"] == summary.game_id.to_string()
        };
        let (sequence, reason) = if count <= head {
            (count, format!("it is missing, and the manifest says that the chain goes on to event {head}"))
        } else if count - 1 > head {
            (head + 1, format!("the manifest says that the chain ends with event {head}"))
        } else if !events.last().is_some_and(is_head) {
            (head, "it is not the last event that the manifest names".into())
        } else {
            return Ok(());
        };
        Err(Flaw { sequence, reason })
    }
}
