//! The Game of Life as a service.
//!
//! `model` folds events into the game's `state`, and `rules` lists what decides them: `commands`, `turns`, `queries`
//! and `replay`. All four work on a `board`, which is saved in a `checkpoint`. Earlier boards come from the
//! `timeline`. `classic` serves the classic routes, and `census` is the service's study.

mod allowance;
mod board;
mod census;
mod checkpoint;
mod classic;
mod commands;
mod create;
mod edits;
mod error;
mod flat_out;
mod format_1;
mod game_rule;
mod identify;
mod jump;
mod log_line;
mod model;
mod past;
mod paste;
mod pattern_file;
mod peak;
mod populations;
mod queries;
mod replay;
mod restore;
mod rules;
mod serve;
mod soup;
mod soups_and_objects;
mod state;
mod stored_board;
mod timeline;
mod turns;

pub use census::{CensusGame, CensusStudy};
pub use classic::DefaultGameArgs;
pub use model::Life;
pub use serve::{LifeArgs, run};
