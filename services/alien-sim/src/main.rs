use std::process::ExitCode;

use clap::Parser;
use warren_alien_sim::AlienArgs;
use warren_process::ServiceArgs;
use warren_worker::WorkerArgs;

/// Plays alien invasions: takes turns, commands and queries from its queues.
#[derive(Parser)]
#[command(name = "alien-sim", version)]
struct Cli {
    #[command(flatten)]
    aliens: AlienArgs,
    #[command(flatten)]
    worker: WorkerArgs,
    #[command(flatten)]
    service: ServiceArgs,
}

fn main() -> ExitCode {
    let cli = Cli::parse();
    warren_process::launch("alien-sim", cli.service, async |context| {
        warren_alien_sim::run(context, &cli.aliens, &cli.worker).await;
        Ok(())
    })
}
