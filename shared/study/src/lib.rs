//! A study is many independent plays with one result. Knows nothing of any game, or of brokers, HTTP or SQL.
//!
//! A [`Coordinator`] cuts a [`Study`] into shards, [`play_shard`] turns a shard into a tally, and the coordinator
//! merges the tallies. [`run`] passes shards to threads, and `warren-worker` passes them through a queue.

mod coordinator;
mod plan;
mod shard;
mod shard_size;
mod study;
mod threads;

pub use coordinator::Coordinator;
pub use plan::Plan;
pub use shard::{Shard, play_shard};
pub use study::{Cancelled, Plays, Study};
pub use threads::{run, thread_count};
