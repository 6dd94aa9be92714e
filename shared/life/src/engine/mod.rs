//! The engines that advance a board, and the choice between them. No result depends on the engine, the processor, the
//! number of threads, or how the work is sliced.
//!
//! # The engines
//!
//! A *pass* is the generations that an engine computes in one visit to each part of the board.
//!
//! | Module | What it suits | Memory |
//! | --- | --- | --- |
//! | `dense` | A finite grid that is small or well filled | Two bits for each cell of the grid |
//! | `tiles` | Chaos in open space, a huge sparse grid, or an infinite side | Only the tiles near live cells |
//! | `bytes` | Many states, a range above 1, or a twisted grid | A byte for each cell of a live tile |
//! | `hashlife` | A long jump far from any edge, under a rule of range 1 | Each distinct square once |
//! | `small_tiles` | The soups of a census, and `identify` | Only the tiles near live cells |
//!
//! The first three are *steppers*, which visit every generation, and `stepper` puts them behind one interface. All but
//! `small_tiles` share their work among the threads of `pool`.
//!
//! # The choice
//!
//! `Method::suiting` picks a stepper by looking at the board alone. A run keeps that stepper, unless the board is so
//! repetitive that HashLife is faster or is the only engine that can hold it. `counter` decides that.
//!
//! A jump is cut into *legs* by `jump`. Near an edge a leg uses a stepper, and the jump skips whole cycles once the
//! board is seen to repeat. In open space, and on a grid until life could reach an edge, `leg` goes by cost:
//!
//! 1. `costs` estimates what HashLife would spend before it has anything to reuse. HashLife gets a trial if tiles have
//!    several times that left to do.
//! 2. After the trial, and whenever its work has doubled, `hashing` compares its latest stride with what tiles would
//!    cost. HashLife gives way if it is clearly the slower.
//! 3. Tiles then work for a spell, which is longer each time, and step 1 is taken again.
//!
//! In open space, an engine that runs out of memory hands over to the other. `scripts/bench-jumps` checks these choices
//! by timing jumps of many lengths.
//!
//! # Rules as vector instructions
//!
//! The engines for bits add up neighbours with boolean logic, 512 cells at a time. In `logic`, B3/S23 has its own short
//! formula, and other rules that only count neighbours go through a table. `circuit` compiles any other two-state rule
//! on the 3x3 square into gates, `program` turns those into instructions, and `positional` runs them. A rule with `B0`
//! is two rules that take turns, so that the
//! background stays empty. `window` is the kernel that tiles and HashLife's leaves share, and `simd` compiles each
//! kernel for every instruction set.
//!
//! # Limits
//!
//! - The memory limit applies to each engine, and passing it is an error.
//! - HashLife knows no edges. So a board that only HashLife can hold stops at the memory limit when it touches one.
//! - A spaceship on a grid with one infinite side never repeats in place. Its jump therefore visits every generation.
//! - HashLife's remembered results are never saved, so a jump that goes on in another process has to learn them again.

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
mod program;
mod resources;
#[cfg(test)]
mod rule_tests;
mod shares;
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
