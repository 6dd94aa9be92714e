//! Where a coordinator sends its shards.

use std::sync::Arc;

use async_trait::async_trait;
use warren_events::Problem;
use warren_protocol::{PlayedShard, ShardRequest};

use super::engine::ShardEngine;
use super::study_game::StudyGame;
use crate::Context;

#[async_trait]
pub trait ShardQueue: Send + Sync {
    /// How many shards this process plays at once.
    fn own_threads(&self) -> u16;

    /// Sends the shard again if it is lost. An error ends the coordinator's turn.
    async fn play(&self, request: ShardRequest, context: &Context) -> Result<PlayedShard, Problem>;
}

/// Plays each shard at once, for a study that has no service around it.
pub(super) struct NoQueue<G>(pub Arc<G>);

#[async_trait]
impl<G: StudyGame> ShardQueue for NoQueue<G> {
    fn own_threads(&self) -> u16 {
        1
    }

    async fn play(&self, request: ShardRequest, context: &Context) -> Result<PlayedShard, Problem> {
        let mut engine = ShardEngine::new(&*self.0, &request, context).await?;
        engine.play(&request, self.own_threads(), context).await
    }
}
