//! The Game of Life: rules, pattern files and engines. Knows nothing of brokers, HTTP or SQL.

mod bits;
mod budget;
mod canvas;
mod cells;
mod engine;
mod error;
mod files;
mod grid;
mod library;
mod limit_messages;
mod limits;
mod node;
mod outcome;
mod pattern;
mod quote;
mod random;
mod rect;
mod rule;
mod run;
mod snapshot;
mod transform;
mod viewport;

pub use cells::Cells;
pub use engine::{EngineError, Jump, Options, jump};
pub use error::Error;
pub use files::{Format, GameState, WriteOptions, read, read_cancellable, write};
pub use grid::Grid;
pub use library::BuiltIn;
pub use limits::Limits;
pub use outcome::{Outcome, OutcomeBounds, OutcomeEnding, OutcomeStats};
pub use pattern::Pattern;
pub use random::BoardSize;
pub use rect::Rect;
pub use rule::Rule;
pub use run::{Ending, Run, Stats};
pub use viewport::{Bitmap, Viewport};
