//! The two blobs that a study keeps: its tally so far, and the result that follows from it.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use warren_events::{BlobId, Problem};

use crate::Context;

/// The result is stored too, so that it can be read with no worker running, and by a gateway that knows no rules.
#[derive(Clone, Serialize, Deserialize)]
pub struct StudyCheckpoint {
    pub(super) tally: BlobId,
    pub(super) result: BlobId,
}

impl StudyCheckpoint {
    pub async fn load_tally<Tally: DeserializeOwned>(&self, context: &Context) -> Result<Tally, Problem> {
        load_json(&self.tally, context).await
    }

    pub async fn load_result<Whole: DeserializeOwned>(&self, context: &Context) -> Result<Whole, Problem> {
        load_json(&self.result, context).await
    }

    pub(super) async fn store(
        tally: &(impl Serialize + Sync),
        result: impl FnOnce() -> Vec<u8>,
        context: &Context,
    ) -> Result<Self, Problem> {
        let (tally, result) = context.compute(|| (json_bytes(tally), result())).await;
        let (tally, result) = futures::try_join!(context.store(tally), context.store(result))?;
        Ok(Self { tally, result })
    }
}

pub(super) fn json_bytes(value: &impl Serialize) -> Vec<u8> {
    serde_json::to_vec(value).expect("a study's types are JSON")
}

pub(super) fn hash_of(value: &impl Serialize) -> BlobId {
    BlobId::of(&json_bytes(value))
}

async fn load_json<T: DeserializeOwned>(id: &BlobId, context: &Context) -> Result<T, Problem> {
    let json = context.load(id).await?;
    let value = context.compute(|| serde_json::from_slice(&json)).await;
    value.map_err(|cause| {
        Problem::conflict(format!("the tally or result of game {} is damaged: {cause}", context.game_id))
    })
}
