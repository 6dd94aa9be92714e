//! The alien invasion: maps, rules and a generator. Knows nothing of brokers, HTTP or SQL.
//!
//! A map, settings and a seed decide an invasion. Neither threads nor the slices that it is played in change it.
//! Wherever a function takes `threads`, 0 means one for each core.
//!
//! On a large map most of the time goes in waiting for memory, so the speed comes from these:
//!
//! - A short name is one cell of 16 bytes, which `names` hashes, compares and copies whole.
//! - The parser finds `=` and line ends 64 bytes at a time, and prefetches the table slots that it is about to read.
//! - A city's open roads and its count of aliens lie together in 20 bytes. Aliens choose their roads in batches, while
//!   their cities are being fetched.
//! - Each draw depends only on the seed, the round and the alien. So under rules 2, each thread moves the aliens of its
//!   own band of cities, without locks.
//!
//! ```
//! use std::sync::{Arc, atomic::AtomicBool};
//! use warren_aliens::{Invasion, Limits, Map, Rules, Settings};
//!
//! let map = Map::parse(b"Ash\n", &Limits::MAX, 1)?;
//! let mut invasion = Invasion::new(Arc::new(map), Settings::new(2, Rules::AliensMove, 7), &Limits::MAX, 1)?;
//! while !invasion.is_finished() {
//!     invasion.advance(100, &AtomicBool::new(false))?;
//! }
//! let story: Vec<String> = invasion.fights_after(0).map(|fight| fight.to_string()).collect();
//! assert_eq!(story, ["Ash has been destroyed by alien 1 and alien 2!"]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod cache;
mod cancel;
mod decimal;
mod error;
mod excerpt;
mod generate;
mod invasion;
mod layout;
mod limits;
mod map;
mod name_index;
mod names;
mod parse;
mod pasted;
mod pool;
mod random;
mod report;
mod roads;
mod settings;
mod stray_text;
mod trials;
mod warnings;
mod workers;
mod write;

pub use cancel::Cancelled;
pub use error::Error;
pub use generate::Generator;
pub use invasion::Invasion;
pub use layout::{Layout, Place};
pub use limits::Limits;
pub use map::Map;
pub use parse::from_utf16;
pub use pasted::clean_pasted_map;
pub use report::{Fight, Move, Outcome};
pub use settings::{Rules, Settings};
pub use trials::{
    AlienCounts, Share, Spread, TrialChoices, TrialGoal, TrialPlan, TrialPoint, TrialReport, TrialTally, Trials,
};
