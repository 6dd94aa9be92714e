//! Serves a game from its queues. Redelivery, leases, slices, deadlines and shutdown are handled here, once for all
//! games.
//!
//! Start at [`run`]. Each kind of message has a module: `commands`, `queries` and `turns`. They hand the game's part
//! of the work to a [`Handler`], which for any [`Rules`](warren_game::Rules) is the one in `rules_handler`.
//! [`run_study`] adds a queue of shards to those.

mod args;
mod commands;
mod handler;
mod job;
mod kept_jobs;
mod ledger_archive;
mod queries;
mod rules_handler;
mod serve;
mod slice_size;
mod study;
mod task;
mod turn;
mod turns;
mod worker;

pub use args::WorkerArgs;
pub use handler::{Handler, Role, TurnEnd};
pub use serve::{run, run_handler};
pub use study::run_study;
pub use turn::Turn;
