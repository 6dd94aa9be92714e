//! The tile engine: only where there is life, and of that only where it changes, on any grid.
//!
//! A tile sleeps while its window is as it was one pass ago, since the pass would come out the same. Passes are 8
//! generations, so still lifes and blinkers cost nothing.

mod kernel;
mod map;

use foldhash::HashMap;
use kernel::{Advance, MAX_PASS, Outcome, Reach, Share, Trace, reach};
use map::{ABSENT, DIRECTIONS, MARGIN, OWN_COLUMNS, Place, SIDE, Site, TileId, TileMap, covering, window_corner};

use super::logic::Machine;
use super::simd::Line;
use super::surface::{Surface, shifted};
use super::window::Window;
use super::{EngineError, Resources, Tick, polynomial};
use crate::{Cells, Rule};

/// What a tile takes when it is awake, with 64 bytes for its entries in the map and the work lists.
const TILE_BYTES: usize = size_of::<(Window, Site, Record, Outcome)>() + 64;

/// Tiles that a thread takes at a time: about as long to compute as a thread takes to wake.
const CHUNK_TILES: usize = 256;

/// Empty tiles are dropped when the map has doubled, and is at least this large.
const MIN_TILES_TO_PRUNE: usize = 256;

#[derive(Clone, Default)]
struct Record {
    awake: bool,
    /// What moves the tile's hashes to its place, or 0 until that is needed.
    weight: u64,
    /// From the last pass that the tile was awake in. They hold for as long as it sleeps.
    shares: [Share; MAX_PASS],
}

/// The sum of all tiles' shares of a generation. The hash is not yet reduced, so that shares can be taken back.
#[derive(Clone, Copy, Default)]
struct Sum {
    births: u64,
    population: u64,
    hash: u128,
}

pub(crate) struct Tiles {
    map: TileMap,
    records: Vec<Record>,
    /// What the last pass changed, and so who must wake for the next.
    changes: Vec<(TileId, Reach)>,
    awake: Vec<TileId>,
    /// The length of the last pass and whether it counted. Tiles can sleep only through passes of one kind.
    last_pass: Option<(usize, bool)>,
    outcomes: Vec<Outcome>,
    sums: [Sum; MAX_PASS],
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

    pub fn new(cells: &Cells, rule: Rule, resources: &Resources) -> Result<Self, EngineError> {
        Self::check_size(cells, resources)?;
        let mut tiles = Self {
            map: TileMap::new(Surface::of(rule.grid)),
            records: vec![Record::default()],
            changes: Vec::new(),
            awake: Vec::new(),
            last_pass: None,
            outcomes: Vec::new(),
            sums: Default::default(),
            ticks: Default::default(),
            prune_at: MIN_TILES_TO_PRUNE,
            corner: rule.grid.corner(),
            machine: Machine::new(rule, resources.isa),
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
            for (column, first_x) in covering(left, 64) {
                let part = (first_y.max(0)..(first_y + SIDE as i64).min(64)).map(|y| {
                    let cells = shifted(rows[y as usize], MARGIN as i64 - first_x) & OWN_COLUMNS;
                    (MARGIN + (y - first_y) as usize, cells)
                });
                if part.clone().any(|(_, cells)| cells != 0) {
                    let id = self.tile_at((column, row))?;
                    part.for_each(|(y, cells)| *self.map.windows[id as usize].row_mut(y) |= cells);
                }
            }
        }
        Ok(())
    }

    fn tile_at(&mut self, place: Place) -> Result<TileId, EngineError> {
        let mut id = self.map.find(place);
        if id == ABSENT {
            self.resources.check_cancel()?;
            self.resources.check_memory((self.map.len() as u128 + 1) * TILE_BYTES as u128)?;
            id = self.map.insert(place);
            self.records.resize(self.map.sites.len(), Record::default());
        }
        Ok(id)
    }

    /// Advances by up to `wanted` generations. The ticks mean nothing unless `COUNT` is set.
    pub fn pass<const COUNT: bool>(&mut self, wanted: u64) -> Result<&[Tick], EngineError> {
        let generations = wanted.min(MAX_PASS as u64) as usize;
        self.wake_for(generations, COUNT)?;
        if self.outcomes.len() < self.awake.len() {
            self.outcomes.resize(self.awake.len(), Outcome::default());
        }
        let (map, awake, machine, resources) = (&self.map, &self.awake, &self.machine, &self.resources);
        resources.for_chunks(&mut self.outcomes[..awake.len()], CHUNK_TILES, |(chunk, outcomes)| {
            resources.check_cancel()?;
            machine.run(Advance::<COUNT> { map, tiles: &awake[chunk * CHUNK_TILES..], generations, outcomes });
            Ok(())
        })?;

        for (id, outcome) in self.awake.drain(..).zip(&self.outcomes) {
            let record = &mut self.records[id as usize];
            record.awake = false;
            if outcome.change != 0 {
                self.map.windows[id as usize] = outcome.window;
                self.changes.push((id, outcome.change));
            }
            if COUNT {
                record.replace_shares(&outcome.shares[..generations], &self.map.sites[id as usize], &mut self.sums);
            }
        }
        if COUNT {
            let tick = |Sum { births, population, hash }| Tick { births, population, hash: polynomial::reduce(hash) };
            self.ticks = self.sums.map(tick);
        }
        Ok(&self.ticks[..generations])
    }

