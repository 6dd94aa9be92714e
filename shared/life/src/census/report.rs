//! The result of a census, as programs get it.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::identify::PatternKind;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct CensusReport {
    pub soups_done: u64,
    /// Of all kinds, listed or not.
    pub total_objects: u64,
    /// Commonest first.
    pub objects: Vec<CensusObject>,
    /// Objects of the kinds that there was no room to list, which are those with the longest apgcodes.
    pub unlisted_objects: u64,
    /// The first soups that grew, or outlasted their budget. They add nothing to `objects`.
    pub unsettled: Vec<UnsettledSoup>,
    pub unsettled_total: u64,
    /// The longest-lived of the soups that settled.
    pub longest: Vec<LongLivedSoup>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[non_exhaustive]
pub struct CensusObject {
    pub apgcode: String,
    #[schema(required = true)]
    pub name: Option<String>,
    pub count: u64,
    /// The lowest indices of soups that make it.
    pub samples: Vec<u64>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[non_exhaustive]
pub struct UnsettledSoup {
    pub index: u64,
    /// `linear-growth` or `unknown`.
    pub kind: PatternKind,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[non_exhaustive]
pub struct LongLivedSoup {
    pub index: u64,
    pub lifespan: u64,
}
