//! Pasting, filling, and going back.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use warren_life::{Orientation, Rect};

use crate::Decimal;
use crate::ranges::{Between, Coordinate, Count};

/// The longest RLE of a paste or a preview. A paste is recorded whole in its event, which should stay a small message.
pub const MOST_PASTED_BYTES: u64 = 1 << 20;

type CellState = Between<0, 255>;

/// A rectangle of cells, from its top left one.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Area {
    #[schema(value_type = Coordinate, inline)]
    pub x: Decimal<i128>,
    #[schema(value_type = Coordinate, inline)]
    pub y: Decimal<i128>,
    #[schema(value_type = Count, inline)]
    pub width: Decimal<u128>,
    #[schema(value_type = Count, inline)]
    pub height: Decimal<u128>,
}

impl From<Area> for Rect {
    fn from(area: Area) -> Self {
        Self { x: area.x.0, y: area.y.0, width: area.width.0, height: area.height.0 }
    }
}

/// How pasted cells meet the board's. `and` and `copy` act on the smallest rectangle around the pasted cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub enum PasteMode {
    #[default]
    Or,
    Xor,
    And,
    Copy,
}

/// `x` and `y` are the top left corner of the pattern's live cells, after turning.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(example = json!({"pattern": "glider", "x": 10, "y": -4, "orientation": "rotate90"}))]
#[non_exhaustive]
pub struct Paste {
    /// The text of a pattern file, an apgcode, or the name of a built-in pattern. At most 1 MiB once it is RLE.
    #[schema(required = true)]
    pub pattern: Option<String>,
    #[schema(value_type = Coordinate, inline)]
    pub x: Decimal<i128>,
    #[schema(value_type = Coordinate, inline)]
    pub y: Decimal<i128>,
    pub orientation: Option<Orientation>,
    /// `or` by default.
    pub mode: Option<PasteMode>,
    /// Emptied first, in the same edit. So a selection is moved or turned in one step.
    pub clear: Option<Area>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(example = json!({"x": 0, "y": 0, "width": 16, "height": 16}))]
#[non_exhaustive]
pub struct Fill {
    #[schema(value_type = Coordinate, inline)]
    pub x: Decimal<i128>,
    #[schema(value_type = Coordinate, inline)]
    pub y: Decimal<i128>,
    #[schema(value_type = Count, inline)]
    pub width: Decimal<u128>,
    #[schema(value_type = Count, inline)]
    pub height: Decimal<u128>,
    /// Any state of the rule. 1, the default, brings every cell to life, and 0 clears them.
    #[serde(default, deserialize_with = "crate::count::optional")]
    #[schema(value_type = Option<CellState>, inline)]
    pub state: Option<u8>,
    /// In place of `state`: fills at random, with this share alive.
    #[serde(default, deserialize_with = "super::density::optional")]
    #[schema(minimum = 0, maximum = 1)]
    pub density: Option<f64>,
    /// For a random fill. Picked and recorded by default.
    #[schema(value_type = Option<Count>, inline)]
    pub seed: Option<Decimal<u64>>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Rewind {
    /// Any generation since the last reset. By default that of the last edit, or else the first.
    #[schema(value_type = Option<Count>, inline)]
    pub generation: Option<Decimal<u128>>,
}
