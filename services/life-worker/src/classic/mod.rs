//! The classic routes: one queue of game states, and one default game whose generations go into it.
//!
//! This module is a client of the Life service like any other. The default game is an ordinary paced game, pinned so
//! that retention spares it. `feeder` follows it and puts each generation in the `queue`, and `take` gives them out.
//!
//! The queue and the ledger cannot be written together, so a generation may go in twice. Each carries a tag, and the
//! `cursor` notes which have been taken, so that a repeat is dropped on the way out.

mod args;
mod cursor;
mod default_game;
mod feeder;
mod queue;
mod requests;
mod take;

pub use args::DefaultGameArgs;
pub use requests::serve;
