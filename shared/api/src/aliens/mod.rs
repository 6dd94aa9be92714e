//! The alien invasion.

mod events;
mod requests;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
pub use warren_aliens::{Fight, Layout, Move as AlienMove};
use warren_aliens::{Outcome, Settings};

pub use self::events::{Ending, InvasionEvent, Opening, Rounds};
pub use self::requests::{Command, FightsPage, MovesPage, NewInvasion, NewMap, Query};
use crate::description::{FileSettings, GameApi, GameInfo};

pub const GAME: &str = "aliens";
pub const SERVICE: &str = "alien-sim";

pub struct AliensApi;

impl GameApi for AliensApi {
    const INFO: GameInfo = GameInfo { name: GAME, services: &[SERVICE], has_long_turns: true, is_study: false };
    type Command = Command;
    type Query = Query;
    type Event = InvasionEvent;
    type Settings = InvasionSettings;
    type Result = InvasionResult;
}

impl FileSettings for NewInvasion {
    const FILE_FIELD: &'static str = "map";
    const KEY_OF_JSON_FILES: Option<&'static str> = None;
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct InvasionSettings {
    #[serde(flatten)]
    pub settings: Settings,
    /// One sentence for each kind of oddity that the map has.
    pub warnings: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct InvasionResult {
    #[serde(flatten)]
    pub counts: Outcome,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub cancelled: bool,
}
