//! The three engines that visit every generation, behind one interface.

use super::bytes::ByteTiles;
use super::costs;
use super::dense::Dense;
use super::error::EngineError;
use super::logic::Machine;
use super::resources::Resources;
use super::tick::{COUNTED, Tick, UNCOUNTED};
use super::tiles::Tiles;
use crate::cells::Cells;
use crate::states::CellStates;
use crate::universe::Universe;

/// A board up to this many 64x64 tiles is swept whole: keeping track of its quiet areas would cost more.
const SMALL_BOARD_TILES: u128 = 64;

/// A larger board is swept whole if at least one of this many tiles has a live cell.
const DENSE_SHARE: u128 = 4;

/// Whether to sweep a whole grid, or only the tiles that change. Bytes are always in tiles.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Method {
    Dense,
    Tiles,
}

impl Method {
    /// The better engine for a board. Looks at nothing but the board, because a run's hashes must mean the same on
    /// every machine.
    pub fn suiting(board: &Universe) -> Self {
        if board.rule.in_bits().is_none() {
            return Self::Tiles;
        }
        let (width, height) = board.rule.grid().size();
        let area = u128::from(width.div_ceil(64)) * u128::from(height.div_ceil(64));
        let dense_up_to = SMALL_BOARD_TILES.max(DENSE_SHARE * u128::from(board.cells.tile_count()));
        if (1..=dense_up_to).contains(&area) { Self::Dense } else { Self::Tiles }
    }
}

pub(crate) enum Stepper {
    Dense(Box<Dense>),
    Tiles(Box<Tiles>),
    Bytes(Box<ByteTiles>),
}

impl Stepper {
    pub fn new(start: &Universe, method: Method, resources: &Resources) -> Result<Self, EngineError> {
        let Some(rule) = start.rule.in_bits() else { return Ok(Self::Bytes(ByteTiles::new(start, resources)?.into())) };
        let machine = Machine::new(rule, start.generation, resources.isa);
        let (cells, grid) = (start.cells.live(), start.rule.grid());
        Ok(match method {
            Method::Dense => Self::Dense(Dense::new(cells, grid, machine, resources)?.into()),
            Method::Tiles => Self::Tiles(Tiles::new(cells, grid, machine, resources)?.into()),
        })
    }

    /// Whether tiles are certain not to hold a board.
    pub fn is_too_large_for_tiles(board: &Universe, resources: &Resources) -> bool {
        match board.rule.in_bits() {
            Some(_) => Tiles::check_size(board.cells.live(), resources).is_err(),
            None => ByteTiles::check_size(&board.cells, resources).is_err(),
        }
    }

    /// For the unbounded plane: every cell that is alive at any time in some generations, and the board after them.
    pub fn trace(
        start: &Universe,
        generations: u64,
        resources: &Resources,
    ) -> Result<(Cells, CellStates), EngineError> {
        let mut stepper = Self::new(start, Method::Tiles, resources)?;
        let trail = match &mut stepper {
            Self::Dense(_) => unreachable!("tiles were asked for"),
            Self::Tiles(tiles) => tiles.trace(generations)?,
            Self::Bytes(bytes) => bytes.trace(generations)?.live().clone(),
        };
        Ok((trail, stepper.into_cells()?))
    }

    /// Advances by at least one generation and at most `wanted`, and says how many. If memory ran out, it has not
    /// moved. Once cancelled, it is of no further use.
    pub fn pass(&mut self, wanted: u64) -> Result<u64, EngineError> {
        match self {
            Self::Dense(dense) => dense.pass(wanted),
            Self::Tiles(tiles) => Ok(tiles.pass::<UNCOUNTED>(wanted)?.len() as u64),
            Self::Bytes(bytes) => bytes.pass(wanted),
        }
    }

    /// As [`Self::pass`], with a tick for each generation.
    pub fn counted_pass(&mut self, wanted: u64) -> Result<&[Tick], EngineError> {
        match self {
            Self::Dense(dense) => dense.counted_pass(wanted),
            Self::Tiles(tiles) => tiles.pass::<COUNTED>(wanted),
            Self::Bytes(bytes) => bytes.counted_pass(),
        }
    }

    /// What each generation of the latest pass cost, where one tile that is awake costs 1.
    pub fn effort_per_generation(&self) -> u64 {
        1 + match self {
            Self::Dense(dense) => dense.area_in_tiles(),
            Self::Tiles(tiles) => tiles.last_awake(),
            Self::Bytes(bytes) => bytes.last_awake() * costs::BYTE_TILE,
        }
    }

    pub fn cells(&self) -> Result<CellStates, EngineError> {
        match self {
            Self::Dense(dense) => Ok(dense.cells().into()),
            Self::Tiles(tiles) => Ok(tiles.cells()?.into()),
            Self::Bytes(bytes) => bytes.cells(),
        }
    }

    /// As [`Self::cells`], with a lower peak of memory.
    pub fn into_cells(self) -> Result<CellStates, EngineError> {
        match self {
            Self::Dense(dense) => Ok(dense.into_cells().into()),
            other => other.cells(),
        }
    }
}
