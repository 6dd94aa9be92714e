//! What can be asked of a game of Life.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};
use utoipa::openapi::{ArrayBuilder, ObjectBuilder, RefOr, Schema, Type};
use utoipa::{IntoParams, PartialSchema, ToSchema};
use warren_events::Payload;
use warren_life::{Error, Format, Universe, Viewport};

use super::edits::{Fill, Paste, Rewind};
use crate::Decimal;
use crate::ranges::{Between, Count, number_or_string};

/// The intervals of a paced run. Beside them there is 0, for flat out.
pub const INTERVALS_MS: RangeInclusive<u32> = 10..=6_000;
/// In one request. The edits are recorded in an event, and an event should stay a small message.
pub const MOST_CELLS: usize = 20_000;
/// So that a game has room for millions of steps before its last generation.
pub const LARGEST_STEP: u128 = 1 << 100;

type Interval = Between<0, { *INTERVALS_MS.end() }>;
type Zoom = Between<0, { Viewport::MAX_ZOOM }>;

pub(super) struct BoardFormat;

impl PartialSchema for BoardFormat {
    fn schema() -> RefOr<Schema> {
        let mut names = Vec::new();
        for format in Format::ALL {
            names.push(format.extension().to_owned());
            names.push(format.to_string());
        }
        names.dedup();
        ObjectBuilder::new().schema_type(Type::String).enum_values(Some(names)).into()
    }
}

impl ToSchema for BoardFormat {}

fn cells_schema() -> ArrayBuilder {
    let cell = ArrayBuilder::new().items(number_or_string()).min_items(Some(2)).max_items(Some(2));
    let description =
        format!("Cells as `[x, y]`, with y growing downwards. At most {MOST_CELLS} in all the lists together.");
    ArrayBuilder::new().items(cell).max_items(Some(MOST_CELLS)).description(Some(description))
}

fn cells_in_states_schema() -> ArrayBuilder {
    let cell = ArrayBuilder::new().items(number_or_string()).min_items(Some(3)).max_items(Some(3));
    ArrayBuilder::new().items(cell).max_items(Some(MOST_CELLS)).description(Some("Cells as `[x, y, state]`."))
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, ToSchema, IntoParams)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[into_params(parameter_in = Query)]
#[schema(as = NewLife, example = json!({"pattern": "r-pentomino"}))]
#[non_exhaustive]
pub struct LifeSetup {
    /// The text of a pattern file, or the name of a built-in pattern.
    pub pattern: Option<String>,
    /// A rule's notation or name, with a grid if wanted, such as `B36/S23:T160,90` or `WireWorld`; or the whole text
    /// of a `.rule` file. Replaces the pattern's own.
    pub rule: Option<String>,
    /// The size of a random board, such as `160x90`, in place of a pattern.
    pub random: Option<String>,
    /// The share of a random board that is alive, from 0 to 1. 0.5 by default.
    #[serde(default, deserialize_with = "super::density::optional")]
    #[param(minimum = 0, maximum = 1)]
    #[schema(minimum = 0, maximum = 1)]
    pub density: Option<f64>,
    /// For a random board. Picked and recorded by default.
    #[schema(value_type = Option<Count>, inline)]
    #[param(value_type = Option<String>)]
    pub seed: Option<Decimal<u64>>,
    /// Stop after this many generations. 0, the default, is no limit.
    #[schema(value_type = Option<Count>, inline)]
    #[param(value_type = Option<String>)]
    pub generations: Option<Decimal<u64>>,
    /// True runs on past any dead end, so that only `generations` ends the run. False by default.
    pub endless: Option<bool>,
    /// From the start of one generation to the next: 10 to 6000, or 0, the default, for flat out.
    #[serde(default, deserialize_with = "crate::count::optional")]
    #[schema(value_type = Option<Interval>, inline)]
    #[param(value_type = Option<Interval>, inline)]
    pub interval_ms: Option<u32>,
    /// Advance exactly this many generations by the fastest means, then finish.
    #[schema(value_type = Option<Count>, inline)]
    #[param(value_type = Option<String>)]
    pub jump: Option<Decimal<u128>>,
    /// False leaves the game paused. True by default.
    pub start: Option<bool>,
    /// Generations in each paced tick and each `step`: 1, the default, to 2^100. Above 1, a tick is a jump.
    // Left out when absent, so that the fingerprint of a request without it stays as it was.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<Count>, inline)]
    #[param(value_type = Option<String>)]
    pub step_size: Option<Decimal<u128>>,
}

