//! Rectangles of cells.

use crate::node::MAX_LEVEL;

/// A rectangle of cells, from its top left one. y grows downwards.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Rect {
    pub x: i128,
    pub y: i128,
    pub width: u128,
    pub height: u128,
}

/// Every cell that has coordinates.
pub(crate) const UNIVERSE: Rect = Rect::centred(MAX_LEVEL);

impl Rect {
    /// The square of a root of `level`.
    pub(crate) const fn centred(level: u32) -> Self {
        Self { x: -1 << (level - 1), y: -1 << (level - 1), width: 1 << level, height: 1 << level }
    }

    pub fn contains(&self, x: i128, y: i128) -> bool {
        x >= self.x && y >= self.y && x.abs_diff(self.x) < self.width && y.abs_diff(self.y) < self.height
    }
}
