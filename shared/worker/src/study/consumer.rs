//! Takes shards from their queue, plays them, and answers their coordinators.

use std::sync::{Arc, LazyLock};
use std::time::Duration;

use prometheus::HistogramVec;
use tracing::field::Empty;
use tracing::{Instrument, info_span};
use warren_api::GameApi;
use warren_events::{Binary, Payload, Problem, ProblemKind, Status};
use warren_game::Context;
use warren_game::study::{ShardEngine, StudyGame};
use warren_host::{Cancel, CancelReason, Lane};
use warren_messaging::{Caller, metrics, topology, trace};
use warren_protocol::{GameId, PlayedShard, ShardReply, ShardRequest};

use crate::kept_jobs::{GameVersion, KeptJobs};
use crate::task;
use crate::worker::Worker;

/// A shard stops after about a second if it can, so this is in effect the limit for a single play.
const LONGEST_PLAY: Duration = Duration::from_secs(120);
/// Longer than most shards take, so that the ledger is asked only about slow ones.
const STATUS_CHECK_INTERVAL: Duration = Duration::from_secs(3);

static SHARD_SECONDS: LazyLock<HistogramVec> =
    LazyLock::new(|| metrics::seconds("warren_shard_seconds", "Shards played, and how long they took", &["game"]));

pub(super) struct ShardConsumer<G: StudyGame> {
    worker: Arc<Worker>,
    game: Arc<G>,
    threads: u16,
    idle_engines: KeptJobs<ShardEngine<G>>,
}

impl<G: StudyGame> ShardConsumer<G> {
    /// Keeps engines for up to `studies` studies.
    pub async fn serve(worker: Arc<Worker>, game: Arc<G>, threads: u16, studies: u16) {
        let service = worker.service().clone();
        let idle_engines = KeptJobs::new(service.host.memory.clone(), usize::from(threads) * usize::from(studies));
        let consumer = Arc::new(Self { worker, game, threads, idle_engines });
        let shared = consumer.clone();
        let handle = move |request, caller| shared.clone().handle(request, caller);
        let queue = topology::shards(G::Api::INFO.name);
        tokio::select! {
            biased;
            // With a larger prefetch, a shard could wait here while another worker is idle.
            () = service.serve_requests(&queue, threads, handle) => {}
            never = consumer.idle_engines.drop_unwanted_jobs() => match never {},
        }
    }

    async fn handle(self: Arc<Self>, request: ShardRequest, caller: Caller) {
        // A shard that kills its workers would otherwise go round them for ever. Its coordinator counts the attempts.
        if caller.is_redelivered() {
            return caller.reply(Ok(ShardReply::Abandoned)).await;
        }
        let service = self.worker.role.service;
        let span = info_span!("shard", service, game_id = %request.game_id, trace_id = Empty);
        trace::begin(&span, caller.traceparent().as_ref());
        let outcome = self.play_while_wanted(request).instrument(span.clone()).await;
        trace::note_outcome(&span, &outcome);
        caller.reply(outcome.map(ShardReply::Played)).await;
    }

    async fn play_while_wanted(self: Arc<Self>, request: ShardRequest) -> Result<PlayedShard, Problem> {
        let game_id = request.game_id;
        let cancel = Cancel::default();
        let context = Context { cancel: cancel.clone(), lane: Lane::Shard, ..self.worker.game_context(game_id) };
        let mut playing = Box::pin(task::spawn(self.worker.role.service, &cancel, self.clone().play(request, context)));
        let reason = tokio::select! {
            biased;
            outcome = &mut playing => return outcome,
            () = self.worker.service().stop.cancelled() => CancelReason::ShuttingDown,
            () = tokio::time::sleep(LONGEST_PLAY) => CancelReason::Deadline,
            () = self.until_study_stops(game_id) => CancelReason::CallerLeft,
        };
        cancel.cancel(reason);
        let outcome = playing.await;
        if reason == CancelReason::Deadline && outcome.is_err() {
            let seconds = LONGEST_PLAY.as_secs();
            return Err(Problem::past_limit(format!("one of its plays took more than the limit of {seconds} s")));
        }
        outcome
    }

    async fn play(self: Arc<Self>, request: ShardRequest, context: Context) -> Result<PlayedShard, Problem> {
        if context.host.memory.is_short() {
            return Err(Problem::overloaded("a game needs the memory (WARREN_MEMORY_MB)"));
        }
        // An engine depends only on the settings, so it stays good as its study moves on.
        let version = GameVersion { game_id: request.game_id, sequence: 0, state: request.settings.clone() };
        let mut engine = match self.idle_engines.take(&version) {
            Some(engine) => engine,
            None => self.new_engine(&request, &context).await?,
        };
        let mut played = engine.play(&request, self.threads, &context).await?;
        self.idle_engines.keep(version, engine);

        let seconds = Duration::from_micros(played.microseconds).as_secs_f64();
        SHARD_SECONDS.with_label_values(&[G::Api::INFO.name]).observe(seconds);
        if let Payload::Inline(Binary(json)) = played.tally {
            played.tally = self.worker.client.blobs().pack(json).await?;
        }
        Ok(played)
    }

    /// Makes room, if need be, by dropping the engines of other studies.
    async fn new_engine(&self, request: &ShardRequest, context: &Context) -> Result<ShardEngine<G>, Problem> {
        loop {
            match ShardEngine::new(&*self.game, request, context).await {
                Err(problem) if problem.kind == ProblemKind::Overloaded && self.idle_engines.drop_oldest() => {}
                outcome => return outcome,
            }
        }
    }

    async fn until_study_stops(&self, game_id: GameId) {
        loop {
            tokio::time::sleep(STATUS_CHECK_INTERVAL).await;
            // During an outage the work goes on, since it may still be wanted afterwards.
            if let Ok(record) = self.worker.client.find_game(game_id).await
                && record.is_none_or(|record| record.summary.status != Status::Running)
            {
                return;
            }
        }
    }
}
