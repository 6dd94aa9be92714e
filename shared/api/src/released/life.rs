//! Life's requests as they were before they could gain fields. As JSON they are still what the worker takes.

use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use warren_events::Payload;

use crate::Decimal;
use crate::life::{Cell, Jump, Randomize, ViewportQuery};

#[deprecated(note = "use `LifeSetup`")]
#[derive(Clone, Debug, Default, Serialize, Deserialize, ToSchema, IntoParams)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[into_params(parameter_in = Query)]
#[schema(example = json!({"pattern": "r-pentomino"}))]
pub struct NewLife {
    pub pattern: Option<String>,
    pub rule: Option<String>,
    pub random: Option<String>,
    #[serde(default, deserialize_with = "crate::life::density::optional")]
    pub density: Option<f64>,
    #[schema(value_type = Option<String>)]
    #[param(value_type = Option<String>)]
    pub seed: Option<Decimal<u64>>,
    #[schema(value_type = Option<String>)]
    #[param(value_type = Option<String>)]
    pub generations: Option<Decimal<u64>>,
    pub endless: Option<bool>,
    pub interval_ms: Option<u32>,
    #[schema(value_type = Option<String>)]
    #[param(value_type = Option<String>)]
    pub jump: Option<Decimal<u128>>,
    pub start: Option<bool>,
}

#[deprecated(note = "use `SettingChanges`")]
#[derive(Clone, Debug, Default, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct LifeChanges {
    pub interval_ms: Option<u32>,
    #[schema(value_type = Option<String>)]
    pub generations: Option<Decimal<u64>>,
    pub rule: Option<String>,
}

#[deprecated(note = "use `CellChanges`")]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(example = json!({"alive": [[-1, 0], [0, 0], [1, 0]]}))]
pub struct CellEdits {
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schema(value_type = Vec<Vec<String>>)]
    pub alive: Vec<Cell>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schema(value_type = Vec<Vec<String>>)]
    pub dead: Vec<Cell>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schema(value_type = Vec<Vec<String>>)]
    pub toggle: Vec<Cell>,
}

#[deprecated(note = "use `BoardRequest`")]
#[derive(Clone, Debug, Default, Serialize, Deserialize, IntoParams)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct BoardQuery {
    pub format: Option<String>,
    #[param(value_type = Option<String>)]
    pub generation: Option<Decimal<u128>>,
    #[param(value_type = Option<String>)]
    pub x: Option<Decimal<i128>>,
    #[param(value_type = Option<String>)]
    pub y: Option<Decimal<i128>>,
    #[param(value_type = Option<String>)]
    pub width: Option<Decimal<u128>>,
    #[param(value_type = Option<String>)]
    pub height: Option<Decimal<u128>>,
    pub scale: Option<u32>,
    #[param(value_type = Option<String>)]
    pub generations: Option<Decimal<u128>>,
    pub interval_ms: Option<u32>,
}

#[deprecated(note = "use `ViewportBitmap`")]
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct ViewportImage {
    pub sequence: u64,
    pub generation: String,
    pub population: String,
    pub x: String,
    pub y: String,
    pub width: u32,
    pub height: u32,
    pub zoom: u32,
    #[schema(value_type = String)]
    pub bits: warren_events::Binary,
}

#[deprecated(note = "use `LifeCommand`")]
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Command {
    Create { settings: NewLife, file: Option<Payload> },
    Start,
    Stop,
    Step,
    Reset,
    Randomize(Randomize),
    Cells(CellEdits),
    Jump(Jump),
    Change(LifeChanges),
    Classic(crate::classic::Command),
}

#[deprecated(note = "use `LifeQuery`")]
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Query {
    Board(BoardQuery),
    Viewport(ViewportQuery),
    Patterns,
}
