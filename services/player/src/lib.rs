//! The two players of the Game of Three. Both run the same [`Three`], each as its own player.
//!
//! `rules` turns commands and turns into events, and `model` folds the events into the game's `state`.

mod commands;
mod model;
mod posted;
mod refusal;
mod replay;
mod rules;
mod service;
mod state;

pub use model::Three;
pub use service::{main, run};
pub use warren_api::three::Score;
