//! A Warren process from start to end: its common settings, its logs, its health routes and its stop signal.

mod admin;
mod args;
mod launch;
mod logs;
mod signal;

pub use args::{ProcessArgs, QueueArgs, ServiceArgs};
pub use launch::{launch, run_process};
