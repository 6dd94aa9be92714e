//! What a service provides to serve a study.

use async_trait::async_trait;
use serde::Serialize;
use serde::de::DeserializeOwned;
use warren_api::GameApi;
use warren_api::study::StudyApi;
use warren_events::{BlobId, Payload, Problem};
use warren_study::Study;

use super::checkpoint::StudyCheckpoint;
use crate::{Answer, Context};

pub type Settings<G> = <<G as StudyGame>::Api as GameApi>::Settings;
pub type Tally<G> = <<G as StudyGame>::Study as Study>::Tally;
pub type WholeResult<G> = <<G as StudyGame>::Api as StudyApi>::WholeResult;
pub type Engine<G> = <<G as StudyGame>::Study as Study>::Engine;

#[async_trait]
pub trait StudyGame: Send + Sync + 'static {
    type Api: StudyApi;
    type Study: Study<Tally: Serialize + DeserializeOwned>;
    /// What must be held for as long as an engine is, such as the reservation of its memory.
    type Resources: Send;

    /// Of a new study. Fills in the defaults, applies the limits, and stores any file.
    async fn settings(
        &self,
        wanted: <Self::Api as StudyApi>::New,
        file: Option<Payload>,
        context: &Context,
    ) -> Result<Settings<Self>, Problem>;

    /// Refuses settings that no study could have, since they may come from an import.
    fn study(settings: &Settings<Self>) -> Result<Self::Study, Problem>;

    /// Refuses settings that do not agree with their file.
    async fn engine(
        &self,
        settings: &Settings<Self>,
        context: &Context,
    ) -> Result<(Engine<Self>, Self::Resources), Problem>;

    /// The blob that the settings name.
    fn file(settings: &Settings<Self>) -> Option<BlobId>;

    /// The most memory that a tally takes, with its JSON and its result.
    fn tally_bytes(study: &Self::Study) -> u64;

    /// About what [`engine`](Self::engine) reserves.
    fn engine_bytes(study: &Self::Study) -> u64;

    /// A total that adds up over shards, so that verification can compare a tally with the chain without playing.
    fn sum(tally: &Tally<Self>) -> u64;

    fn whole_result(study: &Self::Study, tally: &Tally<Self>) -> WholeResult<Self>;

    async fn answer(
        &self,
        query: <Self::Api as GameApi>::Query,
        settings: &Settings<Self>,
        checkpoint: &StudyCheckpoint,
        context: &Context,
    ) -> Result<Answer, Problem>;
}
