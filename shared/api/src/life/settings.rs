//! The `settings` of a game of Life's summary.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use warren_life::Grid;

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
pub enum GridKind {
    Unbounded,
    Plane,
    Torus,
}

impl From<Grid> for GridSettings {
    fn from(grid: Grid) -> Self {
        let kind = match grid {
            Grid::Unbounded => GridKind::Unbounded,
            Grid::Plane { .. } => GridKind::Plane,
            Grid::Torus { .. } => GridKind::Torus,
        };
        let (x, y) = grid.corner();
        let (width, height) = grid.size();
        Self { kind, x: Decimal(x), y: Decimal(y), width: Decimal(width), height: Decimal(height) }
    }
}
