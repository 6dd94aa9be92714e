//! The alien invasion as a service.
//!
//! A map, settings and a seed decide an invasion, so any round of it can be reached by playing it again. A long one is
//! also saved as it goes, so that a worker that takes it over need not start from the landing.
//!
//! `rules` is the way in. `commands` and `job` give events, `model` folds them into the `state`, and `replay` checks
//! them. All of those that need the engine get it from `load`. `trials` is the service's study.

mod args;
mod commands;
mod error;
mod events;
mod format_1;
mod job;
mod listed_fights;
mod load;
mod log_line;
mod model;
mod new_map;
mod queries;
mod replay;
mod reports;
mod rules;
mod service;
mod state;
mod trials;
mod warnings;

pub use args::AlienArgs;
pub use model::Aliens;
pub use service::run;
pub use state::State;
pub use trials::{TrialsGame, TrialsStudy};
