//! A game at a glance.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::ToSchema;
use uuid::Uuid;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub enum Status {
    Running,
    Paused,
    /// For a person, or for a client that carries the events.
    Waiting,
    Finished,
    Failed,
}

impl Status {
    pub const AT_REST: [Self; 4] = [Self::Paused, Self::Waiting, Self::Finished, Self::Failed];

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Running => "running",
            Self::Paused => "paused",
            Self::Waiting => "waiting",
            Self::Finished => "finished",
            Self::Failed => "failed",
        }
    }
}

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
