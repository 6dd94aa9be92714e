//! The messages between Warren's services, and the limits that keep each of them small.
//!
//! A game's own types (its commands, settings, state and result) pass through here as JSON, since the ledger stores
//! and forwards them without knowing any game. `warren-api` describes them.

mod change;
mod ids;
pub mod limits;
mod manifest;
mod released;
mod request;
mod service;
mod shard;
mod summary;
mod trace_parent;
mod turn;
mod verification;

pub use change::{Action, Change, DeletionNotice, GiveBackReason, Next, Proposal, Receipt, Update, Verdict};
pub use ids::{ChainId, CommandId, GameId, Ticket};
pub use manifest::{GameManifest, ImportedChainCheck};
pub use request::{BlobChunk, Cursor, EventPage, EventQuery, GamePage, GameQuery, LedgerRequest};
pub use service::{Command, Document, Query, Question};
pub use shard::{PlayedShard, ShardReply, ShardRequest};
pub use summary::{GameSummary, Progress, WorkerProgress};
pub use trace_parent::TraceParent;
pub use turn::{Due, GameRecord, Head, NextTurn, TurnHeader};
pub use verification::VerificationReport;
