//! Consumes a worker's queues until the service stops.

use std::sync::Arc;

use tracing::info;
use warren_api::GameApi;
use warren_game::Rules;
use warren_messaging::{ServiceContext, topology};

use crate::commands::{self, Urgency};
use crate::kept_jobs::KeptJobs;
use crate::rules_handler::RulesHandler;
use crate::turn::TurnQueue;
use crate::worker::Worker;
use crate::{Handler, Role, WorkerArgs, queries, turns};

// How many messages to take from each queue before the first is acknowledged. The process's budget decides how many
// of them compute at once.
const SHORT_TURNS_PREFETCH: u16 = 256;
const COMMANDS_PREFETCH: u16 = 64;
const QUERIES_PREFETCH: u16 = 64;

const KEPT_JOBS: usize = 16;

/// Serves a game as `service`, which is one of those that its description names.
pub async fn run<R: Rules>(context: ServiceContext, rules: R, service: &'static str, args: &WorkerArgs) {
    let kept_jobs = Arc::new(KeptJobs::new(context.host.memory.clone(), KEPT_JOBS));
    let handler = Arc::new(RulesHandler::new(rules, kept_jobs.clone()));
    let role = Role { service, has_long_turns: R::Api::INFO.has_long_turns };
    tokio::select! {
        biased;
        () = run_handler(context, handler, role, args) => {}
        never = kept_jobs.drop_unwanted_jobs() => match never {},
    }
}

pub async fn run_handler(context: ServiceContext, handler: Arc<dyn Handler>, role: Role, args: &WorkerArgs) {
    let worker = Arc::new(Worker::new(context, handler, role, args));
    declare_queues(&worker, args).await;
    info!(service = role.service, "started");

    let long_turns_and_stops = async {
        if role.has_long_turns {
            tokio::join!(
                serve_turns(&worker, TurnQueue::Long, args.long_turns),
                serve_commands(&worker, Urgency::Stop)
            );
        }
    };
    tokio::join!(
        serve_turns(&worker, TurnQueue::Short, SHORT_TURNS_PREFETCH),
        serve_commands(&worker, Urgency::Ordinary),
        serve_queries(&worker),
        long_turns_and_stops,
    );
}

/// Declares the queues that the worker sends to, but does not consume.
pub(crate) async fn declare_queues(worker: &Worker, args: &WorkerArgs) {
    let recent = args.recent_queues.then(|| topology::recent(worker.handler.game()));
    for queue in [topology::ledger_append(), topology::dead_letters()].into_iter().chain(recent) {
        // If the broker is not there yet, the bus declares the queue when it connects.
        worker.service().bus.declare(&queue).await.ok();
    }
}

pub(crate) async fn serve_turns(worker: &Arc<Worker>, queue: TurnQueue, prefetch: u16) {
    let handle = |delivery| turns::handle(worker.clone(), delivery, queue);
    worker.service().serve(&queue.of(worker.role.service), prefetch, handle).await;
}

pub(crate) async fn serve_commands(worker: &Arc<Worker>, urgency: Urgency) {
    let queue = match urgency {
        Urgency::Ordinary => topology::commands(worker.role.service),
        Urgency::Stop => topology::stops(worker.role.service),
    };
    let shared = worker.clone();
    let handle = move |command, caller| commands::handle(shared.clone(), command, caller, urgency);
    worker.service().serve_requests(&queue, COMMANDS_PREFETCH, handle).await;
}

pub(crate) async fn serve_queries(worker: &Arc<Worker>) {
    let shared = worker.clone();
    let handle = move |query, caller| queries::handle(shared.clone(), query, caller);
    worker.service().serve_requests(&topology::queries(worker.handler.game()), QUERIES_PREFETCH, handle).await;
}
