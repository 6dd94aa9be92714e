//! One pass of the tile engine: computes the tiles that are awake, and gives them their new cells.
//!
//! A large board is computed in batches, so that it is not held twice. A tile keeps its old cells until every tile
//! that reads them has been computed.

use std::mem;

use super::Tiles;
use super::kernel::{Advance, MAX_PASS, TileResult};
use super::map::{TileId, TileMap};
use super::state::{TileState, TotalCounts};
use crate::engine::error::EngineError;
use crate::engine::tick::Tick;
use crate::engine::window::Window;

/// Tiles that a thread takes at a time: about as long to compute as a thread takes to wake.
const CHUNK_TILES: usize = 128;

const BATCH_TILES: usize = 64 * CHUNK_TILES;

/// New cells that wait for their tile's neighbours to be computed.
type Waiting = Vec<(TileId, Box<Window>)>;

impl Tiles {
    /// Advances by up to `wanted` generations. The ticks mean nothing unless `COUNT` is set.
    pub fn pass<const COUNT: bool>(&mut self, wanted: u64) -> Result<&[Tick], EngineError> {
        let generations = wanted.min(MAX_PASS as u64) as usize;
        self.wake_for(generations, COUNT)?;
        let mut awake = mem::take(&mut self.awake);
        self.last_awake = awake.len();
        if awake.len() > BATCH_TILES {
            // Tiles with close ids are mostly close in space, so few have to wait.
            awake.sort_unstable();
        }

        let mut waiting = Waiting::new();
        let mut batches = awake.chunks(BATCH_TILES).peekable();
        while let Some(batch) = batches.next() {
            self.compute::<COUNT>(batch, generations)?;
            self.replace_cells(batch, &mut waiting, batches.peek().is_none());
        }
        awake.clear();
        self.awake = awake;
        self.machine.pass_generations(generations as u64);
        if generations % 2 == 1 && self.machine.alternates() {
            // The next pass starts with the other rule, so no tile may sleep through it.
            self.last_pass = None;
        }
        if COUNT {
            self.ticks = self.sums.map(TotalCounts::tick);
        }
        Ok(&self.ticks[..generations])
    }

    /// Fills `results`, and takes the tiles' counts from them.
    fn compute<const COUNT: bool>(&mut self, batch: &[TileId], generations: usize) -> Result<(), EngineError> {
        let Self { map, states, results, sums, machine, resources, .. } = self;
        if results.len() < batch.len() {
            results.resize_with(batch.len(), TileResult::default);
        }
        resources.for_chunks(&mut results[..batch.len()], CHUNK_TILES, |(chunk, results)| {
            resources.check_cancel()?;
            machine.run(Advance::<COUNT> { map, tiles: &batch[chunk * CHUNK_TILES..], generations, results });
            Ok(())
        })?;
        for (&id, result) in batch.iter().zip(results) {
            let state = &mut states[id as usize];
            state.awake = false;
            if COUNT {
                state.replace_counts(&result.generation_counts[..generations], &map.locations[id as usize], sums);
            }
        }
        Ok(())
    }

    fn replace_cells(&mut self, batch: &[TileId], waiting: &mut Waiting, is_last_batch: bool) {
        let Self { map, states, results, changes, .. } = self;
        waiting.retain_mut(|(id, window)| {
            let must_wait = !is_last_batch && is_still_read(map, states, *id);
            if !must_wait {
                mem::swap(&mut map.windows[*id as usize], window);
            }
            must_wait
        });
        for (&id, result) in batch.iter().zip(results).filter(|(_, result)| result.change != 0) {
            changes.push((id, result.change));
            if !is_last_batch && is_still_read(map, states, id) {
                waiting.push((id, mem::take(&mut result.window)));
            } else {
                mem::swap(&mut map.windows[id as usize], &mut result.window);
            }
        }
    }
}

/// Whether a tile that has yet to be computed may read this one. Those at the edge of a torus are read from afar.
fn is_still_read(map: &TileMap, states: &[TileState], id: TileId) -> bool {
    let location = &map.locations[id as usize];
    (location.at_edge && map.surface.wraps) || location.neighbours.iter().any(|&id| states[id as usize].awake)
}
