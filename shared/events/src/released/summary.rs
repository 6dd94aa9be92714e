//! A game at a glance.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::ToSchema;
use uuid::Uuid;

use crate::Status;

#[deprecated(note = "use `warren_protocol::GameSummary`")]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Summary {
    pub game_id: Uuid,
    /// `three`, `life` or `aliens`.
    pub game: String,
    pub status: Status,
    /// Why the game failed, or paused by itself.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// Of the last event.
    pub sequence: u64,
    /// Of the last event.
    pub hash: String,
    pub created: String,
    pub updated: String,
    /// How the game is set up now. Its fields depend on the game.
    #[schema(value_type = Object)]
    pub settings: Value,
    /// Where the game stands now. Its fields depend on the game.
    #[schema(value_type = Object)]
    pub result: Value,
}
