//! A study's turn. It plays nothing: it keeps the queue of shards filled, and records the tally about once a second.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use bytes::Bytes;
use futures::StreamExt;
use futures::future::BoxFuture;
use futures::stream::FuturesUnordered;
use serde_json::Value;
use tokio::time::Instant;
use warren_api::Decimal;
use warren_api::study::{ShardRecord, StudyEnding, StudyEvent, StudyProgress};
use warren_events::{BlobId, Problem};
use warren_protocol::{PlayedShard, ShardRequest};
use warren_study::{Coordinator, Shard, Study};

use super::checkpoint::{StudyCheckpoint, json_bytes};
use super::coordinator_budget::CoordinatorMemory;
use super::model::StudyRules;
use super::queue::ShardQueue;
use super::study_game::{Settings, StudyGame, Tally};
use crate::game::json;
use crate::{Context, Decision, Game, GameError, Job, Slice};

const RECORD_INTERVAL: Duration = Duration::from_secs(1);
/// A worker that has not answered for this long is taken to have left.
const LONGEST_SILENCE: Duration = Duration::from_secs(60);
/// A larger tally takes more than a millisecond to read and merge.
const SMALL_TALLY_BYTES: usize = 64 << 10;
/// This keeps an event below the ledger's size limit for one.
const SHARDS_PER_EVENT: usize = 1_000;

pub struct StudyJob<G: StudyGame> {
    coordinator: Coordinator<G::Study>,
    settings: Value,
    queue: Arc<dyn ShardQueue>,
    answers: FuturesUnordered<BoxFuture<'static, Result<ShardAnswer, Problem>>>,
    /// Shards that have been answered and are in no event yet, by position.
    unrecorded: BTreeMap<u64, ShardRecord>,
    recorded_at: Instant,
    /// For each worker that is taking part: its threads, and when it last answered.
    workers: BTreeMap<String, (u16, Instant)>,
    memory: CoordinatorMemory,
}

struct ShardAnswer {
    shard: Shard,
    played: PlayedShard,
    tally_json: Bytes,
}

/// For the tally so far, and for those that wait to be merged into it.
pub(super) fn coordinator_bytes<G: StudyGame>(study: &G::Study) -> u64 {
    2 * G::tally_bytes(study)
}

pub(super) async fn store_checkpoint<G: StudyGame>(
    study: &G::Study,
    tally: &Tally<G>,
    context: &Context,
) -> Result<StudyCheckpoint, Problem> {
    StudyCheckpoint::store(tally, || json_bytes(&G::whole_result(study, tally)), context).await
}

impl<G: StudyGame> StudyJob<G> {
    pub(super) async fn start(
        rules: &StudyRules<G>,
        game: &Game<StudyRules<G>>,
        context: &Context,
    ) -> Result<Self, Problem> {
        let study = G::study(&game.state.settings)?;
        let memory = rules.budget.reserve(coordinator_bytes::<G>(&study), G::engine_bytes(&study), context).await?;
        let tally = game.checkpoint.load_tally(context).await?;
        Ok(Self {
            coordinator: Coordinator::new(study, tally),
            settings: json(&game.state.settings),
            queue: rules.queue.clone(),
            answers: FuturesUnordered::new(),
            unrecorded: BTreeMap::new(),
            recorded_at: Instant::now(),
            workers: BTreeMap::new(),
            memory,
        })
    }

    /// There are more shards out than threads, so a worker that joins gets one, and is counted once it has answered.
    fn count_threads(&mut self) -> usize {
        self.workers.retain(|_, (_, answered_at)| answered_at.elapsed() < LONGEST_SILENCE);
        let threads: usize = self.workers.values().map(|&(threads, _)| usize::from(threads)).sum();
        threads.max(self.queue.own_threads().into())
    }

