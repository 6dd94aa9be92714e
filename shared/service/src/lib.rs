//! What Warren's services share: settings, logs and shutdown ([`launch`]), the names of queues ([`topology`]), a
//! [`Client`] for asking each other, and the [`worker`] loop that turns a [`Game`] into a service.

pub mod admin;
mod client;
mod game;
mod launch;
mod node;
mod timing;
pub mod topology;
mod verify;
pub mod worker;

pub use client::Client;
pub use game::{Answer, Archive, Context, Game, Standing};
pub use launch::{ProcessArgs, Profile, QueueArgs, ServiceArgs, launch, run_process};
pub use node::{Node, json_message};
pub use timing::Timing;
pub use verify::{agree, verify, verify_links};
