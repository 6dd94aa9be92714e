//! The alien invasion.

mod events;
mod requests;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use utoipa::ToSchema;
pub use warren_aliens::{Fight, Layout, Move as AlienMove};
use warren_aliens::{Outcome, Settings};
use warren_events::Payload;

pub use self::events::{Ending, InvasionEvent, Opening, Rounds};
pub use self::requests::{Command, FightsPage, MovesPage, NewInvasion, NewMap, Query};
use crate::description::{FileSettings, GameApi, GameInfo, ListedGame};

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

impl ListedGame for AliensApi {
    type NewGame = NewInvasion;
    const PURPOSE: &'static str = "Invade a map";
    const CREATE_OPERATION: &'static str = "create_invasion";
    const INBOX_HINT: &'static str = r#"a new game, such as {"map": "Ash east=Birch", "aliens": 2}"#;

    fn create(settings: NewInvasion, file: Option<Payload>) -> Self::Command {
        Command::Create { settings, file }
    }

    fn example_events() -> [Value; 2] {
        let rounds = json!({
            "type": "ROUNDS", "rounds": 1, "moves": 1, "destroyed": 1, "trapped": 0, "survivors": 0,
            "fights": [{"round": 1, "city": "Ash", "aliens": [0, 1]}], "fightsLeftOut": 0,
        });
        [json!({"type": "START_GAME"}), rounds]
    }
}

impl FileSettings for NewInvasion {
    const FILE_FIELD: Option<&'static str> = Some("map");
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
