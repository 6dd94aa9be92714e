//! What the descriptions of all studies share. A study is many independent plays with one result.

use std::ops::Not;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use utoipa::ToSchema;
use warren_events::{BlobId, Payload};

use crate::decimal::Decimal;
use crate::description::GameApi;

pub trait StudyApi:
    GameApi<
        Command = StudyCommand<Self::New>,
        Event = StudyEvent<<Self as GameApi>::Settings>,
        Settings: Clone + Send + Sync,
        Result = BriefResult,
    >
{
    /// What its plays are called, in the plural.
    const UNIT: &'static str;
    /// The settings as a request gives them.
    type New: Send;
    /// The `result` of a single game's summary.
    type WholeResult: Serialize + DeserializeOwned + Send;

    /// Copies what a result has from tables that may change between releases, and not from its plays.
    fn copy_labels(_from: Self::WholeResult, _to: &mut Self::WholeResult) {}
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub enum StudyCommand<New> {
    /// Any file is in `file`, never in `settings`.
    Create {
        #[schema(inline)]
        settings: New,
        file: Option<Payload>,
    },
    Cancel,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(tag = "type", rename_all = "SCREAMING_SNAKE_CASE")]
pub enum StudyEvent<Settings> {
    /// The settings of a new study.
    StartGame {
        #[schema(inline)]
        settings: Settings,
        format: u32,
    },
    /// The shards that have been merged since the event before.
    Progress(StudyProgress),
    /// The study is complete, or has been cancelled.
    EndGame(StudyEnding),
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct StudyProgress {
    /// Plays so far.
    pub done: u64,
    /// Plays in all. A search can only estimate it.
    pub total: u64,
    /// How long the study has run since the event before.
    pub ms: u64,
    /// In order. Each starts where the one before it ended.
    pub shards: Vec<ShardRecord>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct ShardRecord {
    pub plays: u64,
    /// Objects counted in a census, and cities destroyed in trials.
    #[schema(value_type = String)]
    pub sum: Decimal<u64>,
    /// Of the shard's tally.
    pub hash: BlobId,
    /// Who played it, as host name and process id.
    pub worker: String,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct StudyEnding {
    pub done: u64,
    /// The hash of the tally of all the plays done.
    pub tally: BlobId,
    #[serde(default, skip_serializing_if = "Not::not")]
    pub cancelled: bool,
}

/// How much of a study a result covers.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[schema(as = StudyExtent)]
pub struct Extent {
    /// The result is that of this many plays, from the first on.
    pub done: u64,
    /// Plays in all. A search can only estimate it until it has finished.
    pub total: u64,
    #[serde(default, skip_serializing_if = "Not::not")]
    pub cancelled: bool,
}

/// A study's result as a list of games shows it. The game's own summary has the whole result.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct BriefResult {
    #[serde(flatten)]
    pub extent: Extent,
    /// The hash of the whole result.
    pub result_blob: BlobId,
}

/// For [`ListedGame::example_events`](crate::ListedGame::example_events).
pub(crate) fn example_events() -> [Value; 2] {
    let progress = json!({
        "type": "PROGRESS", "done": 100, "total": 10000, "ms": 1000,
        "shards": [{"plays": 100, "sum": "2174", "hash": BlobId::of(b"a tally"), "worker": "host:1"}],
    });
    [json!({"type": "START_GAME"}), progress]
}
