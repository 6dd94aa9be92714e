//! Runs one player as a service.

use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser};
use warren_api::three::service_of;
use warren_messaging::ServiceContext;
use warren_process::ServiceArgs;
use warren_three::Player;
use warren_worker::WorkerArgs;

use crate::model::Three;

/// One of the two players of the Game of Three: takes turns from its queue and replies.
#[derive(Parser)]
#[command(version)]
struct Cli {
    #[command(flatten)]
    worker: WorkerArgs,
    #[command(flatten)]
    service: ServiceArgs,
}

/// The `main` of both binaries.
pub fn main(me: Player) -> ExitCode {
    let matches = Cli::command().name(service_of(me)).get_matches();
    let cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    warren_process::launch(service_of(me), cli.service, async |context| {
        run(context, me, &cli.worker).await;
        Ok(())
    })
}

/// Serves until the service is stopped.
pub async fn run(context: ServiceContext, me: Player, args: &WorkerArgs) {
    warren_worker::run(context, Three { me }, service_of(me), args).await;
}
