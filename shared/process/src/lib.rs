//! A Warren process from start to end: its common settings, its logs and traces, its health routes and its stop signal.

mod admin;
mod args;
mod launch;
mod logs;
mod signal;
mod trace_export;

pub use args::{ProcessArgs, QueueArgs, ServiceArgs};
pub use launch::{launch, run_process};
#[cfg(feature = "common-library")]
use warren_common_library as _;
