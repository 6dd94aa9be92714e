//! How Warren's services consume their queues ([`ServiceContext`]) and call each other ([`Client`]).
//! [`topology`] names every queue.

mod blob_cache;
mod blob_writer;
mod blobs;
mod caller;
mod change_batcher;
mod client;
mod consume;
mod context;
mod conversation;
mod event_writer;
mod log_limit;
mod message;
pub mod metrics;
mod released;
mod requester;
mod timing;
pub mod topology;
pub mod trace;

pub use blob_writer::BlobWriter;
pub use blobs::{Blobs, with_reservation};
pub use caller::{Caller, CallerGone};
pub use client::{Addressee, Client};
pub use context::{Profile, ServiceContext};
pub use conversation::Conversation;
pub use event_writer::EventWriter;
pub use log_limit::LogLimit;
pub use message::json_message;
pub use timing::Timing;
