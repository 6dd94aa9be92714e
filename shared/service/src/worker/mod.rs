//! The loop that makes a [`Game`] a service. Redelivery, leases, poison and shutdown are handled here, once.

mod commands;
mod desk;
mod queries;
mod turns;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use clap::Args;
use serde::de::DeserializeOwned;
use tokio::sync::{Mutex, RwLock, Semaphore};
use tracing::info;
use warren_events::ledger::{Action, Record, Ticket, Verdict};
use warren_events::{Problem, ProblemKind};

use self::desk::Desk;
use crate::{Client, Context, Game, Node, Standing, topology};

const SHORT_TURNS_AT_ONCE: u16 = 64;
/// For a service without long turns, whose turns need no threads.
const INSTANT_TURNS_AT_ONCE: u16 = 256;
const COMMANDS_AT_ONCE: u16 = 64;
/// Fewer, since a query may hold a whole board or map.
const QUERIES_AT_ONCE: u16 = 16;
const GAME_LOCKS: usize = 64;

#[derive(Args, Clone)]
pub struct WorkerArgs {
    /// Keep each game's last 1,000 events in a `recent.*` queue, to read in the RabbitMQ UI
    #[arg(long, env = "WARREN_RECENT_QUEUES")]
    pub recent_queues: bool,
    /// How many long turns (jumps, flat-out runs, big invasions) to work on at once
    #[arg(long, env = "WARREN_LONG_TURNS", default_value_t = 2, value_parser = clap::value_parser!(u16).range(1..))]
    pub long_turns: u16,
    /// The most threads for one job [default: one for each core]
    #[arg(long, env = "WARREN_THREADS", default_value_t = 0, hide_default_value = true)]
    pub threads: usize,
    /// A game fails if one of its turns computes for longer than this
    #[arg(long, env = "WARREN_MAX_JOB_SECONDS", default_value_t = 3600, value_name = "SECONDS")]
    pub max_job_seconds: u32,
}

/// Which service a worker is.
#[derive(Clone, Copy)]
pub struct Role {
    pub service: &'static str,
    /// If not, every turn must be over in microseconds and leave the archive alone: it gets no thread of its own.
    pub has_long_turns: bool,
}

struct Worker<G> {
    game: G,
    role: Role,
    client: Client,
    max_job: Duration,
    /// The prefetch bounds long turns too, but starts afresh after a reconnection while they go on.
    long_slots: Semaphore,
    /// Turns share it, except one suspected of killing workers, so that it takes no other game's attempts with it.
    company: RwLock<()>,
    /// Commands for one game queue up here, rather than take the game from each other.
    game_locks: [Mutex<()>; GAME_LOCKS],
}

/// Serves the game until the node is stopped.
pub async fn run<G: Game>(node: Node, game: G, role: Role, args: &WorkerArgs) {
    let worker = Arc::new(Worker {
        game,
        role,
        client: Client::new(node.clone()),
        max_job: Duration::from_secs(args.max_job_seconds.into()),
        long_slots: Semaphore::new(args.long_turns.into()),
        company: RwLock::new(()),
        game_locks: std::array::from_fn(|_| Mutex::new(())),
    });
    let recent = args.recent_queues.then(|| topology::recent(G::NAME));
    for queue in [topology::ledger_append(), topology::dead_letters()].into_iter().chain(recent) {
        // If the broker is not there yet, the bus declares it on connecting.
        node.bus.declare(&queue).await.ok();
    }
    info!(service = role.service, "started");

    let turns = async |long: bool, prefetch: u16| {
        if !long || role.has_long_turns {
            let queue = topology::turns(role.service, long);
            node.serve(&queue, prefetch, |delivery| worker.clone().take_turn(delivery, long)).await;
        }
    };
    let (for_commands, for_queries) = (worker.clone(), worker.clone());
    let (commands, queries) = (topology::commands(role.service), topology::queries(G::NAME));
    tokio::join!(
        turns(false, if role.has_long_turns { SHORT_TURNS_AT_ONCE } else { INSTANT_TURNS_AT_ONCE }),
        turns(true, args.long_turns),
        node.answer_requests(&commands, COMMANDS_AT_ONCE, move |command, _| for_commands.clone().obey(command)),
        node.answer_requests(&queries, QUERIES_AT_ONCE, move |query, _| for_queries.clone().answer(query)),
    );
}