/// What is left out stays as it is.
#[derive(Clone, Debug, Default, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[schema(as = LifeChanges, example = json!({"intervalMs": 200}))]
#[non_exhaustive]
pub struct SettingChanges {
    /// 10 to 6000, or 0 for flat out.
    #[serde(default, deserialize_with = "crate::count::optional")]
    #[schema(value_type = Option<Interval>, inline)]
    pub interval_ms: Option<u32>,
    /// The limit, or 0 for none.
    #[schema(value_type = Option<Count>, inline)]
    pub generations: Option<Decimal<u64>>,
    /// Cells stay where they are, and those off a new grid are dropped.
    pub rule: Option<String>,
    /// True plays on past dead ends, from now. A game that has finished at one is left paused.
    pub endless: Option<bool>,
    /// Generations in each paced tick and each `step`: 1 to 2^100. Above 1, a tick is a jump.
    #[schema(value_type = Option<Count>, inline)]
    pub step_size: Option<Decimal<u128>>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Randomize {
    /// The size of the soup. By default the whole of a bounded grid, or else 160x90.
    pub random: Option<String>,
    #[serde(default, deserialize_with = "super::density::optional")]
    #[schema(minimum = 0, maximum = 1)]
    pub density: Option<f64>,
    #[schema(value_type = Option<Count>, inline)]
    pub seed: Option<Decimal<u64>>,
}

/// `[x, y]`, with y growing downwards.
pub type Cell = [Decimal<i128>; 2];

/// `[x, y, state]`.
pub type CellInState = (Decimal<i128>, Decimal<i128>, Decimal<u8>);

/// Applied in the order `alive`, `dead`, `toggle`, `states`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = CellEdits, example = json!({"alive": [[-1, 0], [0, 0], [1, 0]]}))]
#[non_exhaustive]
pub struct CellChanges {
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schema(schema_with = cells_schema)]
    pub alive: Vec<Cell>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schema(schema_with = cells_schema)]
    pub dead: Vec<Cell>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schema(schema_with = cells_schema)]
    pub toggle: Vec<Cell>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schema(schema_with = cells_in_states_schema)]
    pub states: Vec<CellInState>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(example = json!({"generations": 1000}))]
pub struct Jump {
    /// How many generations to advance. Give this or `to`.
    #[schema(value_type = Option<Count>, inline)]
    pub generations: Option<Decimal<u128>>,
    /// The generation to advance to.
    #[schema(value_type = Option<Count>, inline)]
    pub to: Option<Decimal<u128>>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, IntoParams, ToSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[into_params(parameter_in = Query)]
#[schema(as = BoardQuery)]
#[non_exhaustive]
pub struct BoardRequest {
    /// `rle` (the default), `cells`, `lif`, `mc`, `json`, `png` or `gif`.
    #[param(value_type = Option<BoardFormat>, inline)]
    pub format: Option<String>,
    /// Any generation since the last reset. The present one by default.
    #[schema(value_type = Option<String>)]
    #[param(value_type = Option<String>)]
    pub generation: Option<Decimal<u128>>,
    /// With `y`, `width` and `height`: only the cells in this rectangle. A picture shows exactly it.
    #[schema(value_type = Option<String>)]
    #[param(value_type = Option<String>)]
    pub x: Option<Decimal<i128>>,
    #[schema(value_type = Option<String>)]
    #[param(value_type = Option<String>)]
    pub y: Option<Decimal<i128>>,
    #[schema(value_type = Option<String>)]
    #[param(value_type = Option<String>)]
    pub width: Option<Decimal<u128>>,
    #[schema(value_type = Option<String>)]
    #[param(value_type = Option<String>)]
    pub height: Option<Decimal<u128>>,
    /// Pixels along a cell's side in a picture.
    #[serde(default, deserialize_with = "crate::count::optional")]
    #[param(minimum = 1)]
    pub scale: Option<u32>,
    /// How many generations a GIF goes on for. Without it, an oscillator or a spaceship gets one period, and loops.
    #[schema(value_type = Option<String>)]
    #[param(value_type = Option<String>)]
    pub generations: Option<Decimal<u128>>,
    /// Generations from one frame of a GIF to the next. By default, as few as keep it to 300 frames.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<String>)]
    #[param(value_type = Option<String>)]
    pub step: Option<Decimal<u128>>,
    /// The time between a GIF's frames.
    #[serde(default, deserialize_with = "crate::count::optional")]
    pub interval_ms: Option<u32>,
}

#[derive(Clone, Debug, Serialize, Deserialize, IntoParams, ToSchema)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct ViewportQuery {
    /// A cell of the top left pixel.
    #[schema(value_type = String)]
    #[param(value_type = String, example = "-16")]
    pub x: Decimal<i128>,
    #[schema(value_type = String)]
    #[param(value_type = String, example = "-16")]
    pub y: Decimal<i128>,
    /// In pixels.
    #[serde(deserialize_with = "crate::count::required")]
    #[param(example = 32)]
    pub width: u32,
    #[serde(deserialize_with = "crate::count::required")]
    #[param(example = 32)]
    pub height: u32,
    /// A pixel stands for a square of 2^zoom cells a side. 0 by default.
    #[serde(default, deserialize_with = "crate::count::optional")]
    #[param(value_type = Option<Zoom>, inline)]
    pub zoom: Option<u32>,
    /// Any generation since the last reset. The present one by default.
    #[schema(value_type = Option<String>)]
    #[param(value_type = Option<String>)]
    pub generation: Option<Decimal<u128>>,
}

