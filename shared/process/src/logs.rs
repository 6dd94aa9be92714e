//! Logs, which go to standard error.

use std::io::IsTerminal;

use anyhow::Context;
use tracing_subscriber::layer::SubscriberExt;
use tracing_subscriber::util::SubscriberInitExt;
use tracing_subscriber::{EnvFilter, Layer};

use crate::args::{LogFormat, ProcessArgs};
use crate::trace_export::TraceExport;

/// lapin reports every failed try at length, and the frames that it can log hold the password.
const QUIET_LIBRARIES: &str = "lapin=off,amq_protocol=off,sqlx=error";

pub(crate) fn start(args: &ProcessArgs, traces: Option<&TraceExport>) -> anyhow::Result<()> {
    let filter = EnvFilter::try_new(format!("{},{QUIET_LIBRARIES}", args.log));
    let filter = filter.context("WARREN_LOG is not a valid filter")?;
    let has_colour = std::io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none();
    let lines = tracing_subscriber::fmt::layer().with_writer(std::io::stderr).with_target(false);
    let lines = match args.log_format {
        // The compact form puts the message first, and the ids after it.
        LogFormat::Text => lines.compact().with_ansi(has_colour).boxed(),
        LogFormat::Json => lines.json().flatten_event(true).with_span_list(false).boxed(),
    };
    tracing_subscriber::registry().with(lines.with_filter(filter)).with(traces.map(TraceExport::layer)).init();
    Ok(())
}
