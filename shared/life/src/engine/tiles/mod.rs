//! The tile engine: computes only the tiles near live cells, and of those only the ones that change, on any grid.
//!
//! A tile sleeps while its window is as it was one pass ago, since the pass would come out the same. Passes are 8
//! generations, so still lifes and blinkers cost nothing.

mod kernel;
mod map;
mod pass;
mod state;

use foldhash::HashMap;
use kernel::{MAX_PASS, NeighbourMask, TileCounts, TileResult, Trace, affected_tiles};
use map::{ABSENT, DIRECTIONS, MARGIN, OWN_COLUMNS, SIDE, TileId, TileLocation, TileMap, TilePosition, covering};
use state::{TileState, TotalCounts};

use super::error::EngineError;
use super::logic::Machine;
use super::resources::Resources;
use super::simd::LaneArray;
use super::surface::{Surface, shifted};
use super::tick::{Tick, UNCOUNTED};
use super::window::Window;
use crate::bits::set_bits;
use crate::cells::Cells;
use crate::grid::Grid;

/// The most that a tile takes: its old and its new cells, and its entries in the map and the work lists.
const TILE_BYTES: usize = size_of::<(Window, Window, TileLocation, TileState)>() + 192;

/// Empty tiles are dropped when the map has doubled, and is at least this large.
const MIN_TILES_TO_PRUNE: usize = 256;

/// To save memory, a larger map is pruned once it has grown by this many tiles, or by a sixteenth if that is more.
const LARGE_MAP_GROWTH: usize = 4096;

pub(crate) struct Tiles {
    map: TileMap,
    states: Vec<TileState>,
    /// What the last pass changed, and so which tiles must wake for the next.
    changes: Vec<(TileId, NeighbourMask)>,
    awake: Vec<TileId>,
    /// The length of the last pass and whether it counted. Tiles can sleep only through passes of one kind.
    last_pass: Option<(usize, bool)>,
    last_awake: usize,
    results: Vec<TileResult>,
    sums: [TotalCounts; MAX_PASS],
    ticks: [Tick; MAX_PASS],
    prune_at: usize,
    corner: (i128, i128),
    machine: Machine,
    resources: Resources,
}

impl Tiles {
    /// Refuses what is certain not to fit, without expanding it.
    pub fn check_size(cells: &Cells, resources: &Resources) -> Result<(), EngineError> {
        resources.check_memory(u128::from(cells.tile_count()) * TILE_BYTES as u128)
    }

    pub(super) fn new(cells: &Cells, grid: Grid, machine: Machine, resources: &Resources) -> Result<Self, EngineError> {
        Self::check_size(cells, resources)?;
        let mut tiles = Self {
            map: TileMap::new(Surface::of(grid)),
            states: vec![TileState::default()],
            changes: Vec::new(),
            awake: Vec::new(),
            last_pass: None,
            last_awake: 0,
            results: Vec::new(),
            sums: Default::default(),
            ticks: Default::default(),
            prune_at: MIN_TILES_TO_PRUNE,
            corner: grid.corner(),
            machine,
            resources: resources.clone(),
        };
        for (x, y, rows) in cells.tiles() {
            resources.check_cancel()?;
            tiles.paste(x * 64 - tiles.corner.0, y * 64 - tiles.corner.1, rows)?;
        }
        Ok(tiles)
    }

    fn paste(&mut self, left: i128, top: i128, rows: &[u64; 64]) -> Result<(), EngineError> {
        for (row, first_y) in covering(top, 64) {
            let band = &rows[first_y.max(0) as usize..(first_y + SIDE as i64).min(64) as usize];
            let live_columns = band.iter().fold(0, |all, row| all | row);
            for (column, first_x) in covering(left, 64) {
                let own = |cells: u64| shifted(cells, MARGIN as i64 - first_x) & OWN_COLUMNS;
                if own(live_columns) != 0 {
                    let id = self.tile_at((column, row))?;
                    let window = &mut self.map.windows[id as usize];
                    for (y, &cells) in (MARGIN + (-first_y).max(0) as usize..).zip(band) {
                        *window.row_mut(y) |= own(cells);
                    }
                }
            }
        }
        Ok(())
    }

