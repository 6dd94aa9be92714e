//! The decisions of the alien invasion's service, with no process, bus or clock.

mod budget;
mod commands;
mod export;
mod format_1;
mod helpers;
mod pasted;
mod play;
mod queries;
mod trials;
mod verification;
