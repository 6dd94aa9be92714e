//! Three ways to advance a board, and the choice between them. `docs/life-engines.md` explains each.

#[cfg(test)]
mod choice_tests;
mod costs;
mod counter;
mod dense;
pub(crate) mod error;
mod hashing;
mod hashlife;
mod jump;
mod leg;
mod logic;
pub(crate) mod polynomial;
mod pool;
mod resources;
mod simd;
mod small_tiles;
mod stepper;
mod surface;
#[cfg(test)]
pub(crate) mod tests;
mod tick;
mod tiles;
mod tree_tick;
mod variety;
mod window;

pub(crate) use counter::Counter;
pub use error::EngineError;
pub(crate) use jump::jump_cells;
pub use jump::{Jump, jump};
pub use resources::Options;
pub(crate) use resources::Resources;
pub use simd::Simd;
pub(crate) use small_tiles::{PASS, Patch, SMALL_TILE_BYTES, SmallTiles};
pub(crate) use stepper::Method;
pub(crate) use surface::Surface;
pub(crate) use tick::Tick;
pub(crate) use tiles::Tiles;
