//! The Game of Life.

pub(crate) mod density;
mod edits;
mod events;
mod queries;
mod requests;
mod settings;

pub use edits::{Area, Fill, MOST_PASTED_BYTES, Paste, PasteMode, Rewind};
pub use events::{Filled, Filling, GENERATION, LifeEvent, Opening, Origin, Pasted, Report, Restored, Soup};
pub use queries::{
    IdentifyBoard, IdentifyPattern, LifeQuery, ObjectCells, ObjectsQuery, PopulationPoint, Populations,
    PopulationsQuery, Preview, PreviewPattern, SoupQuery,
};
pub use requests::{
    BoardRequest, Cell, CellChanges, CellInState, INTERVALS_MS, Jump, LARGEST_STEP, LifeCommand, LifeSetup, MOST_CELLS,
    Randomize, SettingChanges, ViewportBitmap, ViewportQuery,
};
use serde_json::{Value, json};
pub use settings::{GridKind, GridSettings, LifeGameResult, LifeSettings};
use warren_events::Payload;
pub use warren_life::{BuiltIn, Identity, NamedRule};

use crate::description::{FileSettings, GameApi, GameInfo, ListedGame};
#[allow(deprecated)]
pub use crate::released::life::{BoardQuery, CellEdits, Command, LifeChanges, NewLife, Query, ViewportImage};

pub const GAME: &str = "life";
pub const SERVICE: &str = "life-worker";

pub struct LifeApi;

impl GameApi for LifeApi {
    const INFO: GameInfo = GameInfo { name: GAME, services: &[SERVICE], has_long_turns: true, is_study: false };
    type Command = LifeCommand;
    type Query = LifeQuery;
    type Event = LifeEvent;
    type Settings = LifeSettings;
    type Result = LifeGameResult;
}

impl ListedGame for LifeApi {
    type NewGame = LifeSetup;
    const PURPOSE: &'static str = "Start a game from a pattern file, a built-in pattern or a random board";
    const CREATE_OPERATION: &'static str = "create_life";
    const INBOX_HINT: &'static str = r#"a new game, such as {"pattern": "acorn"}"#;

    fn create(settings: LifeSetup, file: Option<Payload>) -> Self::Command {
        LifeCommand::Create { settings, file }
    }

    fn example_requests() -> Vec<(&'static str, Value)> {
        vec![
            ("A built-in pattern, to its end", json!({"pattern": "r-pentomino"})),
            ("A random board, to watch", json!({"random": "160x90", "intervalMs": 100})),
            ("A file, far ahead", json!({"pattern": "x = 3, y = 3\nbo$2bo$3o!", "jump": "1000000000000"})),
        ]
    }

    fn example_events() -> [Value; 2] {
        let generation =
            json!({"type": "GENERATION", "generation": "1", "population": "8", "births": "3", "deaths": "2"});
        [json!({"type": "START_GAME"}), generation]
    }
}

impl FileSettings for LifeSetup {
    const FILE_FIELD: Option<&'static str> = Some("pattern");
    /// A game state of the classic routes is a pattern file too.
    const KEY_OF_JSON_FILES: Option<&'static str> = Some("grid");
}

impl FileSettings for IdentifyPattern {
    const FILE_FIELD: Option<&'static str> = LifeSetup::FILE_FIELD;
    const KEY_OF_JSON_FILES: Option<&'static str> = LifeSetup::KEY_OF_JSON_FILES;
}

impl FileSettings for Paste {
    const FILE_FIELD: Option<&'static str> = LifeSetup::FILE_FIELD;
    const KEY_OF_JSON_FILES: Option<&'static str> = LifeSetup::KEY_OF_JSON_FILES;
}

impl FileSettings for PreviewPattern {
    const FILE_FIELD: Option<&'static str> = LifeSetup::FILE_FIELD;
    const KEY_OF_JSON_FILES: Option<&'static str> = LifeSetup::KEY_OF_JSON_FILES;
}
