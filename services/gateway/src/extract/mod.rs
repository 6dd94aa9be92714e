//! Typed extractors, so that a handler's signature shows all of its input. They all refuse with a problem document.

mod creation;
mod game_id;
mod headers;
mod json_object;
mod merge;
mod query;
mod settings;

pub use creation::{BodyIs, Creation};
pub use game_id::{GameInPath, OrdinaryGame, refuse_default_game};
pub use headers::{Accept, IdempotencyKey, LastEventId};
pub use query::{Query, Wait};
pub use settings::{NoSettings, RawBody, Settings};
