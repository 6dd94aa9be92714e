//! The events of an invasion.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use warren_aliens::{Fight, Outcome, Settings};
use warren_events::BlobId;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(tag = "type", rename_all = "SCREAMING_SNAKE_CASE")]
pub enum InvasionEvent {
    /// The map and the settings of a new invasion.
    StartGame(Opening),
    /// The counts so far, and the fights since the event before.
    Rounds(Rounds),
    /// The result.
    EndGame(Ending),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[schema(as = InvasionOpening)]
pub struct Opening {
    /// The blob that holds the map as it was sent.
    pub map: BlobId,
    #[serde(flatten)]
    pub settings: Settings,
    pub cities: u32,
    pub roads: u32,
    /// Absent in format 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub format: Option<u32>,
}

/// The counts so far, and the fights since the event before.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Rounds {
    pub rounds: u32,
    pub moves: u64,
    pub destroyed: u32,
    pub trapped: u32,
    pub survivors: u32,
    /// Up to about 64 KiB of them. The fights route has them all.
    pub fights: Vec<Fight>,
    pub fights_left_out: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[schema(as = InvasionEnding)]
pub struct Ending {
    #[serde(flatten)]
    pub counts: Outcome,
    /// The hash of the surviving map. Absent if the invasion was cancelled.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub map: Option<BlobId>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub cancelled: bool,
}
