//! The ledger is the only writer of games. It accepts "these events come after event N" only while N is the game's last
//! event, records them, and publishes them to whoever is next. It knows no game's rules, and keeps nothing that
//! matters outside its database.
//!
//! | Module | Its job |
//! | --- | --- |
//! | `schedule`, `game_row`, `batch` | Decide what a change does. They are pure |
//! | `store` | SQL |
//! | `ledger` | One transaction: lock rows, decide, write, and hand messages to the `announcer` |
//! | `writer`, `requests` | Consume the queues |
//! | `sweep`, `cleanup` | Run on timers: send lost turns again, and delete what is no longer needed |

mod announcer;
mod args;
mod batch;
mod cleanup;
mod effects;
mod game_row;
mod import;
mod ledger;
mod released;
mod requests;
mod schedule;
mod serve;
mod store;
mod stored_game;
mod sweep;
mod writer;

pub use args::LedgerArgs;
pub use serve::run;
