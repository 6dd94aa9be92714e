//! Life's queries, and the settings of those that identify a pattern or draw a census's soups and objects.

use serde::{Deserialize, Serialize};
use utoipa::openapi::ObjectBuilder;
use utoipa::{IntoParams, ToSchema};
use warren_events::Payload;
use warren_life::{Identity, Symmetry};

use super::requests::{BoardFormat, BoardQuery, ViewportQuery};
use crate::Decimal;
use crate::ranges::number_or_string;

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub enum LifeQuery {
    Board(BoardQuery),
    Viewport(ViewportQuery),
    Patterns,
    /// The pattern is in `file`, never in `settings`.
    IdentifyPattern {
        settings: IdentifyPattern,
        file: Option<Payload>,
    },
    IdentifyBoard(IdentifyBoard),
    Soup(SoupQuery),
    Objects(ObjectsQuery),
}

fn budget_schema() -> ObjectBuilder {
    let description = format!(
        "How many generations to run before the answer is `unknown`. {} by default.",
        Identity::DEFAULT_GENERATIONS
    );
    number_or_string().minimum(Some(1)).maximum(Some(Identity::MAX_GENERATIONS)).description(Some(description))
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, ToSchema, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
#[schema(example = json!({"pattern": "r-pentomino"}))]
#[non_exhaustive]
pub struct IdentifyPattern {
    /// The text of a pattern file, an apgcode, or the name of a built-in pattern.
    #[schema(required = true)]
    pub pattern: Option<String>,
    /// A B/S rule, with a grid if wanted. Replaces the file's own.
    pub rule: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(schema_with = budget_schema)]
    #[param(schema_with = budget_schema)]
    pub generations: Option<Decimal<u64>>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, ToSchema, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
#[non_exhaustive]
pub struct IdentifyBoard {
    /// Which board to start from: any generation since the last reset. The present one by default.
    #[schema(value_type = Option<String>)]
    #[param(value_type = Option<String>)]
    pub generation: Option<Decimal<u128>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(schema_with = budget_schema)]
    #[param(schema_with = budget_schema)]
    pub generations: Option<Decimal<u64>>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
#[non_exhaustive]
pub struct SoupQuery {
    /// The census's seed.
    #[param(example = "warren")]
    pub seed: String,
    /// Which soup, such as one of an object's `samples`.
    #[schema(value_type = String)]
    #[param(value_type = String, example = "0")]
    pub index: Decimal<u64>,
    /// The rule to write in the file. Life by default.
    pub rule: Option<String>,
    /// `C1` by default.
    pub symmetry: Option<Symmetry>,
    /// `rle` (the default), `cells`, `lif`, `mc`, `json`, `png` or `gif`.
    #[param(value_type = Option<BoardFormat>, inline)]
    pub format: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
#[non_exhaustive]
pub struct ObjectsQuery {
    /// Up to 200 apgcodes, with commas between them.
    #[param(example = "xs4_33,xq4_153")]
    pub apgcodes: String,
}

impl ObjectsQuery {
    pub const MOST_APGCODES: usize = 200;
}

/// The cells that an apgcode stands for.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[non_exhaustive]
pub struct ObjectCells {
    pub apgcode: String,
    /// With no header. Null unless the code starts with `xs`, `xp` or `xq`, since no other holds cells.
    #[schema(required = true)]
    pub rle: Option<String>,
}

impl ObjectCells {
    pub fn new(apgcode: String, rle: Option<String>) -> Self {
        Self { apgcode, rle }
    }
}
