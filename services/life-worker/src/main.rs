use std::process::ExitCode;

use clap::Parser;
use warren_life_worker::LifeArgs;
use warren_process::ServiceArgs;
use warren_worker::WorkerArgs;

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
    warren_process::launch("life-worker", cli.service, async |context| {
        warren_life_worker::run(context, &cli.life, &cli.worker).await
    })
}
