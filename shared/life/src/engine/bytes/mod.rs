//! The byte engine: a byte for each cell, in tiles, up to four generations a pass. It runs every rule on every grid,
//! and is used for those that the engines for bits cannot run.
//!
//! Only tiles with a live cell exist, and only those whose window has changed are computed.

mod counting;
mod layout;
mod lookup;
mod machine;
mod step;
mod tile;

use foldhash::{HashMap, HashSet};
use layout::{Layout, Piece, Place};
pub(super) use machine::ByteMachine;
pub(super) use step::Area;
use tile::{Computed, SeenBy, Tile, Workspace};

use super::error::EngineError;
use super::polynomial;
use super::resources::Resources;
use super::tick::{COUNTED, Tick, UNCOUNTED};
use crate::budget::{Budget, NEVER_CANCELLED};
use crate::error::Error;
use crate::limits::Limits;
use crate::states::{CellStates, StateCanvas, pack_row, unpack_row};
use crate::universe::Universe;

/// The cells that a thread takes at a time: about as long to compute as a thread takes to wake.
const CHUNK_CELLS: usize = 1 << 16;

/// What a tile takes beside its old and its new cells, with its entries in the tables.
const TILE_OVERHEAD_BYTES: usize = 400;

/// For each cell of a window: itself, its next state, and three counts.
const WORKSPACE_BYTES: usize = 14;

pub(crate) struct ByteTiles {
    layout: Layout,
    tiles: HashMap<Place, Tile>,
    /// The places to compute in the next pass, whether or not they have a tile.
    awake: HashSet<Place>,
    inner_pieces: Vec<Piece>,
    edge_pieces: HashMap<Place, Vec<Piece>>,
    computed: Vec<Computed>,
    last_awake: usize,
    /// Tiles stay asleep only while passes keep this length. 0 wakes them all for the next.
    last_pass_length: usize,
    alternates: bool,
    fills_empty_space: bool,
    tick: [Tick; 1],
    corner: (i128, i128),
    machine: ByteMachine,
    resources: Resources,
}

impl ByteTiles {
    /// Refuses what is certain not to fit, without expanding it.
    pub fn check_size(cells: &CellStates, resources: &Resources) -> Result<(), EngineError> {
        resources.check_memory(u128::from(cells.tile_count()) * 2 * 64 * 64)
    }

    pub fn new(start: &Universe, resources: &Resources) -> Result<Self, EngineError> {
        Self::check_size(&start.cells, resources)?;
        let layout = Layout::new(&start.rule);
        let mut engine = Self {
            inner_pieces: layout.inner_pieces(),
            layout,
            tiles: HashMap::default(),
            awake: HashSet::default(),
            edge_pieces: HashMap::default(),
            computed: Vec::new(),
            last_awake: 0,
            last_pass_length: 0,
            alternates: start.rule.alternates(),
            fills_empty_space: start.rule.fills_empty_space(),
            tick: [Tick::default()],
            corner: start.rule.grid().corner(),
            machine: ByteMachine::new(start, resources),
            resources: resources.clone(),
        };
        engine.load(&start.cells)?;
        Ok(engine)
    }

    fn load(&mut self, cells: &CellStates) -> Result<(), EngineError> {
        for (left, top, square) in cells.root().square().tiles(cells.live().level()) {
            self.resources.check_cancel()?;
            self.check_memory(self.tiles.len() as u128)?;
            let side = self.layout.side;
            for y in 0..64 {
                let (place, first) = self.layout.locate(left - self.corner.0, top + y as i128 - self.corner.1);
                // The row may go on in the next tile.
                let here = (side - first % side).min(64);
                let mut row = [0; 64];
                unpack_row(square.row(y), |x, state| row[x] = state);
                for (step, start, cells) in [(0, first, &row[..here]), (1, first - first % side, &row[here..])] {
                    if cells.iter().any(|&cell| cell != 0) {
                        let tile = self.tiles.entry((place.0 + step, place.1)).or_insert_with(|| Tile::empty(side));
                        tile.cells[start..][..cells.len()].copy_from_slice(cells);
                    }
                }
            }
        }
        Ok(())
    }

