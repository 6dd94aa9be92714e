//! Plays shards, one at a time.

use tokio::time::Instant;
use warren_events::{Binary, Payload, Problem, deserialize};
use warren_protocol::{PlayedShard, ShardRequest};
use warren_study::{Cancelled, Plays, play_shard};

use super::checkpoint::json_bytes;
use super::study_game::{Engine, Settings, StudyGame};
use crate::Context;

/// An engine for one study's settings. Keep it for the next shard, since setting it up may mean reading a map.
pub struct ShardEngine<G: StudyGame> {
    engine: Engine<G>,
    _resources: G::Resources,
}

impl<G: StudyGame> ShardEngine<G> {
    pub async fn new(game: &G, request: &ShardRequest, context: &Context) -> Result<Self, Problem> {
        let settings: Settings<G> = deserialize(&request.settings)?;
        let (engine, resources) = game.engine(&settings, context).await?;
        Ok(Self { engine, _resources: resources })
    }

    /// `threads` is how many shards this process plays at once.
    pub async fn play(
        &mut self,
        request: &ShardRequest,
        threads: u16,
        context: &Context,
    ) -> Result<PlayedShard, Problem> {
        let Context { host, cancel, .. } = context;
        let indices = request.first..request.first.saturating_add(request.plays);
        let plays = Plays { parameter: request.parameter, indices };
        let began = Instant::now();
        let play = || {
            let tally = play_shard::<G::Study>(&mut self.engine, &plays, cancel.flag(), || began.elapsed())?;
            Ok(json_bytes(&tally))
        };
        let json = host.threads.compute_at_low_priority(cancel, play).await.map_err(|Cancelled| cancel.problem())?;
        Ok(PlayedShard {
            tally: Payload::Inline(Binary(json.into())),
            microseconds: began.elapsed().as_micros() as u64,
            worker: host.name.to_string(),
            threads,
        })
    }
}
