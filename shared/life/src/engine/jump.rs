//! Advancing by exactly N generations, all at once or in slices.
//!
//! On the unbounded plane a jump is one [`Leg`]. On a bounded grid it is many, with a look for a cycle after each.

use super::error::EngineError;
use super::leg::{Leg, SHORT_JUMP, Strides};
use super::resources::{Options, Resources};
use crate::cells::Cells;
use crate::grid::Grid;
use crate::pattern::Pattern;
use crate::rule::Rule;

/// On a bounded grid, generations between two looks for a cycle. Most oscillators' periods divide it.
const CYCLE_CHECK_GENERATIONS: u128 = 960;

/// The pattern `generations` later. `progress` is told, now and then, how many of them are done.
pub fn jump(
    pattern: &Pattern,
    generations: u128,
    options: &Options,
    progress: &mut dyn FnMut(u128),
) -> Result<Pattern, EngineError> {
    let generation = pattern.generation.checked_add(generations).ok_or(EngineError::OutOfRange)?;
    let resources = Resources::new(options);
    let jump = Jump::start(pattern.clone(), generations, resources, Strides::Unlimited);
    Ok(Pattern { rule: pattern.rule, generation, cells: jump.finish(progress)? })
}

pub(crate) fn jump_cells(
    cells: &Cells,
    rule: Rule,
    generations: u64,
    resources: &Resources,
) -> Result<Cells, EngineError> {
    let pattern = Pattern { rule, generation: 0, cells: cells.clone() };
    Jump::start(pattern, generations.into(), resources.clone(), Strides::Unlimited).finish(&mut |_| ())
}

/// A jump that is computed in slices. Its engine keeps what it has learnt from one slice to the next.
pub struct Jump {
    rule: Rule,
    first_generation: u128,
    generations: u128,
    /// The generations before the present leg.
    before_leg: u128,
    leg: Leg,
    cycle: CycleSearch,
    strides: Strides,
    resources: Resources,
}

/// Brent's method: compare the board with an earlier one, which is replaced after 1, 2, 4, 8 and so on comparisons.
#[derive(Default)]
struct CycleSearch {
    /// The earlier board, and how many generations into the jump it was.
    earlier: Option<(Cells, u128)>,
    comparisons: u64,
}

impl Jump {
    /// Computes nothing yet.
    pub fn new(pattern: Pattern, generations: u128, options: &Options) -> Result<Self, EngineError> {
        pattern.generation.checked_add(generations).ok_or(EngineError::OutOfRange)?;
        Ok(Self::start(pattern, generations, Resources::new(options), Strides::Limited))
    }

    /// Computes for about `effort`, which counts one for each generation of each 64x64 tile that has to be visited.
    /// After an error the jump can go no further.
    pub fn advance(&mut self, effort: u64) -> Result<(), EngineError> {
        let mut effort_left = effort.max(1);
        while effort_left > 0 && !self.is_finished() {
            effort_left = effort_left.saturating_sub(self.step(effort_left)?);
        }
        Ok(())
    }

    pub fn is_finished(&self) -> bool {
        self.before_leg + self.leg.length() == self.generations && self.leg.is_finished()
    }

    /// The generation of [`pattern`](Self::pattern). HashLife may work for several slices without changing it.
    pub fn generation(&self) -> u128 {
        self.first_generation + self.done()
    }

    /// A copy of the board as far as it has been computed. A new jump from there reaches the same end.
    pub fn pattern(&self) -> Result<Pattern, EngineError> {
        Ok(Pattern { rule: self.rule, generation: self.generation(), cells: self.leg.cells()? })
    }

    fn start(pattern: Pattern, generations: u128, resources: Resources, strides: Strides) -> Self {
        let Pattern { rule, generation, cells } = pattern;
        let earlier = (rule.grid != Grid::Unbounded).then(|| (cells.clone(), 0));
        let leg = next_leg(cells, rule, generations, &resources, strides);
        let cycle = CycleSearch { earlier, comparisons: 0 };
        Self { rule, first_generation: generation, generations, before_leg: 0, leg, cycle, strides, resources }
    }

    fn finish(mut self, progress: &mut dyn FnMut(u128)) -> Result<Cells, EngineError> {
        while !self.is_finished() {
            let before = self.done();
            self.step(u64::MAX)?;
            if self.done() > before {
                progress(self.done());
            }
        }
        self.leg.cells()
    }

    fn done(&self) -> u128 {
        self.before_leg + self.leg.done()
    }

    /// Does the next small piece of work, and gives the effort that it took.
    fn step(&mut self, most_effort: u64) -> Result<u64, EngineError> {
        if !self.leg.is_finished() {
            return self.leg.step(most_effort);
        }
        let cells = self.leg.cells()?;
        self.before_leg = self.cycle.skip_cycles(&cells, self.done(), self.generations);
        self.leg = next_leg(cells, self.rule, self.generations - self.before_leg, &self.resources, self.strides);
        Ok(1)
    }
}

impl CycleSearch {
    /// Takes the board after `done` of `total` generations. If it has repeated, as every finite board must in the end,
    /// gives the last generation at which it is the same again. Otherwise gives `done`.
    fn skip_cycles(&mut self, cells: &Cells, done: u128, total: u128) -> u128 {
        self.comparisons += 1;
        match &mut self.earlier {
            Some((earlier, earlier_at)) if earlier == cells => {
                let cycle = done - *earlier_at;
                *earlier_at = total - (total - done) % cycle;
                *earlier_at
            }
            _ => {
                if self.comparisons.is_power_of_two() {
                    self.earlier = Some((cells.clone(), done));
                }
                done
            }
        }
    }
}

fn next_leg(cells: Cells, rule: Rule, generations_left: u128, resources: &Resources, strides: Strides) -> Leg {
    let clearance = if rule.grid == Grid::Unbounded { u128::MAX } else { clearance(&cells, rule.grid) };
    if clearance > SHORT_JUMP {
        return Leg::in_open_space(cells, rule, generations_left.min(clearance), resources, strides);
    }
    let is_nearly_done = generations_left < 4 * CYCLE_CHECK_GENERATIONS;
    let length = if is_nearly_done { generations_left } else { CYCLE_CHECK_GENERATIONS };
    Leg::near_edges(cells, rule, length, resources)
}

/// For how many generations no live cell can reach beyond an edge.
fn clearance(cells: &Cells, grid: Grid) -> u128 {
    let Some(bounds) = cells.bounds() else { return u128::MAX };
    let area = grid.area();
    let left = bounds.x.abs_diff(area.x);
    let top = bounds.y.abs_diff(area.y);
    left.min(top).min(area.width - left - bounds.width).min(area.height - top - bounds.height)
}
