//! One typed description of each game: its commands, queries, events, settings and result. The gateway, the game's
//! service and the command line all take their types from here. What the types mean is up to the service.

pub mod aliens;
pub mod census;
pub mod classic;
pub mod count;
pub mod dead_letters;
mod decimal;
mod description;
mod export_format;
mod export_reader;
pub mod life;
mod list;
mod ranges;
mod released;
pub mod study;
pub mod three;
pub mod trials;

/// The export format: JSON lines that hold whole games, with every hash as it is in the ledger.
pub mod export {
    pub use crate::export_format::{ExportLine, ImportResult, MEDIA_TYPE, VERSION};
    pub use crate::export_reader::{ExportItem, ExportReader, JsonValues};
    #[allow(deprecated)]
    pub use crate::released::export::{ExportedGame, Imported, Line, checked_blob, json_values, read};
}

pub use decimal::Decimal;
pub use description::{FORMAT, FileSettings, GameApi, GameInfo, ListedGame, Page};
pub use list::{GAMES, GameVisitor, visit_games};
#[allow(deprecated)]
pub use released::text::decode_text;
