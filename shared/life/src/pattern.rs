//! A board at one moment: its cells, its rule and its age.

use crate::cells::Cells;
use crate::error::Error;
use crate::rect::Rect;
use crate::rule::Rule;

/// Live cells under a rule. On a bounded grid, every live cell is on the grid.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Pattern {
    pub rule: Rule,
    pub generation: u128,
    pub cells: Cells,
}

impl Pattern {
    /// Brings a cell to life or kills it. Fails if the cell is off the grid.
    pub fn set(&mut self, x: i128, y: i128, alive: bool) -> Result<(), Error> {
        self.rule.grid.check_cell(x, y)?;
        self.cells.set(x, y, alive);
        Ok(())
    }

    /// Flips a cell. Fails if the cell is off the grid.
    pub fn toggle(&mut self, x: i128, y: i128) -> Result<(), Error> {
        self.set(x, y, !self.cells.get(x, y))
    }

    /// The same cells under another rule. Cells stay where they are, and those off the new grid are dropped.
    pub fn with_rule(&self, rule: Rule) -> Self {
        Self { rule, ..self.cropped(rule.grid.area()) }
    }

    /// Only the cells inside a rectangle.
    pub fn cropped(&self, area: Rect) -> Self {
        Self { cells: self.cells.cropped(area), ..*self }
    }

    /// What a picture of the pattern shows: the grid along a finite side, and the live cells along an infinite one.
    pub fn frame(&self) -> Rect {
        self.rule.grid.frame(self.cells.bounds())
    }
}
