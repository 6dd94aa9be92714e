//! What Warren's services say to each other: the [`GameEvent`], its hash chain, and the messages around it.
//! Knows no game's rules and does no I/O.

mod blob;
mod chain;
mod event;
pub mod ledger;
mod manifest;
mod problem;
pub mod service;
mod summary;
pub mod time;

pub use blob::{Binary, BlobId, Payload};
pub use chain::{ChainCheck, Flaw, Verification, hash_of};
pub use event::{Draft, END_GAME, FAIL, Fields, GameEvent, NO_EVENT, RETRY, START_GAME};
pub use manifest::{Arrival, IdempotencyKey, Manifest};
pub use problem::{Problem, ProblemKind, excerpt, from_value};
pub use summary::{Status, Summary};
