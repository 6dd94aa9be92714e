//! Runs invasions as a service.

use warren_aliens::Limits;
use warren_api::aliens::SERVICE;
use warren_messaging::ServiceContext;
use warren_worker::WorkerArgs;

use crate::args::AlienArgs;
use crate::model::Aliens;

/// Serves until the service is stopped.
pub async fn run(context: ServiceContext, args: &AlienArgs, worker_args: &WorkerArgs) {
    let limits = Limits { cities: args.max_cities, aliens: args.max_aliens };
    warren_worker::run(context, Aliens::new(limits, worker_args.threads), SERVICE, worker_args).await;
}
