//! The 32x32 leaves of HashLife, and the kernel that advances the centre of four of them.

use std::array::from_fn;

use bytemuck::{cast, cast_ref};

use super::nodes::LEAF_WORDS;
use crate::engine::logic::{Logic, RuleKernel};
use crate::engine::simd::Lanes;
use crate::engine::window::{self, Window};
use crate::node::Tile;

/// The words of [`Rows`].
pub(super) type Leaf = [u64; LEAF_WORDS];

/// Row y is entry y / 8 of line y % 8, as in a [`Window`].
type Rows = [[u32; 4]; 8];

/// The part of a window that is not yet spoilt after 0, 2, 4, ... 16 generations.
static KNOWN: [Window; 9] = {
    let mut windows = [Window::EMPTY; 9];
    let mut index = 0;
    while index < 9 * 64 {
        let margin = index / 64 * 2;
        let y = index % 64;
        if margin <= y && y < 64 - margin {
            *windows[index / 64].row_mut(y) = (!0 >> (2 * margin)) << margin;
        }
        index += 1;
    }
    windows
};

/// When to look whether a window is only ash. A look costs a third of a generation.
const CHECKED_GENERATIONS: [usize; 2] = [2, 8];

pub(super) fn leaves_of(tile: &Tile) -> [Leaf; 4] {
    let row = |quarter: usize, y: usize| (tile[quarter / 2 * 32 + y] >> (quarter % 2 * 32)) as u32;
    from_fn(|quarter| cast::<Rows, _>(from_fn(|line| from_fn(|entry| row(quarter, entry * 8 + line)))))
}

pub(super) fn tile_of(quarters: &[Leaf; 4]) -> Tile {
    let quarters: &[Rows; 4] = cast_ref(quarters);
    let row = |quarter: usize, y: usize| u64::from(quarters[quarter][y % 8][y % 32 / 8]);
    from_fn(|y| row(y / 32 * 2, y) | row(y / 32 * 2 + 1, y) << 32)
}

/// The centre of four leaves after 0, 1, 2, 4, 8 or 16 generations.
pub(super) struct Centre<'a> {
    pub quarters: &'a [Leaf; 4],
    pub generations: u32,
}

impl RuleKernel for Centre<'_> {
    type Output = Leaf;

    #[inline(always)]
    fn run<V: Lanes>(self, mut logic: impl Logic) -> Leaf {
        let [north_west, north_east, south_west, south_east]: &[Rows; 4] = cast_ref(self.quarters);
        let mut window = Window::EMPTY;
        for (i, line) in window.0.iter_mut().enumerate() {
            for entry in 0..4 {
                line.0[entry] = u64::from(north_west[i][entry]) | u64::from(north_east[i][entry]) << 32;
                line.0[entry + 4] = u64::from(south_west[i][entry]) | u64::from(south_east[i][entry]) << 32;
            }
        }
        let mut lines = window.load::<V>();
        let mut before = lines;
        for generation in 1..=self.generations as usize {
            lines = window::step(&lines, logic);
            logic = logic.following();
            if generation % 2 == 0 {
                // Once all that is still known has period 2, so has the centre. Most of space is such ash.
                if CHECKED_GENERATIONS.contains(&generation) && same_within(&lines, &before, &KNOWN[generation / 2]) {
                    break;
                }
                if CHECKED_GENERATIONS.contains(&(generation + 2)) {
                    before = lines;
                }
            }
        }
        window.store(&lines);
        let mut centre = Rows::default();
        for (rows, line) in centre.iter_mut().zip(&window.0) {
            for (row, whole) in rows.iter_mut().zip(&line.0[2..6]) {
                *row = (whole >> 16) as u32;
            }
        }
        cast(centre)
    }
}

#[inline(always)]
fn same_within<V: Lanes>(a: &[V; 8], b: &[V; 8], mask: &Window) -> bool {
    let mut differ = V::splat(0);
    for i in 0..8 {
        differ = differ | ((a[i] ^ b[i]) & V::load(&mask.0[i].0));
    }
    differ.to_array().0.iter().fold(0, |all, lane| all | lane) == 0
}
