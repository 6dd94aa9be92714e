//! A run: every generation visited and counted, up to the first ending.
//!
//! The outcome depends on the pattern, the edits and the limit alone, never on how the work is sliced or where.

mod repeat;
mod save;
mod scout;
mod settled;
mod tally;
#[cfg(test)]
mod tests;

use scout::Scout;
pub use tally::Stats;
use tally::Tally;

use crate::engine::{Method, Resources, Stepper};
use crate::{Cells, EngineError, Grid, Options, Pattern};

/// Generations between the points that a cancelled run falls back to. Each costs a copy of the board.
const MIN_STAGE: u64 = 256;

/// Why a run ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    /// Nothing is alive.
    Extinction,
    /// The board equals the one before.
    StillLife,
    /// The board equals the one `period` generations earlier.
    Oscillator { period: u64 },
    /// The board equals the one `period` generations earlier, moved. Only on the unbounded plane.
    Spaceship { period: u64, dx: i64, dy: i64 },
    /// The generations asked for have been run.
    Limit,
    /// Only still lifes, oscillators and spaceships that can never meet again are left. The population is periodic
    /// from the generation `since`. Only on the unbounded plane, with no limit.
    Settled { since: u128 },
}

/// A pattern on its way through the generations, with its statistics.
pub struct Run {
    pattern: Pattern,
    tally: Tally,
    limit: u64,
    /// The count of generations run that the limit counts from.
    limit_from: u64,
    ending: Option<Ending>,
    /// Absent in an endless run.
    scout: Option<Scout>,
    resources: Resources,
}

impl Run {
    /// A run that ends after `limit` generations at the latest, or has no limit if that is 0.
    pub fn new(pattern: Pattern, limit: u64, options: &Options) -> Result<Self, EngineError> {
        let resources = Resources::new(options);
        let tally = Tally::starting(population_of(&pattern.cells, &resources)?);
        let scout = Some(Scout::new(&pattern, tally));
        Ok(Self { pattern, tally, limit, limit_from: 0, ending: None, scout, resources })
    }

    /// If `endless`, the new run looks for no dead end, and only its limit ends it.
    pub fn endless(self, endless: bool) -> Self {
        Self { scout: self.scout.filter(|_| !endless), ..self }
    }

    /// Runs `max_generations` more, or up to the ending. After an error the run is whole, at a generation on the way.
    ///
    /// Each call copies the board, so large boards are fastest in long calls.
    pub fn advance(&mut self, max_generations: u64) -> Result<Option<Ending>, EngineError> {
        let last = if self.limit == 0 { u64::MAX } else { self.limit_from.saturating_add(self.limit) };
        let goal = self.tally.generations().saturating_add(max_generations).min(last);
        while self.ending.is_none() {
            self.stage(goal.saturating_sub(self.tally.generations()))?;
            if self.tally.generations() >= last {
                self.ending.get_or_insert(Ending::Limit);
            } else if self.tally.generations() >= goal {
                break;
            }
        }
        Ok(self.ending)
    }

    /// Moves on by up to `wanted` generations, all at once or not at all.
    fn stage(&mut self, wanted: u64) -> Result<(), EngineError> {
        let may_settle = self.limit == 0 && self.pattern.rule.grid == Grid::Unbounded;
        let (mut length, mut reached, mut ending) = (wanted.min(MIN_STAGE), None, None);
        let mut test_due = false;
        if let Some(scout) = &mut self.scout {
            let age = scout.age_of(&self.pattern);
            let until_test = if may_settle { settled::next_test(age) - age } else { u64::MAX };
            length = wanted.min(MIN_STAGE.max(8 * scout.lead())).min(until_test);
            reached = scout.clear(&self.pattern, age + length, &self.resources)?;
            if let Some((at, found)) = scout.found.filter(|&(at, _)| at <= age + length) {
                (length, reached, ending) = (at - age, None, Some(found));
            }
            test_due = length == until_test && scout.found.is_none();
        }

        let generation = self.pattern.generation.checked_add(length.into()).ok_or(EngineError::OutOfRange)?;
        let (cells, tally) = match reached {
            Some(reached) => reached,
            None => self.follow(length)?,
        };
        let pattern = Pattern { rule: self.pattern.rule, generation, cells };
        if let Some(scout) = self.scout.as_ref().filter(|_| test_due) {
            ending = settled::since(&scout.origin, &pattern, &self.resources)?.map(|since| Ending::Settled { since });
        }
        (self.pattern, self.tally, self.ending) = (pattern, tally, ending);
        Ok(())
    }

    /// Computes the board and the tally `generations` ahead, when the scout cannot supply them.
    fn follow(&self, generations: u64) -> Result<(Cells, Tally), EngineError> {
        let (Pattern { rule, cells, .. }, mut tally) = (&self.pattern, self.tally);
        if generations == 0 {
            return Ok((cells.clone(), tally));
        }
        let mut stepper = Stepper::new(cells, *rule, Method::suiting(cells, rule.grid), &self.resources)?;
        stepper.count(generations, |tick| tally.add(tick))?;
        Ok((stepper.into_cells()?, tally))
    }

    /// Carries on from other cells, another rule or another generation. Statistics carry on too, detection starts
    /// afresh, and any ending is cleared. A limit that was used up is granted again.
    pub fn edit(&mut self, pattern: Pattern) -> Result<(), EngineError> {
        self.tally.replace_population(population_of(&pattern.cells, &self.resources)?);
        if self.limit != 0 && self.tally.generations() - self.limit_from >= self.limit {
            self.limit_from = self.tally.generations();
        }
        self.scout = self.scout.take().map(|_| Scout::new(&pattern, self.tally));
        (self.pattern, self.ending) = (pattern, None);
        Ok(())
    }

    /// Sets how many generations to run, counting all those run so far, or 0 for no limit. A run that had ended at
    /// its limit can go on.
    pub fn set_limit(&mut self, limit: u64) {
        (self.limit, self.limit_from) = (limit, 0);
        self.ending.take_if(|ending| *ending == Ending::Limit);
    }

    pub fn pattern(&self) -> &Pattern {
        &self.pattern
    }

    pub fn generation(&self) -> u128 {
        self.pattern.generation
    }

    pub fn population(&self) -> u64 {
        self.tally.stats.final_population
    }

    pub fn stats(&self) -> Stats {
        self.tally.stats
    }

    /// The births and deaths of the latest generation run.
    pub fn last_tick(&self) -> (u64, u64) {
        self.tally.last_tick
    }

    pub fn ending(&self) -> Option<Ending> {
        self.ending
    }
}

/// A run holds every cell in memory, so a population past 2^64 is past any limit.
fn population_of(cells: &Cells, resources: &Resources) -> Result<u64, EngineError> {
    u64::try_from(cells.population()).map_err(|_| resources.out_of_memory())
}
