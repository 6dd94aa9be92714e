//! The `settings` of a game of Life's summary.

use serde::{Deserialize, Serialize};
use warren_life::Grid;

use crate::Decimal;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct LifeSettings {
    pub rule: String,
    pub grid: GridSettings,
    /// 0 for flat out.
    pub interval_ms: u32,
    /// The limit, or 0 for none.
    pub generations: Decimal<u64>,
    /// The earliest generation since the last reset.
    pub first_generation: Decimal<u128>,
    /// The goal of the jump that is under way.
    pub jumping_to: Option<Decimal<u128>>,
}

/// A width or height of 0 is infinite.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GridSettings {
    pub kind: GridKind,
    /// Of the top left cell.
    pub x: Decimal<i128>,
    pub y: Decimal<i128>,
    pub width: Decimal<u64>,
    pub height: Decimal<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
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
