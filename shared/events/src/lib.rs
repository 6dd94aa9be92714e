//! The [`GameEvent`] that every game records, and the hash chain that links a game's events.
//! Knows no game's rules and does no I/O.

mod blob;
mod chain;
mod event;
mod import;
mod problem;
mod released;
mod status;
pub mod time;

pub use blob::{Binary, BlobId, Payload};
pub use chain::{ChainCheck, Flaw, Verification};
pub use event::{Draft, END_GAME, FAIL, Fields, GameEvent, LedgerEvent, NO_EVENT, RETRY, START_GAME, hash_of};
pub use import::{Arrival, IdempotencyKey};
pub use problem::{Problem, ProblemKind, deserialize, excerpt, from_value};
#[allow(deprecated)]
pub use released::{ledger, ledger::Manifest, service, summary::Summary};
pub use status::Status;
