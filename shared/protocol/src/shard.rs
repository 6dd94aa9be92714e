//! Messages between a study's coordinator and the workers that play its shards.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::ToSchema;
use warren_events::Payload;

use crate::GameId;

/// Asks any worker for the tally of some plays. The answer is a [`ShardReply`].
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct ShardRequest {
    pub game_id: GameId,
    /// Those of the study's summary.
    #[schema(value_type = Object)]
    pub settings: Value,
    /// The number of aliens in trials, and 0 in a census.
    pub parameter: u64,
    /// The index of the first play.
    pub first: u64,
    pub plays: u64,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub enum ShardReply {
    Played(PlayedShard),
    /// Another worker took the shard and never answered. The shard may be what stopped it, so it was not played.
    Abandoned,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct PlayedShard {
    /// As JSON. It covers only the first plays if they took too long.
    pub tally: Payload,
    pub microseconds: u64,
    /// Host name and process id.
    pub worker: String,
    /// How many shards that worker plays at once.
    pub threads: u16,
}
