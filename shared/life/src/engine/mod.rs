//! The engines that advance a board, and the choice between them. `docs/life-engines.md` explains each.
//!
//! - Engines: `dense`, `tiles` and `bytes`, which `stepper` puts behind one interface; `hashlife`; `small_tiles`.
//! - Choosing one: `counter` for a run; `jump`, `leg`, `hashing` and `costs` for a jump.
//! - A rule as vector instructions: `logic`, `circuit`, `positional` and `window`, on top of `simd`.

mod bytes;
#[cfg(test)]
mod choice_tests;
mod circuit;
mod costs;
mod counter;
mod dense;
pub(crate) mod error;
mod feature;
mod hashing;
mod hashlife;
mod jump;
mod leg;
mod logic;
pub(crate) mod polynomial;
mod pool;
mod positional;
mod resources;
#[cfg(test)]
mod rule_tests;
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
pub use jump::Jump;
pub use resources::Options;
pub(crate) use resources::Resources;
pub use simd::Simd;
pub(crate) use small_tiles::{PASS, Patch, SMALL_TILE_BYTES, SmallTiles};
pub(crate) use stepper::{Method, Stepper};
pub(crate) use surface::Surface;
pub(crate) use tick::Tick;
