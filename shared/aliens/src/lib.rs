//! The alien invasion: maps, rules and a generator. Knows nothing of brokers, HTTP or SQL.
//!
//! A map, settings and a seed decide an invasion. Neither threads nor the slices that it is played in change it.
//! Wherever a function takes `threads`, 0 means one for each core.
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