    fn check_memory(&self, tiles: u128) -> Result<(), EngineError> {
        let tile_bytes = 2 * self.layout.side.pow(2) + TILE_OVERHEAD_BYTES;
        let workspace_bytes = self.layout.window_side().pow(2) * WORKSPACE_BYTES;
        self.resources.check_memory(tiles * tile_bytes as u128 + workspace_bytes as u128)
    }

    fn wake_all(&mut self) -> Result<(), EngineError> {
        if self.fills_empty_space {
            let (across, down) = self.layout.tiles_across_and_down();
            self.check_memory((across * down) as u128)?;
            self.awake.extend((0..down).flat_map(|row| (0..across).map(move |column| (column, row))));
        }
        let seen_by = |(&place, tile): (&Place, &Tile)| (place, tile::seen_by(&self.layout, None, &tile.cells));
        for (place, seen_by) in Vec::from_iter(self.tiles.iter().map(seen_by)) {
            self.wake_around(place, seen_by);
        }
        Ok(())
    }

    /// The tiles that a window reads are also those whose windows read its tile.
    fn wake_around(&mut self, place: Place, seen_by: SeenBy) {
        let reached = |piece: &Piece| (place.0 + piece.step.0, place.1 + piece.step.1);
        if self.layout.is_at_edge(place) {
            let pieces = self.edge_pieces.entry(place).or_insert_with(|| self.layout.edge_pieces(place));
            self.awake.extend(pieces.iter().map(reached));
        } else {
            let pieces = (0..).zip(&self.inner_pieces).filter(|(index, _)| seen_by >> index & 1 == 1);
            self.awake.extend(pieces.map(|(_, piece)| reached(piece)));
        }
    }

    /// How many squares of 64x64 cells the latest pass computed.
    pub fn last_awake(&self) -> u64 {
        (self.last_awake * (self.layout.side / 64).pow(2)) as u64
    }

    /// Advances by up to `wanted` generations, and says how many.
    pub fn pass(&mut self, wanted: u64) -> Result<u64, EngineError> {
        let generations = wanted.min(self.layout.longest_pass as u64);
        self.advance::<UNCOUNTED>(generations as usize)?;
        Ok(generations)
    }

    /// Advances by one generation.
    pub fn counted_pass(&mut self) -> Result<&[Tick], EngineError> {
        let births = self.advance::<COUNTED>(1)?;
        self.tick = [Tick { births, ..self.population_and_hash() }];
        Ok(&self.tick)
    }

    /// Gives the births, if `COUNT` is set.
    fn advance<const COUNT: bool>(&mut self, generations: usize) -> Result<u64, EngineError> {
        self.resources.check_cancel()?;
        if generations != self.last_pass_length {
            self.wake_all()?;
        }
        let new_tiles = self.awake.iter().filter(|place| !self.tiles.contains_key(place)).count();
        self.check_memory((self.tiles.len() + new_tiles) as u128)?;
        let awake = Vec::from_iter(self.awake.drain());
        self.last_awake = awake.len();
        self.compute::<COUNT>(&awake, generations)?;

        let mut all_computed = std::mem::take(&mut self.computed);
        let mut births = 0;
        for (&place, computed) in awake.iter().zip(&mut all_computed).filter(|(_, computed)| computed.change != 0) {
            births += computed.births;
            self.replace_tile(place, computed);
            self.wake_around(place, computed.change);
        }
        self.computed = all_computed;
        self.machine.pass_generations(generations);
        self.last_pass_length = if self.alternates && generations % 2 == 1 { 0 } else { generations };
        Ok(births)
    }

