//! Consumes a study's queues until the service stops.

use std::sync::Arc;

use warren_api::GameApi;
use warren_game::study::{StudyGame, StudyRules};
use warren_messaging::{Client, ServiceContext, topology};

use super::consumer::ShardConsumer;
use super::sender::ShardSender;
use crate::commands::Urgency;
use crate::kept_jobs::KeptJobs;
use crate::rules_handler::RulesHandler;
use crate::serve::{declare_queues, serve_commands, serve_queries, serve_turns};
use crate::turn::TurnQueue;
use crate::worker::Worker;
use crate::{Role, WorkerArgs};

/// How many studies of one kind a worker coordinates at once. Any others take turns with them.
const COORDINATORS: u16 = 16;

/// Serves a study beside the service's other game. They share no queue and no slot.
pub async fn run_study<G: StudyGame>(context: ServiceContext, game: G, args: &WorkerArgs) {
    let name = G::Api::INFO.name;
    let threads = u16::try_from(warren_study::thread_count(args.threads)).unwrap_or(u16::MAX);
    let game = Arc::new(game);
    let sender = ShardSender::new(Client::new(context.clone()), topology::shards(name), threads);
    let rules = StudyRules::new(game.clone(), Arc::new(sender));
    // A coordinator is never worth keeping between turns, so there is room for none.
    let handler = RulesHandler::new(rules, Arc::new(KeptJobs::new(context.host.memory.clone(), 0)));
    let role = Role { service: name, has_long_turns: true };
    let args = WorkerArgs { long_turns: COORDINATORS, ..args.clone() };
    let worker = Arc::new(Worker::new(context, Arc::new(handler), role, &args));
    declare_queues(&worker, &args).await;
    // A coordinator may start before the consumer does, and a shard that is sent to no queue would be lost.
    worker.service().bus.declare(&topology::shards(name)).await.ok();
    tokio::join!(
        serve_turns(&worker, TurnQueue::Long, COORDINATORS),
        serve_commands(&worker, Urgency::Ordinary),
        serve_commands(&worker, Urgency::Stop),
        serve_queries(&worker),
        ShardConsumer::serve(worker.clone(), game, threads, COORDINATORS),
    );
}
