//! The kernels of the small tiles: one pass over those that are awake, and a look at one of them.

use super::map::{TileId, TileMap};
use super::square::{self, Square, TileMask};
use crate::engine::logic::{Logic, RuleKernel};
use crate::engine::simd::Lanes;
use crate::point::Area;

/// A tile's next cells, and the tiles that can see what has changed.
#[derive(Clone, Default)]
pub(super) struct Computed {
    square: Square,
    pub id: TileId,
    to_wake: TileMask,
}

/// Advances the tiles that are awake by `generations`, and wakes those that the next pass needs.
pub(super) struct Pass<'a, const TRACE: bool> {
    pub map: &'a mut TileMap,
    pub generations: u64,
    /// Has room for each tile that is awake.
    pub computed: &'a mut [Computed],
    /// Grows to hold the place of every tile that changes.
    pub occupied: &'a mut Area,
    /// If `TRACE`, each tile's trail gains the cells that are alive at any time in the pass.
    pub trails: &'a mut [Square],
}

impl<const TRACE: bool> RuleKernel for Pass<'_, TRACE> {
    type Output = ();

    #[inline(always)]
    fn run<V: Lanes>(self, logic: impl Logic) {
        let Self { map, generations, computed, occupied, trails } = self;
        for (&id, computed) in map.awake.iter().zip(&mut *computed) {
            let mut lines = gather::<V::Half>(map, id);
            let mut trail = lines;
            let mut logic = logic;
            for _ in 0..generations {
                lines = square::step(lines, logic);
                logic = logic.following();
                trail = square::union(trail, lines);
            }
            if TRACE {
                let earlier = trails[id as usize].load();
                trails[id as usize].store(square::own_cells(square::union(earlier, trail)));
            }
            let new = square::own_cells(lines);
            computed.square.store(new);
            computed.id = id;
            computed.to_wake = square::change_seen_by(map.squares[id as usize].load(), new);
            map.tiles[id as usize].is_awake = false;
        }

        map.awake.clear();
        for computed in computed {
            if computed.to_wake != 0 {
                map.squares[computed.id as usize].store(computed.square.load::<V::Half>());
                *occupied = occupied.including(map.tiles[computed.id as usize].place);
                map.wake(computed.id, computed.to_wake);
            }
        }
    }
}

/// Gives a tile's square with its margins.
pub(super) struct Look<'a> {
    pub map: &'a TileMap,
    pub id: TileId,
}

impl RuleKernel for Look<'_> {
    type Output = Square;

    #[inline(always)]
    fn run<V: Lanes>(self, _: impl Logic) -> Square {
        let mut square = Square::default();
        square.store(gather::<V::Half>(self.map, self.id));
        square
    }
}

#[inline(always)]
fn gather<V: Lanes>(map: &TileMap, id: TileId) -> [V; 4] {
    let around = &map.tiles[id as usize].around;
    let neighbours = std::array::from_fn(|direction| &map.squares[around[direction] as usize]);
    square::gather(&map.squares[id as usize], neighbours)
}
