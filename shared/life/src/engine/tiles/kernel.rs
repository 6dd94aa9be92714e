//! The tile engine's kernels: gather a tile's window from its neighbours, and run it for up to 8 generations.

use super::map::{DIRECTIONS, MARGIN, OWN_COLUMNS, SIDE, TileId, TileLocation, TileMap, window_corner};
use crate::engine::logic::{Logic, RuleKernel};
use crate::engine::polynomial::{self, ROW_WEIGHTS};
use crate::engine::simd::{LaneArray, Lanes};
use crate::engine::window::{self, Window};

/// The most generations in a pass: as many as the margin is wide.
pub(super) const MAX_PASS: usize = MARGIN;
const _: () = assert!(MAX_PASS <= DIRECTIONS.len(), "`Advance` prefetches one neighbour in each generation");

/// One tile's counts for one generation. The hash is as if its window were at the origin.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct TileCounts {
    pub births: u32,
    pub population: u32,
    pub hash: u64,
}

/// What a pass makes of one tile.
#[derive(Clone, Default)]
pub(super) struct TileResult {
    pub window: Box<Window>,
    pub generation_counts: [TileCounts; MAX_PASS],
    pub change: NeighbourMask,
}

/// The tiles whose windows hold certain cells of a tile: bit d for the neighbour in direction d, and bit 8 for the tile
/// itself.
pub(super) type NeighbourMask = u16;

/// The tiles that can see certain cells of a tile, given the union of the lines of a window that holds just those
/// cells.
#[inline(always)]
pub(super) fn affected_tiles(LaneArray(lanes): LaneArray) -> NeighbourMask {
    let north = lanes[1];
    let south = lanes[6];
    let all = lanes.iter().fold(0, |all, lane| all | lane);
    let (west, east) = (0xff << MARGIN, 0xff << SIDE);
    let parts = [north & west, north, north & east, all & west, all & east, south & west, south, south & east, all];
    parts.iter().rev().fold(0, |affected, &part| affected << 1 | NeighbourMask::from(part != 0))
}

/// Fills each of `results` from the tile at the same index in `tiles`.
pub(super) struct Advance<'a, const COUNT: bool> {
    pub map: &'a TileMap,
    pub tiles: &'a [TileId],
    pub generations: usize,
    pub results: &'a mut [TileResult],
}

impl<const COUNT: bool> RuleKernel for Advance<'_, COUNT> {
    type Output = ();

    #[inline(always)]
    fn run<V: Lanes>(self, logic: impl Logic) {
        for (index, (&id, result)) in self.tiles.iter().zip(self.results).enumerate() {
            let location = &self.map.locations[id as usize];
            let mut lines = gather::<V>(self.map, id);
            let edge = if location.at_edge { Some(on_grid(self.map, location)) } else { None };
            let edge = edge.as_ref();
            let dead_edge = edge.filter(|_| !self.map.surface.wraps);
            // A large board is not in the cache. What the next tile reads is fetched while this one is computed.
            let next = self.tiles.get(index + 1).copied().unwrap_or(id) as usize;
            self.map.windows[next].prefetch();
            result.window.prefetch();
            let mut logic = logic;
            let next_neighbours = &self.map.locations[next].neighbours;
            for (tile_counts, &neighbour) in
                result.generation_counts[..self.generations].iter_mut().zip(next_neighbours)
            {
                self.map.windows[neighbour as usize].prefetch();
                let old = lines;
                lines = masked(window::step(&lines, logic), dead_edge);
                logic = logic.following();
                if COUNT {
                    *tile_counts = count(&old, &without_margins(masked(lines, edge)));
                }
            }
            let old = self.map.windows[id as usize].load::<V>();
            let new = without_margins(masked(lines, edge));
            let mut changed = V::splat(0);
            for (old, new) in old.into_iter().zip(new) {
                changed = changed | (old ^ new);
            }
            result.change = affected_tiles(changed.to_array());
            result.window.store(&new);
        }
    }
}

