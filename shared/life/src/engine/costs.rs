//! What the engines cost in open space, and from that, when a jump changes from one to the other.
//!
//! Everything is counted in effort: one generation of one tile that is awake. Work is counted rather than timed, so
//! a jump's course does not depend on how busy the machine is.

use super::variety::Variety;
use crate::rules::Automaton;
use crate::universe::Universe;

/// One generation of 64x64 cells in the byte engine.
pub(super) const BYTE_TILE: u64 = 60;

/// The effort of one of HashLife's results.
pub(super) fn result(rule: &Automaton) -> u64 {
    if rule.square().is_some() { 5 } else { 10 }
}

/// Setting up HashLife's tables.
const HASHLIFE_START: u64 = 20_000;

/// Moving one tile of a board into the tile engine and out again.
const TILE_CONVERSION: u64 = 100;

/// One generation of a board's tile that is awake. For bits, it keeps about two of the engine's smaller tiles awake.
pub(super) fn awake_tile(rule: &Automaton) -> u64 {
    if rule.in_bits().is_some() { 2 } else { BYTE_TILE }
}

/// A trial of HashLife that begins with more than this takes a hundred megabytes or so, and needs better odds.
const LARGE_ENTRY: u64 = 4_000_000;

/// HashLife is not judged on less than this, about 10 ms.
const SHORTEST_TRIAL: u64 = 200_000;

/// What tiles would take for the rest of a leg, and what they have taken so far.
#[derive(Clone, Copy)]
pub(super) struct TileOutlook {
    pub effort_left: u64,
    pub effort_spent: u64,
    /// The part of `effort_left` that moves the board into tiles and out again. The rest may shrink as tiles sleep.
    pub conversion: u64,
}

impl TileOutlook {
    /// For a board that the tile engine does not yet hold.
    pub fn guessed(board: &Universe, generations: u128) -> Self {
        let per_tile = times(awake_tile(&board.rule), generations).saturating_add(TILE_CONVERSION);
        let tiles = board.cells.tile_count();
        Self {
            effort_left: per_tile.saturating_mul(tiles),
            effort_spent: 0,
            conversion: TILE_CONVERSION.saturating_mul(tiles),
        }
    }

    /// Whether so little is left that HashLife could not even be started for it.
    pub fn is_nearly_done(self) -> bool {
        self.effort_left < 2 * HASHLIFE_START
    }

    /// The effort that HashLife may spend before it is judged, or `None` if it is not worth trying.
    ///
    /// Some patterns are only slow to learn. So it gets as much as tiles have had, or as oscillators with periods in
    /// the dozens need, provided that this is a small share of what tiles have left to do.
    pub fn hashlife_trial(self, board: &Universe) -> Option<u64> {
        if self.is_nearly_done() {
            return None;
        }
        let entry = entry_effort(board);
        // A trial is a bet. Tiles must have this many times its cost of entry left to do.
        let odds = if entry > LARGE_ENTRY { 32 } else { 3 };
        let time_to_learn =
            self.effort_spent.max(board.cells.tile_count().saturating_mul(1024 * awake_tile(&board.rule)));
        let trial = time_to_learn.min(self.effort_left / 32).max(entry).max(SHORTEST_TRIAL);
        // It is no bet if entry costs less than the conversion alone, as for a short jump of a long, thin pattern.
        (self.effort_left / odds >= entry || self.conversion >= entry).then_some(trial)
    }
}

/// HashLife's cost of entry: about what it spends before it has anything to reuse. Crowded tiles bring more that is new.
/// The weights are rough, since only the choice of engine depends on them.
fn entry_effort(board: &Universe) -> u64 {
    let variety = Variety::of(board.cells.live());
    let per_tile = 50 * awake_tile(&board.rule);
    HASHLIFE_START + 10 * variety.nodes + per_tile * variety.tiles + 4 * variety.population
}

/// The effort that tiles spend before HashLife is considered again. It doubles, and dwarfs the cost of considering.
pub(super) fn tile_spell(tiles: u64, effort_spent: u64) -> u64 {
    tiles.saturating_mul(10 * TILE_CONVERSION).max(effort_spent).max(HASHLIFE_START)
}

/// The effort of some generations at `rate` each.
pub(super) fn times(rate: u64, generations: u128) -> u64 {
    rate.saturating_mul(generations.try_into().unwrap_or(u64::MAX))
}
