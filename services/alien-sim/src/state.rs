//! What is stored of an invasion beside its events.

use serde::{Deserialize, Serialize};
use warren_aliens::{Outcome, Settings};
use warren_events::BlobId;

/// What an invasion's events add up to.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct State {
    /// The map as it was sent.
    pub(crate) map: BlobId,
    pub(crate) settings: Settings,
    /// How many rounds the events cover, counting the landing.
    pub(crate) rounds_told: u32,
    pub(crate) counts: Outcome,
    pub(crate) ending: Option<End>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum End {
    /// `map` is what is left of the map.
    PlayedOut {
        map: BlobId,
    },
    Cancelled,
}

/// What playing the invasion again would give, stored so that there is no need to.
#[derive(Clone, Serialize, Deserialize)]
pub struct Checkpoint {
    /// About the map.
    pub warnings: Vec<String>,
    /// Once the invasion has been played out: every fight, as one JSON object on each line.
    pub fights: Option<BlobId>,
    /// A cancelled invasion keeps this too, since its map and fights are computed whenever they are read.
    pub saved: Option<SavedInvasion>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct SavedInvasion {
    /// The round that it plays next. Never more than [`State::rounds_told`].
    pub round: u32,
    pub blob: BlobId,
}
