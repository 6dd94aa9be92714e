//! Typed extractors, so that a handler's signature shows all of its input. They all refuse with a problem document.

mod creation;
mod game_id;
mod headers;
mod json_object;
mod merge;
mod named;
mod posted_event;
mod query;
mod settings;

pub use creation::Creation;
pub use game_id::{GameInPath, OrdinaryGame};
pub use headers::{Accept, IdempotencyKey, LastEventId};
pub use json_object::{SMALL_BODY_BYTES, read_fields};
pub use named::{GameName, Named};
pub use posted_event::game_of_event;
pub use query::{Query, Wait};
pub use settings::{NoSettings, RawBody, Settings};