/// A window on a board, one bit a pixel: set if any of its cells is alive.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[schema(as = ViewportImage)]
#[non_exhaustive]
pub struct ViewportBitmap {
    /// The last event of the chain when this was drawn.
    pub sequence: u64,
    pub generation: String,
    /// Of the whole board.
    pub population: String,
    /// The first cell of the top left pixel: the one asked for, rounded down to a multiple of 2^zoom.
    pub x: String,
    pub y: String,
    pub width: u32,
    pub height: u32,
    pub zoom: u32,
    /// Base64. Rows are padded to whole bytes, and the leftmost pixel is a byte's highest bit.
    #[schema(value_type = String)]
    pub bits: warren_events::Binary,
    /// Only under a rule of more than two states. Base64, a byte for each pixel: the state of one of its live cells.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<String>)]
    pub states: Option<warren_events::Binary>,
}

impl ViewportBitmap {
    pub fn render(sequence: u64, pattern: &Universe, view: Viewport) -> Result<Self, Error> {
        let bitmap = view.render(pattern.cells.live())?;
        let states = (pattern.rule.states() > 2).then(|| view.render_states(&pattern.cells)).transpose()?;
        let [x, y] = [view.x, view.y].map(|cell| (cell >> view.zoom << view.zoom).to_string());
        Ok(Self {
            sequence,
            generation: pattern.generation.to_string(),
            population: pattern.cells.population().to_string(),
            x,
            y,
            width: bitmap.width,
            height: bitmap.height,
            zoom: view.zoom,
            bits: warren_events::Binary(bitmap.bytes.into()),
            states: states.map(|states| warren_events::Binary(states.into())),
        })
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum LifeCommand {
    /// The pattern is in `file`, never in `settings`.
    Create {
        settings: LifeSetup,
        file: Option<Payload>,
    },
    Start,
    Stop,
    Step,
    Reset,
    Randomize(Randomize),
    Cells(CellChanges),
    Jump(Jump),
    Change(SettingChanges),
    /// The pattern is in `file`, never in `settings`.
    Paste {
        settings: Paste,
        file: Option<Payload>,
    },
    Fill(Fill),
    Undo,
    Redo,
    Rewind(Rewind),
    /// Release 0.1.0 sent this for the default game, which now takes the commands above.
    #[allow(deprecated)]
    #[schema(value_type = Value)]
    Classic(crate::released::classic::Command),
}

#[cfg(test)]
mod tests {
    use serde_json::json;
    use warren_events::from_value;

    use super::*;

    #[test]
    fn a_density_is_a_number_or_one_in_a_string() {
        let refused = Err("`density`: expected a number from 0 to 1".to_owned());
        for (settings, expected) in [
            (json!({"density": 0.3}), Ok(Some(0.3))),
            (json!({"density": "0.3"}), Ok(Some(0.3))),
            (json!({"density": 1}), Ok(Some(1.0))),
            (json!({"density": null}), Ok(None)),
            (json!({}), Ok(None)),
            (json!({"density": "half"}), refused.clone()),
            (json!({"density": "NaN"}), refused.clone()),
            (json!({"density": true}), refused),
        ] {
            let of_new = from_value(settings.clone()).map(|new: LifeSetup| new.density);
            let of_randomize = from_value(settings.clone()).map(|randomize: Randomize| randomize.density);
            assert_eq!(of_new, of_randomize, "{settings}");
            assert_eq!(of_new.map_err(|problem| problem.detail), expected, "{settings}");
        }
    }
}
