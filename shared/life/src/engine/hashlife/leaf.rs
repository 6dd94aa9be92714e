//! The 32x32 leaves of HashLife, and the kernel that advances the centre of four of them.

use crate::engine::logic::{Logic, RuleKernel};
use crate::engine::simd::Lanes;
use crate::engine::window::{self, Window};
use crate::node::Tile;

/// Row y is entry y / 8 of line y % 8, as in a [`Window`].
#[derive(Clone, Copy, Default, PartialEq, Eq)]
#[repr(align(64))]
pub(super) struct Leaf(pub [[u32; 4]; 8]);

impl Leaf {
    pub fn quarters_of(tile: &Tile) -> [Self; 4] {
        use std::array::from_fn;
        let row = |quarter: usize, y: usize| (tile[quarter / 2 * 32 + y] >> (quarter % 2 * 32)) as u32;
        from_fn(|quarter| Self(from_fn(|line| from_fn(|entry| row(quarter, entry * 8 + line)))))
    }

    pub fn tile_of(quarters: [&Self; 4]) -> Tile {
        let row = |quarter: usize, y: usize| u64::from(quarters[quarter].0[y % 8][y % 32 / 8]);
        std::array::from_fn(|y| row(y / 32 * 2, y) | row(y / 32 * 2 + 1, y) << 32)
    }
}

/// The centre of four leaves after up to 16 generations.
pub(super) struct Centre<'a> {
    pub quarters: [&'a Leaf; 4],
    pub generations: u32,
}

impl RuleKernel for Centre<'_> {
    type Output = Leaf;

    #[inline(always)]
    fn run<V: Lanes>(self, logic: impl Logic) -> Leaf {
        let [north_west, north_east, south_west, south_east] = self.quarters;
        let mut window = Window::EMPTY;
        for (i, line) in window.0.iter_mut().enumerate() {
            for entry in 0..4 {
                line.0[entry] = u64::from(north_west.0[i][entry]) | u64::from(north_east.0[i][entry]) << 32;
                line.0[entry + 4] = u64::from(south_west.0[i][entry]) | u64::from(south_east.0[i][entry]) << 32;
            }
        }
        let mut lines = window.load::<V>();
        for _ in 0..self.generations {
            lines = window::step(&lines, logic);
        }
        window.store(&lines);
        let mut centre = Leaf::default();
        for (rows, line) in centre.0.iter_mut().zip(&window.0) {
            for (row, whole) in rows.iter_mut().zip(&line.0[2..6]) {
                *row = (whole >> 16) as u32;
            }
        }
        centre
    }
}
