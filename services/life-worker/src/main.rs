use std::process::ExitCode;

use clap::Parser;
use warren_life_worker::LifeArgs;
use warren_service::ServiceArgs;
use warren_service::worker::WorkerArgs;

/// Plays the Game of Life: takes turns, commands and queries from its queues.
#[derive(Parser)]
#[command(name = "life-worker", version)]
struct Cli {
    #[command(flatten)]
    life: LifeArgs,
    #[command(flatten)]
    worker: WorkerArgs,
    #[command(flatten)]
    service: ServiceArgs,
}

fn main() -> ExitCode {
    let cli = Cli::parse();
    warren_service::launch("life-worker", cli.service, async |node| {
        warren_life_worker::run(node, &cli.life, &cli.worker).await
    })
}
