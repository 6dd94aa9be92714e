//! The Game of Life: rules, pattern files and engines. Knows nothing of brokers, HTTP or SQL.

mod cells;
mod error;
mod grid;
mod limits;
mod node;
mod pattern;
mod rule;

pub use cells::{Cells, Rect};
pub use error::Error;
pub use grid::Grid;
pub use limits::Limits;
pub use pattern::Pattern;
pub use rule::Rule;
