//! The decisions of the two players, with no process, bus or clock.

mod export;
mod format_1;
mod helpers;
mod play;
mod posted;
mod verification;
