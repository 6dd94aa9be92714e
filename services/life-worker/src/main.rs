use std::process::ExitCode;

use clap::Parser;
use warren_life::Simd;
use warren_life_worker::LifeArgs;
use warren_process::ServiceArgs;
use warren_worker::WorkerArgs;

/// Plays the Game of Life: takes turns, commands and queries from its queues.
#[derive(Parser)]
#[command(name = "life-worker", version)]
struct Cli {
    #[command(flatten)]
    life: LifeArgs,
    /// The widest instructions to use: portable, neon, avx2 or avx512. It changes no result
    #[arg(long, env = "WARREN_SIMD")]
    simd: Option<Simd>,
    #[command(flatten)]
    worker: WorkerArgs,
    #[command(flatten)]
    service: ServiceArgs,
}

fn main() -> ExitCode {
    let cli = Cli::parse();
    if let Some(simd) = cli.simd {
        simd.allow_no_wider();
    }
    warren_process::launch("life-worker", cli.service, async |context| {
        warren_life_worker::run(context, &cli.life, &cli.worker).await
    })
}
