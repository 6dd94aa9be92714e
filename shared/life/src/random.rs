//! Random boards. A seed gives the same board on every machine and in every version.

use std::fmt;
use std::str::FromStr;
use std::sync::atomic::AtomicBool;

use warren_text::parse_count;

use crate::budget::Budget;
use crate::canvas::Canvas;
use crate::error::Error;
use crate::grid::{Grid, MAX_SIDE};
use crate::limits::Limits;
use crate::node::{BRANCH_COST_BYTES, TILE_COST_BYTES, TILE_LEVEL};
use crate::quote::quoted;
use crate::rules::Automaton;
use crate::universe::Universe;

/// A width and a height in cells, written `160x90`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct BoardSize {
    pub width: u64,
    pub height: u64,
}

impl BoardSize {
    /// The size of a soup unless someone chooses another: the grid's own, with 160 across or 90 down where that is
    /// infinite.
    pub fn usual_for(grid: Grid) -> Self {
        let (width, height) = grid.size();
        Self { width: if width == 0 { 160 } else { width }, height: if height == 0 { 90 } else { height } }
    }

    /// What [`Universe::random`] counts against [`Limits::memory_bytes`] for a soup of this size with live cells all
    /// over: its tiles and the branches above them. A limit of this much is enough at any density. Saturates.
    pub fn memory_bytes(self) -> u64 {
        // A soup is centred on the origin, where four nodes of every level meet.
        let nodes_along =
            |side: u64, level: u32| (side / 2).div_ceil(1 << level) + side.div_ceil(2).div_ceil(1 << level);
        let nodes = |level| nodes_along(self.width, level).saturating_mul(nodes_along(self.height, level));
        let mut level = TILE_LEVEL;
        let mut bytes = nodes(level).saturating_mul(TILE_COST_BYTES);
        while nodes(level) > 4 {
            level += 1;
            bytes = bytes.saturating_add(nodes(level).saturating_mul(BRANCH_COST_BYTES));
        }
        bytes
    }
}

impl FromStr for BoardSize {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let parse = |(width, height): (&str, &str)| {
            Some(Self { width: parse_count(width).ok()?, height: parse_count(height).ok()? })
        };
        let size = text.split_once(['x', 'X', '×']).and_then(parse);
        size.ok_or_else(|| Error::Invalid(format!("the size {} is not a width and height, as in 160x90", quoted(text))))
    }
}

impl fmt::Display for BoardSize {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.width, self.height)
    }
}

/// A density is rounded to this many binary places.
const DENSITY_BITS: u32 = 24;

impl Universe {
    /// The share of live cells on a random board unless someone chooses another.
    pub const DEFAULT_DENSITY: f64 = 0.5;

    /// A soup in which each cell is in state 1 with the chance `density`. If the rule names no grid, the grid is a
    /// dead-edged plane of the soup's size; otherwise the soup lies in the grid's centre.
    ///
    /// Gives [`Error::Cancelled`] soon after `cancel` is set.
    pub fn random(
        size: BoardSize,
        density: f64,
        seed: u64,
        rule: &Automaton,
        limits: &Limits,
        cancel: &AtomicBool,
    ) -> Result<Self, Error> {
        let BoardSize { width, height } = size;
        if !(0.0..=1.0).contains(&density) {
            return Err(Error::Invalid(format!("the density must be from 0 to 1, not {density:?}")));
        }
        if width.min(height) == 0 || width.max(height) > MAX_SIDE {
            return Err(Error::Invalid(format!("a random board's sides must be 1 to {MAX_SIDE} cells, not {size}")));
        }
        let rule = if rule.grid() == Grid::Unbounded { rule.on(Grid::Plane { width, height })? } else { rule.clone() };
        if !rule.grid().holds(width.into(), height.into()) {
            return Err(Error::Invalid(format!("a random board of {size} does not fit the grid of {rule}")));
        }
        // Only the tiles are counted here: a sparse soup may need fewer branches than a full one.
        limits.check_tiles(u128::from(width.div_ceil(64)) * u128::from(height.div_ceil(64)))?;

        let chance = (density * f64::from(1 << DENSITY_BITS)).round() as u32;
        let (left, top) = Grid::Plane { width, height }.corner();
        let budget = Budget { limits: *limits, cancel };
        let mut generator = SplitMix64(seed);
        let mut canvas = Canvas::new(budget);
        for y in top..top + i128::from(height) {
            for x in (0..width).step_by(64) {
                // The canvas polls only when it gets live cells, and a sparse soup may have none for a long time.
                budget.check_cancel()?;
                canvas.draw(left + i128::from(x), y, generator.cells(chance) >> (64 - (width - x).min(64)))?;
            }
        }
        Ok(Self { rule, generation: 0, cells: canvas.finish()?.into() })
    }
}

/// The generator of Steele, Lea and Flood.
struct SplitMix64(u64);

impl SplitMix64 {
    fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ mixed >> 31
    }

    /// 64 cells, each alive with the chance `chance` / 2^24. Taking the chance's digits from the lowest up, an AND with
    /// fair bits halves the chance so far, and an OR halves it and adds a half.
    fn cells(&mut self, chance: u32) -> u64 {
        if chance >> DENSITY_BITS != 0 {
            return u64::MAX;
        }
        let digits = chance.trailing_zeros()..DENSITY_BITS;
        digits.fold(0, |cells, digit| if chance >> digit & 1 == 1 { cells | self.next() } else { cells & self.next() })
    }
}
