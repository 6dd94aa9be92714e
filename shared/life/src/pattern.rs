//! A board at one moment: its cells, its rule and its age.

use crate::{Cells, Rule};

/// Live cells under a rule. On a bounded grid, every live cell is on the grid.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Pattern {
    pub rule: Rule,
    pub generation: u128,
    pub cells: Cells,
}
