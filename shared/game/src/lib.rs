//! What a game must provide to become a service, in the style of the Decider pattern.
//!
//! - [`Rules`] decides: from a command or a turn, it gives new events.
//! - [`Model`] evolves: it folds events into the game's state and status. Nothing else changes those.
//! - [`Replay`] plays a game again, so that [`verify`] can compare it with what is stored.
//!
//! A study gets all three from [`study`].
//!
//! This crate knows nothing of queues, leases or redelivery. `warren-worker` adds those.

mod answer;
mod context;
mod game;
#[cfg(feature = "scenario")]
mod memory_archive;
mod model;
mod rules;
#[cfg(feature = "scenario")]
mod scenario;
pub mod study;
mod verify;

pub use answer::{Answer, AnswerWriter};
pub use context::{Archive, Context, GameError};
pub use game::{Decision, Game};
pub use model::{Event, Model, Pace, TurnPlan};
pub use rules::{Depth, Job, NoJob, Replay, Rules, Slice, TurnStart};
#[cfg(feature = "scenario")]
pub use scenario::Scenario;
pub use verify::{check_same, verify, verify_links};
