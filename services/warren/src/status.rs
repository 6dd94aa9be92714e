//! `warren status`: which of a server's services are up, and what waits in its queues.

use std::process::ExitCode;
use std::time::Duration;

use clap::Args;
use serde::Deserialize;
use serde_json::Value;
use warren_events::from_value;

use crate::server::{Address, ServerArgs};
use crate::terminal::{self, BAD, GOOD, printable};

/// A healthy server answers much sooner, so there is no point in the usual long wait.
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
    /// Why games cannot be played, if they cannot.
    #[serde(rename = "trouble")]
    outage: Option<String>,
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
    let server = args.server.named_or_default()?;
    // `--json` prints the whole answer, with any fields that `System` does not have.
    let answer: Value = server.json(server.get("/system").timeout(TIMEOUT))?;
    let system: System = from_value(answer.clone())?;
    let exit_code = if system.outage.is_none() { ExitCode::SUCCESS } else { ExitCode::from(terminal::NEGATIVE) };
    if args.json {
        terminal::print_json(&answer)?;
    } else {
        print_system(system, &server.address)?;
    }
    Ok(exit_code)
}

fn print_system(system: System, address: &Address) -> anyhow::Result<()> {
    let state = match system.outage {
        None => format!("{GOOD}ready{GOOD:#}"),
        Some(outage) => format!("{BAD}not ready{BAD:#}: {}", printable(outage)),
    };
    let version = printable(system.version);
    let bus = printable(system.bus);
    terminal::print_line(format_args!("Warren {version} at {address}, on the {bus} bus, is {state}.\n"))?;
    let services = system.services.into_iter().map(|service| [service.name, service.replicas.to_string()]);
    terminal::print_table(["Service", "Replicas"], services)?;
    terminal::print_line("")?;
    let queues =
        system.queues.into_iter().map(|queue| [queue.name, queue.waiting.to_string(), queue.consumers.to_string()]);
    terminal::print_table(["Queue", "Waiting", "Consumers"], queues)
}
