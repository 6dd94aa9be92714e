//! The production ledger and workers on a bus that drops, repeats, delays and reorders, with crashes at any point.
//!
//! Everything runs on one thread and on Tokio's paused clock, so a seed fixes every message and its time.
//! `WARREN_SEED=17 cargo test --test simulation no_game_is_lost` replays one seed, and `WARREN_SEED=1-1000` tries more.
//!
//! It also covers how long jobs and studies share workers, a clock that is set back, turns and shards that kill their
//! worker, and the classic queue. One test defeats the ledger's comparison, to show that a fork would be caught.

mod announcements;
mod classic;
mod counting;
mod flaky;
mod poison;
mod scheduling;
mod storm;
mod studies;
mod subscriber;
mod summing;
mod user;
mod world;
