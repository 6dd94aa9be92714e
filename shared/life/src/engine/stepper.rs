//! The two engines that visit every generation, behind one interface.

use super::dense::Dense;
use super::error::EngineError;
use super::resources::Resources;
use super::tick::{COUNTED, Tick, UNCOUNTED};
use super::tiles::Tiles;
use crate::cells::Cells;
use crate::grid::Grid;
use crate::rule::Rule;

/// A board up to this many 64x64 tiles is swept whole: keeping track of its quiet areas would cost more.
const SMALL_BOARD_TILES: u128 = 64;

/// A larger board is swept whole if at least one of this many tiles has a live cell.
const DENSE_SHARE: u128 = 4;

/// Which of the two engines to use.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Method {
    Dense,
    Tiles,
}

impl Method {
    /// The better engine for a board. Looks at nothing but the board, because a run's hashes must mean the same on
    /// every machine.
    pub fn suiting(cells: &Cells, grid: Grid) -> Self {
        let (width, height) = grid.size();
        let area = u128::from(width.div_ceil(64)) * u128::from(height.div_ceil(64));
        let dense_up_to = SMALL_BOARD_TILES.max(DENSE_SHARE * u128::from(cells.tile_count()));
        if (1..=dense_up_to).contains(&area) { Self::Dense } else { Self::Tiles }
    }
}

pub(crate) enum Stepper {
    Dense(Box<Dense>),
    Tiles(Box<Tiles>),
}

impl Stepper {
    pub fn new(cells: &Cells, rule: Rule, method: Method, resources: &Resources) -> Result<Self, EngineError> {
        Ok(match method {
            Method::Dense => Self::Dense(Dense::new(cells, rule, resources)?.into()),
            Method::Tiles => Self::Tiles(Tiles::new(cells, rule, resources)?.into()),
        })
    }

    /// Advances by at least one generation and at most `wanted`, and says how many. If memory ran out, it has not
    /// moved. Once cancelled, it is of no further use.
    pub fn pass(&mut self, wanted: u64) -> Result<u64, EngineError> {
        match self {
            Self::Dense(dense) => dense.pass(wanted),
            Self::Tiles(tiles) => Ok(tiles.pass::<UNCOUNTED>(wanted)?.len() as u64),
        }
    }

    /// As [`Self::pass`], with a tick for each generation.
    pub fn counted_pass(&mut self, wanted: u64) -> Result<&[Tick], EngineError> {
        match self {
            Self::Dense(dense) => dense.counted_pass(wanted),
            Self::Tiles(tiles) => tiles.pass::<COUNTED>(wanted),
        }
    }

    /// What each generation of the latest pass cost, where one tile that is awake costs 1.
    pub fn effort_per_generation(&self) -> u64 {
        1 + match self {
            Self::Dense(dense) => dense.area_in_tiles(),
            Self::Tiles(tiles) => tiles.last_awake(),
        }
    }

    pub fn cells(&self) -> Result<Cells, EngineError> {
        match self {
            Self::Dense(dense) => Ok(dense.cells()),
            Self::Tiles(tiles) => tiles.cells(),
        }
    }

    /// As [`Self::cells`], with a lower peak of memory.
    pub fn into_cells(self) -> Result<Cells, EngineError> {
        match self {
            Self::Dense(dense) => Ok(dense.into_cells()),
            Self::Tiles(tiles) => tiles.cells(),
        }
    }
}
