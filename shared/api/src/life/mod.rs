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
pub use settings::{GridKind, GridSettings, LifeGameResult, LifeSettings};
pub use warren_life::{BuiltIn, Identity, NamedRule};

use crate::description::{FileSettings, GameApi, GameInfo};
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

impl FileSettings for LifeSetup {
    const FILE_FIELD: &'static str = "pattern";
    /// A game state of the classic routes is a pattern file too.
    const KEY_OF_JSON_FILES: Option<&'static str> = Some("grid");
}

impl FileSettings for IdentifyPattern {
    const FILE_FIELD: &'static str = LifeSetup::FILE_FIELD;
    const KEY_OF_JSON_FILES: Option<&'static str> = LifeSetup::KEY_OF_JSON_FILES;
}

impl FileSettings for Paste {
    const FILE_FIELD: &'static str = LifeSetup::FILE_FIELD;
    const KEY_OF_JSON_FILES: Option<&'static str> = LifeSetup::KEY_OF_JSON_FILES;
}

impl FileSettings for PreviewPattern {
    const FILE_FIELD: &'static str = LifeSetup::FILE_FIELD;
    const KEY_OF_JSON_FILES: Option<&'static str> = LifeSetup::KEY_OF_JSON_FILES;
}
