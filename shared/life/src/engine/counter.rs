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
use crate::cells::Cells;
use crate::rule::Rule;

/// Up to this many tiles, a board is too quick to step to be worth examining.
const FEW_TILES: u64 = 4096;

/// HashLife is the faster for single generations once a board has this many tiles for each of its nodes.
const TILES_PER_NODE: u64 = 256;

pub(crate) struct Counter {
    engine: Engine,
    rule: Rule,
    resources: Resources,
}

enum Engine {
    Stepper(Stepper),
    /// The board, and HashLife if it holds that board too.
    HashLife(Cells, Option<Box<HashLife>>),
}

impl Counter {
    pub fn new(cells: &Cells, rule: Rule, method: Method, resources: &Resources) -> Result<Self, EngineError> {
        let is_repetitive =
            || cells.tile_count() > FEW_TILES && cells.tile_count() / TILES_PER_NODE > Variety::of(cells).nodes;
        let engine = match method {
            Method::Dense => Engine::Stepper(Stepper::new(cells, rule, method, resources)?),
            Method::Tiles if is_repetitive() => Engine::HashLife(cells.clone(), None),
            Method::Tiles => match Stepper::new(cells, rule, method, resources) {
                Err(EngineError::Memory { .. }) if suits_hashlife(cells, rule) => Engine::HashLife(cells.clone(), None),
                stepper => Engine::Stepper(stepper?),
            },
        };
        Ok(Self { engine, rule, resources: resources.clone() })
    }

    /// Advances by at least one generation and at most `wanted`. After an error, it is of no further use.
    pub fn pass(&mut self, wanted: u64) -> Result<Vec<Tick<BigUint>>, EngineError> {
        match &mut self.engine {
            Engine::Stepper(stepper) => {
                let is_tiles = matches!(stepper, Stepper::Tiles(_));
                let error = match stepper.counted_pass(wanted) {
                    Ok(ticks) => return Ok(ticks.iter().map(Tick::widened).collect()),
                    Err(error @ EngineError::Memory { .. }) if is_tiles => error,
                    Err(error) => return Err(error),
                };
                let cells = stepper.cells()?;
                if !suits_hashlife(&cells, self.rule) {
                    return Err(error);
                }
                self.engine = Engine::HashLife(cells, None);
            }
            // HashLife knows nothing of edges.
            Engine::HashLife(cells, _) if clearance(cells, self.rule.grid) == 0 => {
                self.engine = Engine::Stepper(Stepper::new(cells, self.rule, Method::Tiles, &self.resources)?);
            }
            Engine::HashLife(cells, life) => {
                let life = match life {
                    Some(life) => life,
                    None => life.insert(HashLife::new(cells, self.rule, &self.resources)?.into()),
                };
                while life.stride(1, u64::MAX)?.is_none() {}
                let next = life.cells()?;
                let tick = tree_tick::between(cells, &next, self.rule.grid, &self.resources)?;
                *cells = next;
                return Ok(vec![tick]);
            }
        }
        self.pass(wanted)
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

    pub fn cells(&self) -> Result<Cells, EngineError> {
        match &self.engine {
            Engine::Stepper(stepper) => stepper.cells(),
            Engine::HashLife(cells, _) => Ok(cells.clone()),
        }
    }

    /// As [`Self::cells`], with a lower peak of memory.
    pub fn into_cells(self) -> Result<Cells, EngineError> {
        match self.engine {
            Engine::Stepper(stepper) => stepper.into_cells(),
            Engine::HashLife(cells, _) => Ok(cells),
        }
    }
}

/// Whether HashLife may hold a board that tiles cannot. It saves memory only where tiles repeat.
fn suits_hashlife(cells: &Cells, rule: Rule) -> bool {
    clearance(cells, rule.grid) > 0 && Variety::of(cells).tiles <= cells.tile_count() / 2
}
