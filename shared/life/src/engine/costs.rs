//! What the engines cost in open space, and from that, when a jump changes from one to the other.
//!
//! Everything is counted in effort: one generation of one tile that is awake. Work is counted rather than timed, so
//! a jump's course does not depend on how busy the machine is.

use super::variety::Variety;
use crate::cells::Cells;

/// One of HashLife's results.
pub(super) const RESULT: u64 = 5;

/// Setting up HashLife's tables.
const HASHLIFE_START: u64 = 20_000;

/// Moving one tile of a board into the tile engine and out again.
const TILE_CONVERSION: u64 = 100;

/// Until it has been measured, each tile of a board is taken to keep this many of the engine's smaller tiles awake.
pub(super) const AWAKE_PER_TILE: u64 = 2;

/// A trial of HashLife that begins with more than this takes a hundred megabytes or so, and needs better odds.
const LARGE_ENTRY: u64 = 4_000_000;

/// HashLife is not judged on less than this, about 10 ms.
const SHORTEST_TRIAL: u64 = 200_000;

/// What tiles would take for the rest of a leg, and what they have taken so far.
#[derive(Clone, Copy)]
pub(super) struct TileOutlook {
    pub effort_left: u64,
    pub effort_spent: u64,
}

impl TileOutlook {
    /// For a board that the tile engine does not yet hold.
    pub fn guessed(cells: &Cells, generations: u128) -> Self {
        let per_tile = times(AWAKE_PER_TILE, generations).saturating_add(TILE_CONVERSION);
        Self { effort_left: per_tile.saturating_mul(cells.tile_count()), effort_spent: 0 }
    }

    /// Whether so little is left that HashLife could not even be started for it.
    pub fn is_nearly_done(self) -> bool {
        self.effort_left < 2 * HASHLIFE_START
    }

    /// The effort that HashLife may spend before it is judged, or `None` if it is not worth trying.
    ///
    /// Some patterns are only slow to learn. So it gets as much as tiles have had, or as oscillators with periods in
    /// the dozens need, provided that this is a small share of what tiles have left to do.
    pub fn hashlife_trial(self, cells: &Cells) -> Option<u64> {
        if self.is_nearly_done() {
            return None;
        }
        let entry = entry_effort(cells);
        let odds = if entry > LARGE_ENTRY { 32 } else { 3 };
        let time_to_learn = self.effort_spent.max(cells.tile_count().saturating_mul(2048));
        let trial = time_to_learn.min(self.effort_left / 32).max(entry).max(SHORTEST_TRIAL);
        (self.effort_left / odds >= entry).then_some(trial)
    }
}

/// About what HashLife spends before it has anything to reuse. Crowded tiles bring more that is new.
fn entry_effort(cells: &Cells) -> u64 {
    let variety = Variety::of(cells);
    HASHLIFE_START + 10 * variety.nodes + 100 * variety.tiles + 4 * variety.population
}

/// The effort that tiles spend before HashLife is considered again. It doubles, and dwarfs the cost of considering.
pub(super) fn tile_spell(tiles: u64, effort_spent: u64) -> u64 {
    tiles.saturating_mul(10 * TILE_CONVERSION).max(effort_spent).max(HASHLIFE_START)
}

/// The effort of some generations at `rate` each.
pub(super) fn times(rate: u64, generations: u128) -> u64 {
    rate.saturating_mul(generations.try_into().unwrap_or(u64::MAX))
}