    /// Fills `awake` for the coming pass. It can be called again after an error, or to no effect.
    fn wake_for(&mut self, generations: usize, count: bool) -> Result<(), EngineError> {
        self.resources.check_cancel()?;
        if self.last_pass.replace((generations, count)) != Some((generations, count)) {
            for id in self.map.ids() {
                let lines = &self.map.windows[id as usize].0;
                let union = Line(std::array::from_fn(|lane| lines.iter().fold(0, |all, line| all | line.0[lane])));
                self.changes.push((id, reach(union)));
            }
        }
        for index in 0..self.changes.len() {
            let (id, reach) = self.changes[index];
            self.wake_around(id, reach)?;
        }
        self.changes.clear();
        if self.map.len() >= self.prune_at {
            self.prune();
        }
        Ok(())
    }

    fn wake_around(&mut self, id: TileId, reach: Reach) -> Result<(), EngineError> {
        self.wake(id);
        let Site { place, neighbours, at_edge } = self.map.sites[id as usize];
        if at_edge && self.map.surface.wraps && reach != 0 {
            for place in self.map.wrapped_neighbours(place) {
                self.tile_at(place).map(|id| self.wake(id))?;
            }
            return Ok(());
        }
        for direction in crate::cells::ones((reach & 0xff).into()).map(|direction| direction as usize) {
            if neighbours[direction] != ABSENT {
                self.wake(neighbours[direction]);
                continue;
            }
            let place = (place.0 + DIRECTIONS[direction].0, place.1 + DIRECTIONS[direction].1);
            if self.map.surface.holds(place.0 * SIDE, place.1 * SIDE, 1) {
                self.tile_at(place).map(|id| self.wake(id))?;
            }
        }
        Ok(())
    }

    fn wake(&mut self, id: TileId) {
        if !std::mem::replace(&mut self.records[id as usize].awake, true) {
            self.awake.push(id);
        }
    }

    /// Drops the sleeping tiles that are empty and add nothing to the sums, such as those in a glider's wake.
    fn prune(&mut self) {
        for id in self.map.ids() {
            let record = &mut self.records[id as usize];
            if !record.awake
                && record.shares == [Share::default(); MAX_PASS]
                && self.map.windows[id as usize].is_empty()
            {
                record.weight = 0;
                self.map.remove(id);
            }
        }
        self.prune_at = MIN_TILES_TO_PRUNE.max(2 * self.map.len());
    }

    pub fn cells(&self) -> Result<Cells, EngineError> {
        let tile = |id: TileId| (self.map.sites[id as usize].place, &self.map.windows[id as usize]);
        map::to_cells(self.map.ids().into_iter().map(tile), self.corner)
    }

    /// Advances on the unbounded plane, and returns every cell that was alive at the start, the end or in between.
    pub fn trace(&mut self, mut generations: u64) -> Result<Cells, EngineError> {
        let mut trails = HashMap::<Place, Window>::default();
        // A sleeping tile only repeats what has been traced, provided that all begin awake.
        self.last_pass = None;
        while generations > 0 {
            let length = generations.min(MAX_PASS as u64) as usize;
            self.wake_for(length, false)?;
            for &tile in &self.awake {
                self.resources.check_cancel()?;
                let trail = trails.entry(self.map.sites[tile as usize].place).or_default();
                self.machine.run(Trace { map: &self.map, tile, generations: length, trail });
            }
            generations -= self.pass::<false>(generations)?.len() as u64;
        }
        map::to_cells(trails.iter().map(|(&place, trail)| (place, trail)), self.corner)
    }
}

impl Record {
    fn replace_shares(&mut self, shares: &[Share], site: &Site, sums: &mut [Sum]) {
        if self.weight == 0 {
            let (x, y) = window_corner(site.place);
            self.weight = polynomial::weight(x, y);
        }
        for ((old, new), sum) in self.shares.iter_mut().zip(shares).zip(sums) {
            let new = Share { hash: polynomial::multiply(new.hash, self.weight), ..*new };
            sum.births = sum.births + u64::from(new.births) - u64::from(old.births);
            sum.population = sum.population + u64::from(new.population) - u64::from(old.population);
            sum.hash = sum.hash + u128::from(new.hash) - u128::from(old.hash);
            *old = new;
        }
    }
}
