use std::process::ExitCode;

use clap::Parser;
use warren_ledger::LedgerArgs;
use warren_process::ServiceArgs;

/// Small allocations were a seventh of the time under load.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Warren's ledger: compares, appends and publishes every game's events.
#[derive(Parser)]
#[command(name = "ledger", version)]
struct Cli {
    #[command(flatten)]
    ledger: LedgerArgs,
    #[command(flatten)]
    service: ServiceArgs,
}

fn main() -> ExitCode {
    let cli = Cli::parse();
    warren_process::launch("ledger", cli.service, async |context| warren_ledger::run(context, &cli.ledger).await)
}
