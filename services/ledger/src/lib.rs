//! The ledger is the only writer of games. It accepts "these events come after event N" only while N is the game's last
//! event, records them, and publishes them to whoever is next. It knows no game's rules, and keeps nothing that
//! matters outside its database.
//!
//! | Module | Its job |
//! | --- | --- |
//! | `schedule`, `game_row`, `batch` | Decide what a change does. They are pure |
//! | `store` | SQL |
//! | `ledger` | One transaction: lock rows, decide, write, and hand messages to the `announcer` |
//! | `outbox`, `announcer` | Decide what to publish when, and publish it: each event at least once, and in order |
//! | `writer`, `requests` | Consume the queues |
//! | `sweep`, `backlog_sweep`, `cleanup` | Run on timers: send lost turns and events again, and delete what is unused |

mod announcer;
mod args;
mod backlog;
mod backlog_sweep;
mod batch;
mod cleanup;
mod effects;
mod game_row;
mod import;
mod ledger;
mod outbox;
mod outgoing;
mod released;
mod requests;
mod schedule;
mod serve;
mod spans;
mod store;
mod stored_game;
mod sweep;
mod turn_trace;
mod writer;

pub use args::LedgerArgs;
pub use serve::run;