    fn compute<const COUNT: bool>(&mut self, awake: &[Place], generations: usize) -> Result<(), EngineError> {
        let Self { layout, tiles, inner_pieces, edge_pieces, computed, machine, resources, .. } = self;
        // A spaceship that flies along an endless edge would make this cache grow for ever.
        if edge_pieces.len() > 4 * (tiles.len() + awake.len()) + 64 {
            edge_pieces.clear();
        }
        for &place in awake.iter().filter(|&&place| layout.is_at_edge(place)) {
            resources.check_cancel()?;
            edge_pieces.entry(place).or_insert_with(|| layout.edge_pieces(place));
        }
        computed.resize_with(computed.len().max(awake.len()), Computed::default);
        let chunk_len = CHUNK_CELLS.div_ceil(layout.side.pow(2) * generations);
        resources.for_chunks(&mut computed[..awake.len()], chunk_len, |(chunk, computed)| {
            let mut workspace = Workspace::new(layout, machine, generations);
            for (&place, computed) in awake[chunk * chunk_len..].iter().zip(computed) {
                workspace.compute(place, edge_pieces.get(&place).unwrap_or(inner_pieces), tiles, computed);
                computed.counts = None;
                if COUNT && computed.change != 0 {
                    computed.births = tile::births(tiles.get(&place).map(|tile| &*tile.cells), &computed.cells);
                    computed.counts = Some(tile::count(&computed.cells, layout.side));
                }
            }
            resources.check_cancel()
        })?;
        Ok(())
    }

    /// Leaves the old cells in `computed`, to be used again.
    fn replace_tile(&mut self, place: Place, computed: &mut Computed) {
        if computed.is_empty {
            self.tiles.remove(&place);
            return;
        }
        // A new tile needs no room of its own, since it takes the computed cells.
        let tile = self.tiles.entry(place).or_insert_with(|| Tile::empty(0));
        std::mem::swap(&mut tile.cells, &mut computed.cells);
        tile.counts = computed.counts;
    }

    fn population_and_hash(&mut self) -> Tick {
        let mut population = 0;
        let mut hash = 0;
        for (&place, tile) in &mut self.tiles {
            if tile.weight == 0 {
                let (x, y) = self.layout.corner(place);
                tile.weight = polynomial::weight(x, y);
            }
            let counts = tile.counts.get_or_insert_with(|| tile::count(&tile.cells, self.layout.side));
            population += counts.population;
            hash += u128::from(polynomial::multiply(counts.hash, tile.weight));
        }
        Tick { births: 0, population, hash: polynomial::reduce(hash) }
    }

    pub fn cells(&self) -> Result<CellStates, EngineError> {
        self.to_cells(self.tiles.iter().map(|(&place, tile)| (place, &*tile.cells)))
    }

    /// Advances, and returns every cell that was alive at the start, the end or in between.
    pub fn trace(&mut self, generations: u64) -> Result<CellStates, EngineError> {
        let mut trails = HashMap::<Place, Box<[u8]>>::default();
        for generation in 0..=generations {
            self.check_memory((self.tiles.len() + trails.len()) as u128)?;
            for (&place, tile) in &self.tiles {
                let trail = trails.entry(place).or_insert_with(|| Tile::empty(self.layout.side).cells);
                trail.iter_mut().zip(&tile.cells).for_each(|(trail, &cell)| *trail |= u8::from(cell != 0));
            }
            if generation < generations {
                self.pass(1)?;
            }
        }
        self.to_cells(trails.iter().map(|(&place, trail)| (place, &**trail)))
    }

    fn to_cells<'a>(&self, tiles: impl Iterator<Item = (Place, &'a [u8])>) -> Result<CellStates, EngineError> {
        // Planes of bits are smaller than the bytes that are held already.
        let limits = Limits { memory_bytes: u64::MAX, ..Limits::default() };
        let mut canvas = StateCanvas::new(Budget { limits, cancel: &NEVER_CANCELLED });
        let out_of_range = |_: Error| EngineError::OutOfRange;
        let words_in_row = self.layout.side / 64;
        for (place, cells) in tiles {
            let (left, top) = self.layout.corner(place);
            for (index, cells) in cells.as_chunks::<64>().0.iter().enumerate().filter(|(_, cells)| **cells != [0; 64]) {
                let x = self.corner.0 + left + (index % words_in_row * 64) as i128;
                let y = self.corner.1 + top + (index / words_in_row) as i128;
                canvas.draw_words(x, y, &pack_row(cells)).map_err(out_of_range)?;
            }
        }
        canvas.finish().map_err(out_of_range)
    }
}
