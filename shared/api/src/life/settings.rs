//! The `settings` and the `result` of a game of Life's summary.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use warren_life::{Grid, Outcome, Topology, Twist};

use crate::Decimal;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct LifeSettings {
    pub rule: String,
    pub grid: GridSettings,
    /// 0 for flat out.
    pub interval_ms: u32,
    /// The limit, or 0 for none.
    #[schema(value_type = String)]
    pub generations: Decimal<u64>,
    /// The earliest generation since the last reset.
    #[schema(value_type = String)]
    pub first_generation: Decimal<u128>,
    /// The goal of the jump that is under way.
    #[schema(value_type = Option<String>, required = true)]
    pub jumping_to: Option<Decimal<u128>>,
    /// Whether it plays on past dead ends. This and the fields below are absent in a game of release 0.1.0 until its
    /// settings next change.
    #[serde(default)]
    pub endless: bool,
    /// Generations in each paced tick and each `step`.
    #[serde(default = "LifeSettings::default_step_size")]
    #[schema(value_type = String)]
    pub step_size: Decimal<u128>,
    #[serde(default)]
    pub can_undo: bool,
    #[serde(default)]
    pub can_redo: bool,
    /// How many states the rule has: 2 to 256.
    #[serde(default = "LifeSettings::default_states")]
    pub states: u32,
    /// The rule's colour for each state from 0, as `#rrggbb`. Null if it has none of its own.
    #[serde(default)]
    pub colors: Option<Vec<String>>,
    /// What may not be as the author of the game's file meant, such as that it seems cut off.
    #[serde(default)]
    pub warnings: Vec<String>,
}

impl LifeSettings {
    pub fn default_step_size() -> Decimal<u128> {
        Decimal(1)
    }

    pub fn default_states() -> u32 {
        2
    }
}

/// Where a game stands.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
#[schema(as = LifeResult)]
pub struct LifeGameResult {
    #[serde(flatten)]
    pub outcome: Outcome,
    /// The highest population that was seen before the latest jump, since `stats` start afresh after one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub peak_before_jump: Option<String>,
}

/// A width or height of 0 is infinite.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct GridSettings {
    pub kind: GridKind,
    /// Of the top left cell.
    #[schema(value_type = String)]
    pub x: Decimal<i128>,
    #[schema(value_type = String)]
    pub y: Decimal<i128>,
    #[schema(value_type = String)]
    pub width: Decimal<u64>,
    #[schema(value_type = String)]
    pub height: Decimal<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum GridKind {
    Unbounded,
    Plane,
    Torus,
    KleinBottle,
    CrossSurface,
    Sphere,
}

impl From<Topology> for GridSettings {
    fn from(Topology { grid, twist, .. }: Topology) -> Self {
        let kind = match (grid, twist) {
            (_, Some(Twist::KleinBottle { .. })) => GridKind::KleinBottle,
            (_, Some(Twist::CrossSurface)) => GridKind::CrossSurface,
            (_, Some(Twist::Sphere)) => GridKind::Sphere,
            (Grid::Unbounded, _) => GridKind::Unbounded,
            (Grid::Plane { .. }, _) => GridKind::Plane,
            (Grid::Torus { .. }, _) => GridKind::Torus,
        };
        let (x, y) = grid.corner();
        let (width, height) = grid.size();
        Self { kind, x: Decimal(x), y: Decimal(y), width: Decimal(width), height: Decimal(height) }
    }
}
