//! A server's answer to a request to verify a game.

use std::ops::Not;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use warren_events::{Flaw, Verification};

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[schema(as = Verification)]
pub struct VerificationReport {
    pub valid: bool,
    /// How many events were found sound.
    pub events: u64,
    #[serde(flatten)]
    pub flaw: Option<Flaw>,
    /// True if only a sample of a study's plays was played again.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub sampled: bool,
}

impl VerificationReport {
    pub fn new(Verification { valid, events, flaw }: Verification, sampled: bool) -> Self {
        Self { valid, events, flaw, sampled }
    }
}
