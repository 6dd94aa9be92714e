//! Parts of a game that is moved from one Warren to another.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use uuid::Uuid;

/// Hashes of a client's key, and of the request that came with it.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct IdempotencyKey {
    pub id: Uuid,
    pub fingerprint: String,
}

/// What an import did.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub enum Arrival {
    Added,
    /// The start of the chain was here, and now the rest is too.
    Extended,
    /// The whole chain was here, and perhaps more.
    Unchanged,
}
