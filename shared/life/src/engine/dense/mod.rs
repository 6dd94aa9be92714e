//! The dense engine: every cell of a finite grid, one bit each, swept in bands on several threads.
//!
//! A band is cut into blocks, and each block is copied into the cache with a margin as wide as the pass is long. It can
//! then run for the whole pass by itself, so threads meet only once a pass. `block` does this for runs, and `drift` for
//! jumps.

mod bitmap;
mod block;
mod drift;

use bitmap::Bitmap;
use block::{BAND_ROWS, Band, CountedBand, MAX_PASS};
use drift::DriftingBand;

use super::error::EngineError;
use super::logic::Machine;
use super::resources::Resources;
use super::surface::Surface;
use super::tick::Tick;
use crate::cells::Cells;
use crate::grid::Grid;

pub(crate) struct Dense {
    board: Bitmap,
    /// Where a pass writes, so that bands read each other's old rows and a cancelled pass changes nothing.
    spare: Vec<u64>,
    corner: (i64, i64),
    ticks: [Tick; MAX_PASS],
    machine: Machine,
    resources: Resources,
}

impl Dense {
    /// Both sides of the grid must be finite.
    pub(super) fn new(cells: &Cells, grid: Grid, machine: Machine, resources: &Resources) -> Result<Self, EngineError> {
        let (width, height) = grid.size();
        resources.check_memory(2 * 8 * u128::from(width.div_ceil(64)) * u128::from(height))?;
        let row_words = width.div_ceil(64) as usize;
        let mut words = vec![0; row_words * height as usize];
        let (left, top) = grid.corner();
        for (tile_x, tile_y, rows) in cells.tiles() {
            resources.check_cancel()?;
            let x = (tile_x * 64 - left) as i64;
            for (y, &row) in ((tile_y * 64 - top) as i64..).zip(rows).filter(|(_, row)| **row != 0) {
                let halves = u128::from(row) << (x & 63);
                for (index, half) in [(x >> 6, halves as u64), ((x >> 6) + 1, (halves >> 64) as u64)] {
                    if half != 0 {
                        words[y as usize * row_words + index as usize] |= half;
                    }
                }
            }
        }
        Ok(Self {
            spare: vec![0; words.len()],
            board: Bitmap { words, row_words, surface: Surface::of(grid) },
            corner: (left as i64, top as i64),
            ticks: [Tick::default(); MAX_PASS],
            machine,
            resources: resources.clone(),
        })
    }

    /// How many squares of 64x64 cells a generation sweeps.
    pub fn area_in_tiles(&self) -> u64 {
        self.board.words.len() as u64 / 64
    }

    /// Advances by up to `wanted` generations, and says how many.
    pub fn pass(&mut self, wanted: u64) -> Result<u64, EngineError> {
        let generations = wanted.min(MAX_PASS as u64) as usize;
        let Self { board, spare, machine, resources, .. } = self;
        resources.for_chunks(spare, BAND_ROWS * board.row_words, |(index, output)| {
            machine.run(DriftingBand(Band { board, top: index * BAND_ROWS, generations, output, resources }))
        })?;
        std::mem::swap(&mut board.words, spare);
        machine.pass_generations(generations as u64);
        Ok(generations as u64)
    }

    /// As [`Self::pass`], with a tick for each generation.
    pub fn counted_pass(&mut self, wanted: u64) -> Result<&[Tick], EngineError> {
        let generations = wanted.min(MAX_PASS as u64) as usize;
        let Self { board, spare, machine, resources, .. } = self;
        let bands = resources.for_chunks(spare, BAND_ROWS * board.row_words, |(index, output)| {
            machine.run(CountedBand(Band { board, top: index * BAND_ROWS, generations, output, resources }))
        })?;
        self.ticks = [Tick::default(); MAX_PASS];
        for band in bands {
            for (tick, part) in self.ticks.iter_mut().zip(band) {
                tick.births += part.births;
                tick.population += part.population;
                tick.hash = tick.hash.wrapping_add(part.hash);
            }
        }
        std::mem::swap(&mut self.board.words, &mut self.spare);
        self.machine.pass_generations(generations as u64);
        Ok(&self.ticks[..generations])
    }

    pub fn cells(&self) -> Cells {
        let (left, top) = self.corner;
        let Surface { width, height, .. } = self.board.surface;
        let tiles = |start: i64, length: i128| start >> 6..=(start + length as i64 - 1) >> 6;
        Cells::from_tiles(tiles(top, height).flat_map(|tile_y| {
            tiles(left, width).map(move |tile_x| {
                let row = |y: usize| self.board.span(tile_x * 64 - left, tile_y * 64 - top + y as i64);
                (tile_x.into(), tile_y.into(), std::array::from_fn::<u64, 64, _>(row))
            })
        }))
    }

    pub fn into_cells(mut self) -> Cells {
        self.spare = Vec::new();
        self.cells()
    }
}
