//! A run: every generation visited and counted, up to the first ending.
//!
//! The outcome depends on the pattern, the edits and the limit alone, never on how the work is sliced or where.
//!
//! Two searches look for an ending:
//!
//! - `detector` finds a board that repeats, by comparing fingerprints. On the unbounded plane a board's hash is a
//!   polynomial in x and y, and its fingerprint is the ratio of two successive hashes. That ratio is the same wherever
//!   the pattern is, so spaceships are found too. Equal fingerprints may be chance, so `repeat` then compares the
//!   boards.
//! - `settled` proves that only objects which can never meet again are left. It is tried at fixed ages, and only in a
//!   run with no limit on the unbounded plane.
//!
//! Beside its engine, a run holds up to four copies of the board. It needs a second engine when it is tested for
//! `settled`, or is advanced by less than the detector's lead.

mod detector;
mod ending;
mod repeat;
mod save;
mod settled;
mod tally;
#[cfg(test)]
mod tests;
mod varint;
#[cfg(test)]
mod vast_tests;

use detector::CycleDetector;
pub use ending::Ending;
use num_bigint::BigUint;
pub use tally::Stats;
use tally::Tally;

use crate::engine::{Counter, EngineError, Method, Options, Resources};
use crate::grid::Grid;
use crate::states::CellStates;
use crate::universe::Universe;

/// Generations between the points that a cancelled run falls back to. Each costs a copy of the board.
const MIN_STAGE: u64 = 256;

/// A board on its way through the generations, with its statistics.
pub struct UniverseRun {
    universe: Universe,
    tally: Tally,
    limit: u64,
    /// The count of generations run that the limit counts from.
    limit_from: u64,
    ending: Option<Ending>,
    /// Absent in an endless run.
    detector: Option<CycleDetector>,
    resources: Resources,
}

impl UniverseRun {
    /// A run that ends after `limit` generations at the latest, or has no limit if that is 0.
    pub fn new(universe: Universe, limit: u64, options: &Options) -> Self {
        let resources = Resources::new(options);
        let tally = Tally::starting(universe.cells.population());
        let detector = Some(CycleDetector::new(&universe, tally.clone()));
        Self { universe, tally, limit, limit_from: 0, ending: None, detector, resources }
    }

    /// If `endless`, the new run looks for no dead end, and only its limit ends it.
    pub fn endless(self, endless: bool) -> Self {
        Self { detector: self.detector.filter(|_| !endless), ..self }
    }

    /// Changes whether the run looks for a dead end, from now. A run that had reached one can go on.
    pub fn set_endless(&mut self, endless: bool) {
        self.detector = (!endless).then(|| CycleDetector::new(&self.universe, self.tally.clone()));
        self.ending = self.ending.filter(|&ending| ending == Ending::Limit);
    }

    /// Runs `max_generations` more, or up to the ending. After an error the run is whole, at a generation on the way.
    ///
    /// Each call copies the board, so large boards are fastest in long calls.
    pub fn advance(&mut self, max_generations: u64) -> Result<Option<Ending>, EngineError> {
        let last = if self.limit == 0 { u64::MAX } else { self.limit_from.saturating_add(self.limit) };
        let goal = self.tally.generations.saturating_add(max_generations).min(last);
        while self.ending.is_none() {
            self.advance_stage(goal.saturating_sub(self.tally.generations))?;
            if self.tally.generations >= last {
                // A dead end at the same generation outranks the limit.
                self.ending = self.ending.or(Some(Ending::Limit));
            } else if self.tally.generations >= goal {
                break;
            }
        }
        Ok(self.ending)
    }

    /// Advances by up to `wanted` generations. After an error, the board and the tally are as they were.
    fn advance_stage(&mut self, wanted: u64) -> Result<(), EngineError> {
        let may_settle = self.limit == 0 && self.universe.rule.grid() == Grid::Unbounded;
        let mut length = wanted.min(MIN_STAGE);
        let mut reached = None;
        let mut ending = None;
        let mut test_due = false;
        if let Some(detector) = &mut self.detector {
            let age = detector.age_of(&self.universe);
            let until_test = if may_settle { settled::next_test(age) - age } else { u64::MAX };
            length = wanted.min(MIN_STAGE.max(8 * detector.lead())).min(until_test);
            reached = detector.search_up_to(&self.universe, age + length, &self.resources)?;
            if let Some((at, found)) = detector.found.filter(|&(at, _)| at <= age + length) {
                length = at - age;
                reached = None;
                ending = Some(found);
            }
            test_due = length == until_test && detector.found.is_none();
        }

        if self.universe.generation.checked_add(length.into()).is_none() {
            return Err(EngineError::OutOfRange);
        }
        let (cells, tally) = match reached {
            Some(reached) => reached,
            None => self.step_and_count(length)?,
        };
        let universe = self.universe.later(length.into(), cells);
        if test_due && let Some(detector) = &mut self.detector {
            detector.make_room(&universe.cells);
            let settled_since = settled::since(&detector.origin, &universe, &self.resources)?;
            ending = settled_since.map(|since| Ending::Settled { since });
        }
        self.universe = universe;
        self.tally = tally;
        self.ending = ending;
        Ok(())
    }

    /// Computes the board and the tally `generations` ahead, when the detector cannot supply them.
    fn step_and_count(&self, generations: u64) -> Result<(CellStates, Tally), EngineError> {
        let mut tally = self.tally.clone();
        if generations == 0 {
            return Ok((self.universe.cells.clone(), tally));
        }
        let mut counter = Counter::new(&self.universe, Method::suiting(&self.universe), &self.resources)?;
        counter.count(generations, |tick| tally.add(tick))?;
        Ok((counter.into_cells()?, tally))
    }

    /// Carries on from other cells, another rule or another generation. Statistics carry on too, detection starts
    /// afresh, and any ending is cleared. A limit that was used up is granted again.
    pub fn edit(&mut self, universe: Universe) {
        self.tally.replace_population(universe.cells.population());
        if self.limit != 0 && self.tally.generations - self.limit_from >= self.limit {
            self.limit_from = self.tally.generations;
        }
        if self.detector.is_some() {
            self.detector = Some(CycleDetector::new(&universe, self.tally.clone()));
        }
        self.universe = universe;
        self.ending = None;
    }

    /// Sets how many generations to run, counting all those run so far, or 0 for no limit. A run that had ended at
    /// its limit can go on.
    pub fn set_limit(&mut self, limit: u64) {
        self.limit = limit;
        self.limit_from = 0;
        if self.ending == Some(Ending::Limit) {
            self.ending = None;
        }
    }

    pub fn universe(&self) -> &Universe {
        &self.universe
    }

    pub fn generation(&self) -> u128 {
        self.universe.generation
    }

    pub fn stats(&self) -> Stats {
        self.tally.stats()
    }

    pub(crate) fn tally(&self) -> &Tally {
        &self.tally
    }

    /// The births and deaths of the latest generation run.
    pub fn last_tick(&self) -> (BigUint, BigUint) {
        (self.tally.last_births.clone(), self.tally.last_deaths.clone())
    }

    pub fn ending(&self) -> Option<Ending> {
        self.ending
    }
}
