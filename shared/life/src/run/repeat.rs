//! Checks equal fingerprints by comparing the boards themselves, and finds where the cycle began.

use super::ending::Ending;
use crate::engine::{EngineError, Resources};
use crate::grid::Grid;
use crate::universe::Universe;

/// Two ages with one fingerprint.
#[derive(Debug, Clone, Copy)]
pub(super) struct RepeatCandidate {
    pub earlier: u64,
    pub later: u64,
}

/// The boards from which any generation of a run can be computed. No board up to `current` repeats an earlier one.
pub(super) struct History<'a> {
    pub origin: &'a Universe,
    pub current: &'a Universe,
    pub resources: &'a Resources,
}

impl History<'_> {
    fn current_age(&self) -> u64 {
        (self.current.generation - self.origin.generation) as u64
    }

    pub fn board_at(&self, age: u64) -> Result<Universe, EngineError> {
        // Only the generation's parity matters here. Dropping the rest means that looking ahead cannot overflow it.
        let from = |board: &Universe| Universe { generation: board.generation % 2, ..board.clone() };
        match age.checked_sub(self.current_age()) {
            Some(ahead) => from(self.current).after(ahead, self.resources),
            None => from(self.origin).after(age, self.resources),
        }
    }

    /// The first repeat and its age, or `None` if the fingerprints were equal by chance. Every earlier candidate must
    /// have been ruled out, so that a cycle began at most `lead` generations before this one.
    pub fn first_repeat(&self, candidate: RepeatCandidate, lead: u64) -> Result<Option<(u64, Ending)>, EngineError> {
        let period = candidate.later - candidate.earlier;
        let mut high = candidate.earlier;
        let mut low = high.saturating_sub(lead).max((self.current_age() + 1).saturating_sub(period)).min(high);
        let Some(ending) = self.recurrence(high, period)? else { return Ok(None) };
        // Each probe starts afresh. Keeping the board at `low` would be quicker, but this is a run's peak of memory.
        while low < high {
            let middle = low.midpoint(high);
            if self.recurrence(middle, period)?.is_some() {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        Ok(Some((high + period, ending)))
    }

    /// How the board at `age` comes back after `period` generations, if it does.
    fn recurrence(&self, age: u64, period: u64) -> Result<Option<Ending>, EngineError> {
        if self.origin.rule.alternates() && period % 2 == 1 {
            return Ok(None);
        }
        let board = self.board_at(age)?;
        let later = board.after(period, self.resources)?.cells;
        let cells = board.cells;
        if later == cells {
            return Ok(Some(if period == 1 { Ending::StillLife } else { Ending::Oscillator { period } }));
        }
        let (Grid::Unbounded, Some(from), Some(to)) = (self.origin.rule.grid(), cells.bounds(), later.bounds()) else {
            return Ok(None);
        };
        let (dx, dy) = (to.x - from.x, to.y - from.y);
        let moved = cells.equals_when_moved(dx, dy, &later);
        Ok(moved.then_some(Ending::Spaceship { period, dx: dx as i64, dy: dy as i64 }))
    }
}
