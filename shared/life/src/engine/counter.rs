//! A run's engine: visits and counts every generation, with a stepper or, where that cannot hold the board, HashLife.
//!
//! HashLife's ticks are the same as those of tiles, hashes included, so a run may change between the two at any time.

use num_bigint::BigUint;

use super::error::EngineError;
use super::hashlife::HashLife;
use super::resources::Resources;
use super::stepper::{Method, Stepper};
use super::surface::clearance;
use super::tick::Tick;
use super::tree_tick;
use super::variety::Variety;
use crate::rules::Automaton;
use crate::states::CellStates;
use crate::universe::Universe;

/// Up to this many tiles, a board is too quick to step to be worth examining.
const FEW_TILES: u64 = 4096;

/// HashLife is the faster for single generations once a board has this many tiles for each of its nodes.
const TILES_PER_NODE: u64 = 256;

pub(crate) struct Counter {
    engine: Engine,
    rule: Automaton,
    generation: u128,
    resources: Resources,
}

enum Engine {
    Stepper(Stepper),
    /// The board, and HashLife if it holds that board too.
    HashLife(Universe, Option<Box<HashLife>>),
}

impl Counter {
    pub fn new(start: &Universe, method: Method, resources: &Resources) -> Result<Self, EngineError> {
        let tiles = start.cells.tile_count();
        let is_repetitive = || tiles > FEW_TILES && tiles / TILES_PER_NODE > Variety::of(start.cells.live()).nodes;
        let engine = match method {
            Method::Dense => Engine::Stepper(Stepper::new(start, method, resources)?),
            Method::Tiles if is_repetitive() => Engine::HashLife(start.clone(), None),
            Method::Tiles => match Stepper::new(start, method, resources) {
                Err(EngineError::Memory { .. }) if suits_hashlife(start) => Engine::HashLife(start.clone(), None),
                stepper => Engine::Stepper(stepper?),
            },
        };
        Ok(Self { engine, rule: start.rule.clone(), generation: start.generation, resources: resources.clone() })
    }

    /// Advances by at least one generation and at most `wanted`. After an error, it is of no further use.
    pub fn pass(&mut self, wanted: u64) -> Result<Vec<Tick<BigUint>>, EngineError> {
        loop {
            if let Some(ticks) = self.try_pass(wanted)? {
                // Only its parity is used, and a run's detector may look past the last generation.
                self.generation = self.generation.wrapping_add(ticks.len() as u128);
                return Ok(ticks);
            }
        }
    }

    /// `None` if it has only changed engines.
    fn try_pass(&mut self, wanted: u64) -> Result<Option<Vec<Tick<BigUint>>>, EngineError> {
        match &mut self.engine {
            Engine::Stepper(stepper) => {
                let is_dense = matches!(stepper, Stepper::Dense(_));
                let error = match stepper.counted_pass(wanted) {
                    Ok(ticks) => return Ok(Some(ticks.iter().map(Tick::widened).collect())),
                    Err(error @ EngineError::Memory { .. }) if !is_dense => error,
                    Err(error) => return Err(error),
                };
                let board = Universe { rule: self.rule.clone(), generation: self.generation, cells: stepper.cells()? };
                if !suits_hashlife(&board) {
                    return Err(error);
                }
                self.engine = Engine::HashLife(board, None);
            }
            // HashLife knows nothing of edges.
            Engine::HashLife(board, _) if clearance(board) == 0 => {
                self.engine = Engine::Stepper(Stepper::new(board, Method::Tiles, &self.resources)?);
            }
            Engine::HashLife(board, life) => {
                let life = match life {
                    Some(life) => life,
                    None => life.insert(HashLife::new(board, &self.resources)?.into()),
                };
                while life.stride(1, u64::MAX)?.is_none() {}
                let next = life.board()?;
                let tick = tree_tick::between(&board.cells, &next.cells, self.rule.grid(), &self.resources)?;
                *board = next;
                return Ok(Some(vec![tick]));
            }
        }
        Ok(None)
    }

    /// Advances by `generations`, showing each to `observe`.
    pub fn count(&mut self, mut generations: u64, mut observe: impl FnMut(Tick<BigUint>)) -> Result<(), EngineError> {
        while generations > 0 {
            let ticks = self.pass(generations)?;
            generations -= ticks.len() as u64;
            ticks.into_iter().for_each(&mut observe);
        }
        Ok(())
    }

    pub fn cells(&self) -> Result<CellStates, EngineError> {
        match &self.engine {
            Engine::Stepper(stepper) => stepper.cells(),
            Engine::HashLife(board, _) => Ok(board.cells.clone()),
        }
    }

    /// As [`Self::cells`], with a lower peak of memory.
    pub fn into_cells(self) -> Result<CellStates, EngineError> {
        match self.engine {
            Engine::Stepper(stepper) => stepper.into_cells(),
            Engine::HashLife(board, _) => Ok(board.cells),
        }
    }
}

/// Whether HashLife may hold a board that tiles cannot. It saves memory only where tiles repeat.
fn suits_hashlife(board: &Universe) -> bool {
    clearance(board) > 0 && Variety::of(board.cells.live()).tiles <= board.cells.tile_count() / 2
}
