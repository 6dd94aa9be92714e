//! HashLife's part in a leg of a jump: its strides, and whether they are still cheaper than tiles would be.

use super::costs::{self, times};
use super::error::EngineError;
use super::hashlife::HashLife;
use super::resources::Resources;
use super::stepper::{Method, Stepper};
use crate::universe::Universe;

/// A stride of this much effort takes about half a second.
const LONG_STRIDE: u64 = 10_000_000;

/// Tiles are not measured while HashLife beats what they would cost with one in this many awake.
const FEW_AWAKE: u64 = 64;

/// Measuring tiles costs about this many of their generations, and is done only when HashLife has spent many times that.
const MEASURING_GENERATIONS: u64 = 50;

pub(super) struct Hashing {
    pub life: HashLife,
    /// The effort of one of its results, and of a generation of a tile that is awake.
    result_effort: u64,
    tile_effort: u64,
    /// The effort after which it is next judged.
    judge_at: u64,
    /// The board's tiles when they were last counted.
    tiles: u64,
    effort_before_stride: u64,
    last_stride: Stride,
    /// The effort of the latest stride that was shorter than that one.
    shorter_stride_effort: u64,
}

#[derive(Clone, Copy, Default)]
struct Stride {
    generations: u128,
    effort: u64,
}

impl Hashing {
    pub fn new(start: &Universe, trial: u64, resources: &Resources) -> Result<Self, EngineError> {
        Ok(Self {
            life: HashLife::new(start, resources)?,
            result_effort: costs::result(&start.rule),
            tile_effort: costs::awake_tile(&start.rule),
            judge_at: trial,
            tiles: start.cells.tile_count(),
            effort_before_stride: 0,
            last_stride: Stride::default(),
            shorter_stride_effort: 0,
        })
    }

    /// All that it has spent.
    pub fn effort(&self) -> u64 {
        self.life.work * self.result_effort
    }

    pub fn last_stride_effort(&self) -> u64 {
        self.last_stride.effort
    }

    /// As [`HashLife::stride`].
    pub fn stride(&mut self, wanted: u128, most_effort: u64) -> Result<Option<u128>, EngineError> {
        let Some(generations) = self.life.stride(wanted, most_effort / self.result_effort)? else { return Ok(None) };
        if generations > self.last_stride.generations {
            self.shorter_stride_effort = self.last_stride.effort;
        }
        self.last_stride = Stride { generations, effort: self.effort() - self.effort_before_stride };
        self.effort_before_stride = self.effort();
        Ok(Some(generations))
    }

    /// Whether tiles would have been clearly faster over the latest stride.
    pub fn is_beaten_by_tiles(&mut self, resources: &Resources) -> Result<bool, EngineError> {
        let Stride { generations, effort } = self.last_stride;
        let is_beaten_at = |tile_rate: u64| effort / 3 * 2 > times(tile_rate, generations);
        if self.effort() < self.judge_at || !is_beaten_at(self.all_awake_effort() / FEW_AWAKE) {
            return Ok(false);
        }
        // Counting tiles is slow, and measuring them slower, so each is done only if the guess before leaves doubt.
        self.judge_at = self.effort().saturating_mul(2);
        self.tiles = self.life.tile_count();
        if is_beaten_at(self.all_awake_effort()) {
            return Ok(true);
        }
        if !is_beaten_at(self.all_awake_effort() / FEW_AWAKE)
            || self.effort() / 16 / MEASURING_GENERATIONS < self.all_awake_effort()
        {
            return Ok(false);
        }
        match self.measure_tiles(resources) {
            Err(EngineError::Memory { .. }) => Ok(false),
            tile_rate => Ok(is_beaten_at(tile_rate?)),
        }
    }

    /// The effort of a generation in tiles, if none sleeps.
    fn all_awake_effort(&self) -> u64 {
        self.tiles.saturating_mul(self.tile_effort)
    }

    /// The effort of a generation in tiles, from a copy of the board that gets a quarter of the memory.
    fn measure_tiles(&self, resources: &Resources) -> Result<u64, EngineError> {
        let mut resources = resources.clone();
        resources.options.memory_bytes /= 4;
        let mut stepper = Stepper::new(&self.life.board()?, Method::Tiles, &resources)?;
        // Every tile is awake in the first pass.
        stepper.pass(u64::MAX)?;
        stepper.pass(u64::MAX)?;
        Ok(stepper.effort_per_generation())
    }

    /// Whether the latest stride is a large part of the work, and doubling has not been paying off.
    pub fn is_stride_long_enough(&self) -> bool {
        let effort = self.last_stride.effort;
        let doubling_paid_off = effort < self.shorter_stride_effort / 10 * 18;
        effort > LONG_STRIDE && effort > self.effort() / 8 && !doubling_paid_off
    }
}
