//! The service framework of release 0.1.0. Programs that were written against it keep working through this crate, and
//! Warren itself does not use it.
//!
//! | In place of | Use |
//! | --- | --- |
//! | `Game`, `Context`, `verify` | `warren-game` |
//! | `worker` | `warren-worker` |
//! | `Node`, `Client`, `topology`, `admin` | `warren-messaging` |
//! | `launch`, `run_process` and their arguments | `warren-process` |
#![allow(deprecated)]

mod client;
mod game;
mod game_as_handler;
mod rules_as_game;
pub mod topology;
mod verify;

pub use client::Client;
pub use game::{Answer, Archive, Context, Game, Standing};
pub use verify::{agree, verify, verify_links};
pub use warren_messaging::{Profile, Timing, json_message};
pub use warren_process::{ProcessArgs, QueueArgs, ServiceArgs, launch, run_process};

#[deprecated(note = "renamed to `warren_messaging::ServiceContext`")]
pub type Node = warren_messaging::ServiceContext;

pub mod admin {
    pub use warren_messaging::metrics::{as_text as metrics, counter, gauge, seconds};
}

pub mod worker {
    pub use warren_worker::{Role, WorkerArgs};

    pub use crate::game_as_handler::run;
}
