//! Life's queries, and the settings and answers of those that give no board.

use serde::{Deserialize, Serialize};
use utoipa::openapi::ObjectBuilder;
use utoipa::{IntoParams, ToSchema};
use warren_events::Payload;
use warren_life::{Identity, Orientation, Rect, Symmetry, Universe};

use super::requests::{BoardFormat, BoardRequest, ViewportQuery};
use crate::Decimal;
use crate::ranges::number_or_string;

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub enum LifeQuery {
    Board(BoardRequest),
    Viewport(ViewportQuery),
    Patterns,
    Rules,
    /// The pattern is in `file`, never in `settings`.
    IdentifyPattern {
        settings: IdentifyPattern,
        file: Option<Payload>,
    },
    IdentifyBoard(IdentifyBoard),
    Soup(SoupQuery),
    Objects(ObjectsQuery),
    /// The pattern is in `file`, never in `settings`.
    Preview {
        settings: PreviewPattern,
        file: Option<Payload>,
    },
    Populations(PopulationsQuery),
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
    /// A rule's notation, name or whole file, with a grid if wanted. Replaces the file's own.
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

#[derive(Clone, Debug, Default, Serialize, Deserialize, ToSchema, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
#[schema(example = json!({"pattern": "glider", "orientation": "rotate90"}))]
#[non_exhaustive]
pub struct PreviewPattern {
    /// The text of a pattern file, an apgcode, or the name of a built-in pattern. At most 1 MiB once it is RLE.
    #[schema(required = true)]
    pub pattern: Option<String>,
    /// Replaces the file's own rule.
    pub rule: Option<String>,
    pub orientation: Option<Orientation>,
}

/// A pattern's live cells, as they would be pasted.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[non_exhaustive]
pub struct Preview {
    /// With `y`: where the file puts their top left corner, before turning.
    pub x: String,
    pub y: String,
    /// After turning. 0 if no cell is alive.
    pub width: String,
    pub height: String,
    pub rule: String,
    pub population: String,
    /// From their top left corner, with no header and no line ends.
    pub rle: String,
    /// The file's own, or a built-in pattern's title.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
}

impl Preview {
    /// `rle` is that of `turned`.
    pub fn new(as_read: &Universe, turned: &Universe, rle: String, name: Option<String>) -> Self {
        let bounds = |pattern: &Universe| pattern.cells.bounds().unwrap_or(Rect { x: 0, y: 0, width: 0, height: 0 });
        let Rect { x, y, .. } = bounds(as_read);
        let Rect { width, height, .. } = bounds(turned);
        Self {
            x: x.to_string(),
            y: y.to_string(),
            width: width.to_string(),
            height: height.to_string(),
            rule: turned.rule.to_string(),
            population: turned.cells.population().to_string(),
            rle,
            name,
        }
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, ToSchema, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
#[non_exhaustive]
pub struct PopulationsQuery {
    /// The first generation since the last reset by default.
    #[schema(value_type = Option<String>)]
    #[param(value_type = Option<String>)]
    pub from: Option<Decimal<u128>>,
    /// The present generation by default.
    #[schema(value_type = Option<String>)]
    #[param(value_type = Option<String>)]
    pub to: Option<Decimal<u128>>,
    /// The most points to give: 2 to 2,000, and 300 by default.
    #[serde(default, deserialize_with = "crate::count::optional")]
    #[param(minimum = 2, maximum = 2000)]
    pub points: Option<u32>,
}

/// A game's population over a range of its generations.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Populations {
    pub points: Vec<PopulationPoint>,
    /// False if the range has over 2^20 generations. Only the points' own generations are then looked at.
    pub exact: bool,
    /// False if the points end early, because they have taken 2 s to compute.
    pub complete: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct PopulationPoint {
    pub generation: String,
    pub population: String,
    /// The highest population from the point before to this one. If the curve is not `exact`, it is `population`.
    pub peak: String,
}