    fn send_shards(&mut self, context: &Context) {
        let threads = self.count_threads();
        while let Some(shard) = self.coordinator.next_shard(threads) {
            let request = ShardRequest {
                game_id: context.game_id,
                settings: self.settings.clone(),
                parameter: shard.plays.parameter,
                first: shard.plays.indices.start,
                plays: shard.plays.count(),
            };
            let queue = self.queue.clone();
            let context = context.clone();
            self.answers.push(Box::pin(async move {
                let played = queue.play(request, &context).await?;
                let tally_json = context.unpack(&played.tally).await?;
                Ok(ShardAnswer { shard, played, tally_json })
            }));
        }
    }

    fn accept(&mut self, ShardAnswer { shard, played, tally_json }: ShardAnswer) -> Result<(), Problem> {
        let tally: Tally<G> = serde_json::from_slice(&tally_json).map_err(Problem::internal)?;
        self.workers.insert(played.worker.clone(), (played.threads, Instant::now()));
        let record = ShardRecord {
            plays: G::Study::plays_in(&tally),
            sum: Decimal(G::sum(&tally)),
            hash: BlobId::of(&tally_json),
            worker: played.worker,
        };
        self.unrecorded.insert(shard.position, record);
        self.coordinator.accept(&shard, tally, Duration::from_micros(played.microseconds));
        Ok(())
    }

    /// `done` is how many plays have been recorded before.
    fn take_progress_events(&mut self, mut done: u64) -> Vec<StudyEvent<Settings<G>>> {
        let not_yet_merged = self.unrecorded.split_off(&self.coordinator.done());
        let merged: Vec<_> = std::mem::replace(&mut self.unrecorded, not_yet_merged).into_values().collect();
        let total = self.coordinator.expected_plays();
        let mut events = Vec::new();
        for shards in merged.chunks(SHARDS_PER_EVENT) {
            done += shards.iter().map(|shard| shard.plays).sum::<u64>();
            let ms = self.recorded_at.elapsed().as_millis() as u64;
            self.recorded_at = Instant::now();
            events.push(StudyEvent::Progress(StudyProgress { done, total, ms, shards: shards.to_vec() }));
        }
        events
    }
}

#[async_trait]
impl<G: StudyGame> Job<StudyRules<G>> for StudyJob<G> {
    /// Workers go on with the shards in their queue meanwhile, so a checkpoint costs a study little.
    const CHECKPOINT_SHARE: u32 = 5;

    async fn advance(&mut self, game: &Game<StudyRules<G>>, _: u64, context: &Context) -> Result<Slice, GameError> {
        let record_at = Instant::now() + RECORD_INTERVAL;
        while !self.coordinator.is_finished() {
            self.send_shards(context);
            if let Ok(Some(answer)) = tokio::time::timeout_at(record_at, self.answers.next()).await {
                let answer = answer?;
                if answer.tally_json.len() <= SMALL_TALLY_BYTES {
                    self.accept(answer)?;
                } else {
                    context.compute(|| self.accept(answer)).await?;
                }
            }
            if Instant::now() >= record_at {
                let has_advanced = self.coordinator.done() > game.state.extent.done;
                return Ok(if has_advanced { Slice::Advanced } else { Slice::NothingToSave });
            }
        }
        Ok(Slice::Finished)
    }

    /// Progress is recorded only with its tally.
    fn report(&mut self, _: &Game<StudyRules<G>>) -> Option<Decision<StudyRules<G>>> {
        None
    }

    async fn checkpoint(
        &mut self,
        game: &Game<StudyRules<G>>,
        context: &Context,
    ) -> Result<Decision<StudyRules<G>>, GameError> {
        let mut events = self.take_progress_events(game.state.extent.done);
        let checkpoint = store_checkpoint::<G>(self.coordinator.study(), self.coordinator.tally(), context).await?;
        if self.coordinator.is_finished() {
            let ending =
                StudyEnding { done: self.coordinator.done(), tally: checkpoint.tally.clone(), cancelled: false };
            events.push(StudyEvent::EndGame(ending));
        }
        Ok(Decision { events, checkpoint })
    }

    /// A study is limited by its number of plays, and takes no slot from any game.
    fn has_time_limit(&self) -> bool {
        false
    }

    fn is_worth_keeping(&self) -> bool {
        false
    }

    fn holds_up_others(&self) -> bool {
        self.memory.is_awaited()
    }
}
