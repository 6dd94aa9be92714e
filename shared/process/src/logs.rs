//! Logs, which go to standard error.

use std::io::IsTerminal;

use anyhow::Context;
use tracing_subscriber::EnvFilter;

use crate::args::{LogFormat, ProcessArgs};

pub(crate) fn start(args: &ProcessArgs) -> anyhow::Result<()> {
    // lapin reports every failed try at length, and the frames that it can log hold the password.
    let filter = EnvFilter::try_new(format!("{},lapin=off,amq_protocol=off,sqlx=error", args.log));
    let logs = tracing_subscriber::fmt()
        .with_env_filter(filter.context("WARREN_LOG is not a valid filter")?)
        .with_writer(std::io::stderr)
        .with_target(false);
    match args.log_format {
        LogFormat::Text => {
            logs.with_ansi(std::io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none()).init()
        }
        LogFormat::Json => logs.json().flatten_event(true).with_span_list(false).init(),
    }
    Ok(())
}
