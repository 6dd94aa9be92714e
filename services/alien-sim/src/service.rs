//! Runs invasions and trials as a service.

use warren_aliens::Limits;
use warren_api::aliens::SERVICE;
use warren_messaging::ServiceContext;
use warren_worker::WorkerArgs;

use crate::args::AlienArgs;
use crate::model::Aliens;
use crate::trials::TrialsGame;

/// Serves until the service is stopped.
pub async fn run(context: ServiceContext, args: &AlienArgs, worker_args: &WorkerArgs) {
    let limits = Limits { cities: args.max_cities, aliens: args.max_aliens };
    tokio::join!(
        warren_worker::run(context.clone(), Aliens::new(limits, worker_args.threads), SERVICE, worker_args),
        warren_worker::run_study(context, TrialsGame::new(limits, worker_args.threads), worker_args),
    );
}