/// Adds to `trail` every cell of a tile on the unbounded plane that is alive now or in the next `generations`.
pub(super) struct Trace<'a> {
    pub map: &'a TileMap,
    pub tile: TileId,
    pub generations: usize,
    pub trail: &'a mut Window,
}

impl RuleKernel for Trace<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Lanes>(self, mut logic: impl Logic) {
        let mut lines = gather::<V>(self.map, self.tile);
        let mut trail = self.trail.load::<V>();
        for _ in 0..=self.generations {
            for (trail, line) in trail.iter_mut().zip(lines) {
                *trail = *trail | line;
            }
            lines = window::step(&lines, logic);
            logic = logic.following();
        }
        self.trail.store(&without_margins(trail));
    }
}

#[inline(always)]
fn gather<V: Lanes>(map: &TileMap, id: TileId) -> [V; 8] {
    let location = &map.locations[id as usize];
    if location.at_edge && map.surface.wraps {
        return map.wrapped_window(location.place).load();
    }
    let mut neighbours = [&Window::EMPTY.0; 8];
    for (lines, id) in neighbours.iter_mut().zip(location.neighbours) {
        *lines = &map.windows[id as usize].0;
    }
    let [north_west, north, north_east, west, east, south_west, south, south_east] = neighbours;
    let mut lines = map.windows[id as usize].load::<V>();
    for (i, line) in lines.iter_mut().enumerate() {
        let above = north_west[i].0[6] >> SIDE | north[i].0[6] | north_east[i].0[6] << SIDE;
        let below = south_west[i].0[1] >> SIDE | south[i].0[1] | south_east[i].0[1] << SIDE;
        let sides = V::load(&west[i].0).shr(SIDE as i32) | V::load(&east[i].0).shl(SIDE as i32);
        let ends = V::splat(above) & V::load(&[!0, 0, 0, 0, 0, 0, 0, 0]);
        *line = *line | sides | ends | (V::splat(below) & V::load(&[0, 0, 0, 0, 0, 0, 0, !0]));
    }
    lines
}

/// The cells of a tile's window that are on the grid.
fn on_grid(map: &TileMap, location: &TileLocation) -> Window {
    let (left, top) = window_corner(location.place);
    let mut window = Window::EMPTY;
    (0..64).for_each(|y| *window.row_mut(y) = map.surface.mask(left, top + y as i128));
    window
}

#[inline(always)]
fn masked<V: Lanes>(mut lines: [V; 8], mask: Option<&Window>) -> [V; 8] {
    if let Some(mask) = mask {
        for (line, mask) in lines.iter_mut().zip(&mask.0) {
            *line = *line & V::load(&mask.0);
        }
    }
    lines
}

/// Clears the margins.
#[inline(always)]
fn without_margins<V: Lanes>(mut lines: [V; 8]) -> [V; 8] {
    let mask = V::splat(OWN_COLUMNS) & V::load(&[0, !0, !0, !0, !0, !0, !0, 0]);
    for line in &mut lines {
        *line = *line & mask;
    }
    lines
}

#[inline(always)]
fn count<V: Lanes>(old: &[V; 8], new: &[V; 8]) -> TileCounts {
    // Births go in the high half of each lane, so that one sum across the lanes serves both.
    let mut counts = V::splat(0);
    let mut hash = 0;
    for i in 0..8 {
        counts = counts.add(new[i].count_ones()).add(new[i].without(old[i]).count_ones().shl(32));
        let rows = new[i].to_array().0;
        for lane in 1..7 {
            hash += u128::from(rows[lane]) * u128::from(ROW_WEIGHTS[lane * 8 + i]);
        }
    }
    let counts: u64 = counts.to_array().0.iter().sum();
    TileCounts { births: (counts >> 32) as u32, population: counts as u32, hash: polynomial::reduce(hash) }
}
