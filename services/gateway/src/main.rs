use std::process::ExitCode;

use clap::Parser;
use warren_gateway::{GatewayArgs, Listeners};
use warren_process::ServiceArgs;

/// Warren's HTTP gateway: turns requests into messages, and serves the web page.
#[derive(Parser)]
#[command(name = "gateway", version)]
struct Cli {
    #[command(flatten)]
    gateway: GatewayArgs,
    #[command(flatten)]
    service: ServiceArgs,
}

fn main() -> ExitCode {
    let cli = Cli::parse();
    warren_process::launch("gateway", cli.service, async |context| {
        warren_gateway::run(context, Listeners::bind(&cli.gateway).await?, &cli.gateway).await
    })
}
