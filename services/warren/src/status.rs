//! `warren status`: which of a server's services are up, and what waits in its queues.

use std::process::ExitCode;
use std::time::Duration;

use clap::Args;
use serde::Deserialize;
use serde_json::Value;

use crate::server::ServerArgs;
use crate::terminal::{self, BAD, GOOD, printable};

/// A server that takes longer over this is not well.
const TIMEOUT: Duration = Duration::from_secs(30);

pub const EXAMPLES: &str = "\
Examples:
  warren status
  warren status --server https://warren.example.org --json

The exit status is 0 if every game can be played, 1 if a part is down, and 2 if the server cannot be asked.";

#[derive(Args)]
pub struct StatusArgs {
    /// Print the answer as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    server: ServerArgs,
}

#[derive(Deserialize)]
struct System {
    version: String,
    bus: String,
    trouble: Option<String>,
    services: Vec<Service>,
    queues: Vec<Queue>,
}

#[derive(Deserialize)]
struct Service {
    name: String,
    replicas: u32,
}

#[derive(Deserialize)]
struct Queue {
    name: String,
    waiting: u32,
    consumers: u32,
}

pub fn run(args: &StatusArgs) -> anyhow::Result<ExitCode> {
    let server = args.server.named_or_usual()?;
    let answer: Value = server.json(server.get("/system").timeout(TIMEOUT))?;
    let system: System = warren_events::from_value(answer.clone())?;
    let code = if system.trouble.is_none() { ExitCode::SUCCESS } else { ExitCode::from(terminal::NEGATIVE) };
    if args.json {
        return terminal::print_json(&answer).map(|()| code);
    }
    let state = match system.trouble {
        None => format!("{GOOD}ready{GOOD:#}"),
        Some(trouble) => format!("{BAD}not ready{BAD:#}: {}", printable(trouble)),
    };
    let (version, bus) = (printable(system.version), printable(system.bus));
    terminal::print_line(format_args!("Warren {version} at {}, on the {bus} bus, is {state}.\n", server.address))?;
    let services = system.services.into_iter().map(|service| [service.name, service.replicas.to_string()]);
    terminal::print_table(["Service", "Replicas"], services)?;
    terminal::print_line("")?;
    let queues =
        system.queues.into_iter().map(|queue| [queue.name, queue.waiting.to_string(), queue.consumers.to_string()]);
    terminal::print_table(["Queue", "Waiting", "Consumers"], queues)?;
    Ok(code)
}
