//! The Game of Life as a service.
//!
//! `model` folds events into the game's `state`, and `rules` lists what decides them: `commands`, `turns`, `queries`
//! and `replay`. All four work on a `board`, which is saved in a `checkpoint`. `classic` serves the classic routes.

mod allowance;
mod board;
mod checkpoint;
mod classic;
mod commands;
mod create;
mod error;
mod flat_out;
mod format_1;
mod jump;
mod log_line;
mod model;
mod past;
mod queries;
mod replay;
mod rules;
mod serve;
mod soup;
mod state;
mod stored_board;
mod turns;

pub use classic::DefaultGameArgs;
pub use model::Life;
pub use serve::{LifeArgs, run};
