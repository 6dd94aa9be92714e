//! The Game of Life.

mod events;
mod queries;
mod requests;
mod settings;

pub use events::{GENERATION, LifeEvent, Opening, Origin, Report, Soup};
pub use queries::{IdentifyBoard, IdentifyPattern, LifeQuery, ObjectCells, ObjectsQuery, SoupQuery};
pub use requests::{
    BoardQuery, Cell, CellEdits, Command, INTERVALS_MS, Jump, LifeChanges, MOST_CELLS, NewLife, Randomize,
    ViewportImage, ViewportQuery,
};
pub use settings::{GridKind, GridSettings, LifeSettings};
pub use warren_life::{BuiltIn, Identity};

use crate::description::{FileSettings, GameApi, GameInfo};
#[allow(deprecated)]
pub use crate::released::life::Query;

pub const GAME: &str = "life";
pub const SERVICE: &str = "life-worker";

pub struct LifeApi;

impl GameApi for LifeApi {
    const INFO: GameInfo = GameInfo { name: GAME, services: &[SERVICE], has_long_turns: true, is_study: false };
    type Command = Command;
    type Query = LifeQuery;
    type Event = LifeEvent;
    type Settings = LifeSettings;
    type Result = warren_life::Outcome;
}

impl FileSettings for NewLife {
    const FILE_FIELD: &'static str = "pattern";
    /// A game state of the classic routes is a pattern file too.
    const KEY_OF_JSON_FILES: Option<&'static str> = Some("grid");
}

impl FileSettings for IdentifyPattern {
    const FILE_FIELD: &'static str = NewLife::FILE_FIELD;
    const KEY_OF_JSON_FILES: Option<&'static str> = NewLife::KEY_OF_JSON_FILES;
}
