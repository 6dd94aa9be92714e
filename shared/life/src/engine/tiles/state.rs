//! What the tile engine remembers of each tile from pass to pass, and the sums of their counts.

use super::kernel::{MAX_PASS, TileCounts};
use super::map::{TileLocation, window_corner};
use crate::engine::polynomial;
use crate::engine::tick::Tick;

#[derive(Clone, Default)]
pub(super) struct TileState {
    pub awake: bool,
    /// The factor that turns the tile's hashes at the origin into those at its position, or 0 until that is needed.
    pub weight: u64,
    /// From the last pass that the tile was awake in. They hold for as long as it sleeps.
    pub generation_counts: [TileCounts; MAX_PASS],
}

/// The sum of all tiles' counts for a generation. The hash is not yet reduced, so that a tile's can be subtracted.
#[derive(Clone, Copy, Default)]
pub(super) struct TotalCounts {
    births: u64,
    population: u64,
    hash: u128,
}

impl TotalCounts {
    pub fn tick(self) -> Tick {
        Tick { births: self.births, population: self.population, hash: polynomial::reduce(self.hash) }
    }
}

impl TileState {
    pub fn replace_counts(&mut self, counts: &[TileCounts], location: &TileLocation, sums: &mut [TotalCounts]) {
        if self.weight == 0 {
            let (x, y) = window_corner(location.place);
            self.weight = polynomial::weight(x, y);
        }
        for ((old, new), sum) in self.generation_counts.iter_mut().zip(counts).zip(sums) {
            let new = TileCounts { hash: polynomial::multiply(new.hash, self.weight), ..*new };
            sum.births = sum.births + u64::from(new.births) - u64::from(old.births);
            sum.population = sum.population + u64::from(new.population) - u64::from(old.population);
            sum.hash = sum.hash + u128::from(new.hash) - u128::from(old.hash);
            *old = new;
        }
    }
}