impl<G: Game> Worker<G> {
    /// Runs the game's code on a blocking thread, so that heartbeats go on, and cancels it after `limit`.
    async fn think<T: Send + 'static>(
        self: &Arc<Self>,
        desk: &Arc<Desk>,
        limit: Duration,
        work: impl FnOnce(&G, &Context) -> Result<T, Problem> + Send + 'static,
    ) -> Result<T, Problem> {
        let (worker, shared, span) = (self.clone(), desk.clone(), tracing::Span::current());
        let mut thinking = tokio::task::spawn_blocking(move || span.in_scope(|| worker.guarded(&shared, work)));
        let finished = match tokio::time::timeout(limit, &mut thinking).await {
            Ok(finished) => finished,
            Err(_) => {
                desk.cancel.store(true, Ordering::Relaxed);
                thinking.await
            }
        };
        finished.map_err(Problem::internal)?
    }

    /// Runs the game's code here and now. A panic is that game's trouble, not the service's.
    fn guarded<T>(&self, desk: &Desk, work: impl FnOnce(&G, &Context) -> Result<T, Problem>) -> Result<T, Problem> {
        catch_unwind(AssertUnwindSafe(|| work(&self.game, &desk.context()))).unwrap_or_else(|panic| {
            let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
            Err(Problem::internal(format!("{} has a bug: {}", self.role.service, message.unwrap_or("it panicked"))))
        })
    }

    /// Renews the lease for as long as `work` takes. A refused renewal, or a stop, cancels the work.
    async fn under_lease<T>(&self, desk: &Desk, lease: Ticket, work: impl Future<Output = T>) -> T {
        let node = &self.client.node;
        let renewing = async {
            loop {
                tokio::time::sleep(node.timing.renewal).await;
                let renewal = self.client.change(desk.game_id, Action::Renew { lease });
                // An outage is no refusal: the work goes on, and may still be wanted afterwards.
                if let Ok(Ok(Verdict::Stale | Verdict::Deleted)) =
                    tokio::time::timeout(node.timing.lease / 2, renewal).await
                {
                    break;
                }
            }
        };
        let mut work = std::pin::pin!(work);
        tokio::select! {
            done = &mut work => return done,
            _ = node.stop.run_until_cancelled(renewing) => desk.cancel.store(true, Ordering::Relaxed),
        }
        work.await
    }

    /// The game's record, if there is one. A game of another kind is not found.
    async fn record(&self, game_id: uuid::Uuid) -> Result<Option<Record>, Problem> {
        match self.client.game(game_id).await {
            Ok(record) if record.summary.game == G::NAME => Ok(Some(record)),
            Ok(Record { summary, .. }) => {
                let detail = format!("game {game_id} is a game of {}, not of {}", summary.game, G::NAME);
                Err(Problem::new(ProblemKind::NotFound, detail))
            }
            Err(problem) if problem.kind == ProblemKind::NotFound => Ok(None),
            Err(problem) => Err(problem),
        }
    }
}

fn read_state<State: DeserializeOwned>(state: serde_json::Value) -> Result<State, Problem> {
    serde_json::from_value(state)
        .map_err(|error| Problem::internal(format!("the game's state cannot be read: {error}")))
}

fn standing<State: DeserializeOwned>(record: Option<Record>) -> Result<Option<Standing<State>>, Problem> {
    record.map(|record| Ok(Standing { summary: record.summary, state: read_state(record.turn.state)? })).transpose()
}