    fn tile_at(&mut self, place: TilePosition) -> Result<TileId, EngineError> {
        let mut id = self.map.find(place);
        if id == ABSENT {
            self.resources.check_cancel()?;
            self.resources.check_memory((self.map.len() as u128 + 1) * TILE_BYTES as u128)?;
            id = self.map.insert(place);
            self.states.resize(self.map.locations.len(), TileState::default());
        }
        Ok(id)
    }

    /// How many tiles the latest pass computed.
    pub fn last_awake(&self) -> u64 {
        self.last_awake as u64
    }

    /// Fills `awake` for the coming pass. It can be called again after an error, or to no effect.
    fn wake_for(&mut self, generations: usize, count: bool) -> Result<(), EngineError> {
        self.resources.check_cancel()?;
        let this_pass = Some((generations, count));
        if self.last_pass != this_pass {
            self.last_pass = this_pass;
            for id in self.map.ids() {
                let lines = &self.map.windows[id as usize].0;
                let union = LaneArray(std::array::from_fn(|lane| lines.iter().fold(0, |all, line| all | line.0[lane])));
                self.changes.push((id, affected_tiles(union)));
            }
        }
        for index in 0..self.changes.len() {
            let (id, affected) = self.changes[index];
            self.wake_around(id, affected)?;
        }
        self.changes.clear();
        if self.map.len() >= self.prune_at {
            self.prune();
        }
        Ok(())
    }

    fn wake_around(&mut self, id: TileId, affected: NeighbourMask) -> Result<(), EngineError> {
        self.wake(id);
        let TileLocation { place, neighbours, at_edge } = self.map.locations[id as usize];
        if at_edge && self.map.surface.wraps && affected != 0 {
            for place in self.map.wrapped_neighbours(place) {
                let neighbour = self.tile_at(place)?;
                self.wake(neighbour);
            }
            return Ok(());
        }
        for direction in set_bits((affected & 0xff).into()).map(|direction| direction as usize) {
            if neighbours[direction] != ABSENT {
                self.wake(neighbours[direction]);
                continue;
            }
            let place = (place.0 + DIRECTIONS[direction].0, place.1 + DIRECTIONS[direction].1);
            if self.map.surface.holds(place.0 * SIDE, place.1 * SIDE, 1) {
                let neighbour = self.tile_at(place)?;
                self.wake(neighbour);
            }
        }
        Ok(())
    }

    fn wake(&mut self, id: TileId) {
        let state = &mut self.states[id as usize];
        if !state.awake {
            state.awake = true;
            self.awake.push(id);
        }
    }

    /// Drops the sleeping tiles that are empty and add nothing to the sums, such as those behind a glider.
    fn prune(&mut self) {
        for id in self.map.ids() {
            let state = &mut self.states[id as usize];
            if !state.awake
                && state.generation_counts == [TileCounts::default(); MAX_PASS]
                && self.map.windows[id as usize].is_empty()
            {
                state.weight = 0;
                self.map.remove(id);
            }
        }
        let tiles = self.map.len();
        self.prune_at = MIN_TILES_TO_PRUNE.max(tiles + tiles.min(LARGE_MAP_GROWTH).max(tiles / 16));
    }

    pub fn cells(&self) -> Result<Cells, EngineError> {
        let tile = |id: TileId| (self.map.locations[id as usize].place, &*self.map.windows[id as usize]);
        map::to_cells(self.map.ids().into_iter().map(tile), self.corner)
    }

    /// Advances on the unbounded plane, and returns every cell that was alive at the start, the end or in between.
    pub fn trace(&mut self, mut generations: u64) -> Result<Cells, EngineError> {
        let mut trails = HashMap::<TilePosition, Window>::default();
        // A sleeping tile only repeats what has been traced, provided that all begin awake.
        self.last_pass = None;
        while generations > 0 {
            let length = generations.min(MAX_PASS as u64) as usize;
            self.wake_for(length, UNCOUNTED)?;
            for &tile in &self.awake {
                self.resources.check_cancel()?;
                let trail = trails.entry(self.map.locations[tile as usize].place).or_default();
                self.machine.run(Trace { map: &self.map, tile, generations: length, trail });
            }
            generations -= self.pass::<UNCOUNTED>(generations)?.len() as u64;
        }
        map::to_cells(trails.iter().map(|(&place, trail)| (place, trail)), self.corner)
    }
}
