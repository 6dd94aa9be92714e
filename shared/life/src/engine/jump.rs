//! Advancing by exactly N generations, all at once or in slices.
//!
//! Where HashLife could go all the way, a jump is one [`Leg`]. Elsewhere it is many, with a look for a cycle after each.

use super::error::EngineError;
use super::leg::{Leg, Strides};
use super::resources::{Options, Resources};
use super::stepper::{Method, Stepper};
use super::surface::clearance;
use crate::grid::Grid;
use crate::states::CellStates;
use crate::universe::Universe;

/// Generations between two looks for a cycle. Most oscillators' periods divide it.
const CYCLE_CHECK_GENERATIONS: u128 = 960;

/// With only this much room before an edge, a leg in open space would not earn back the cost of starting it.
const NARROW_CLEARANCE: u128 = 2048;

/// With more generations than this to go, finding a cycle is worth some short legs.
const LONG_JUMP: u128 = 1 << 16;

impl Universe {
    /// The board `generations` later. `progress` is told, now and then, how many of them are done.
    pub fn jump(
        &self,
        generations: u128,
        options: &Options,
        progress: &mut dyn FnMut(u128),
    ) -> Result<Self, EngineError> {
        Jump::start(self.clone(), generations, Resources::new(options), Strides::Unlimited)?.finish(progress)
    }

    pub(crate) fn after(&self, generations: u64, resources: &Resources) -> Result<Self, EngineError> {
        Jump::start(self.clone(), generations.into(), resources.clone(), Strides::Unlimited)?.finish(&mut |_| ())
    }
}

/// A jump that is computed in slices. Its engine keeps what it has learnt from one slice to the next.
pub struct Jump {
    first_generation: u128,
    generations: u128,
    /// The generations before the present leg.
    before_leg: u128,
    leg: Leg,
    cycle: CycleSearch,
    route: Route,
}

/// Divides a jump into legs.
struct Route {
    strides: Strides,
    resources: Resources,
    /// The board's distance from the edges when the latest leg began.
    last_clearance: u128,
}

/// Brent's method: compare the board with an earlier one, which is replaced after 1, 2, 4, 8 and so on comparisons.
#[derive(Default)]
struct CycleSearch {
    /// The earlier board, and how many generations into the jump it was.
    earlier: Option<(CellStates, u128)>,
    comparisons: u64,
}

impl Jump {
    /// Computes nothing yet.
    pub fn new(start: Universe, generations: u128, options: &Options) -> Result<Self, EngineError> {
        Self::start(start, generations, Resources::new(options), Strides::Limited)
    }

    /// Computes for about `effort`, which counts one for each generation of each tile that has to be visited.
    /// After an error the jump can go no further.
    pub fn advance(&mut self, effort: u64) -> Result<(), EngineError> {
        let mut effort_left = effort.max(1);
        while effort_left > 0 && !self.is_finished() {
            effort_left = effort_left.saturating_sub(self.step(effort_left)?);
        }
        Ok(())
    }

    /// Sends a finished jump further. On the unbounded plane, its engine keeps what it has learnt.
    pub fn extend(&mut self, generations: u128) -> Result<(), EngineError> {
        self.generation().checked_add(generations).ok_or(EngineError::OutOfRange)?;
        if self.leg.rule().grid() == Grid::Unbounded {
            self.generations += generations;
            self.leg.extend(generations);
        } else {
            *self = Self::start(self.universe()?, generations, self.route.resources.clone(), self.route.strides)?;
        }
        Ok(())
    }

    pub fn is_finished(&self) -> bool {
        self.before_leg + self.leg.length() == self.generations && self.leg.is_finished()
    }

    /// The generation of [`universe`](Self::universe). HashLife may work for several slices without changing it.
    pub fn generation(&self) -> u128 {
        self.first_generation + self.done()
    }

    /// A copy of the board as far as it has been computed. A new jump from there reaches the same end.
    pub fn universe(&self) -> Result<Universe, EngineError> {
        self.leg.board()
    }

    fn start(start: Universe, generations: u128, resources: Resources, strides: Strides) -> Result<Self, EngineError> {
        let first_generation = start.generation;
        first_generation.checked_add(generations).ok_or(EngineError::OutOfRange)?;
        let earlier = (clearance(&start) < generations).then(|| (start.cells.clone(), 0));
        let mut route = Route { strides, resources, last_clearance: 0 };
        let leg = route.next_leg(start, generations);
        let cycle = CycleSearch { earlier, comparisons: 0 };
        Ok(Self { first_generation, generations, before_leg: 0, leg, cycle, route })
    }

    fn finish(mut self, progress: &mut dyn FnMut(u128)) -> Result<Universe, EngineError> {
        while !self.is_finished() {
            let before = self.done();
            self.step(u64::MAX)?;
            if self.done() > before {
                progress(self.done());
            }
        }
        self.leg.board()
    }

    fn done(&self) -> u128 {
        self.before_leg + self.leg.done()
    }

    /// Does the next small piece of work, and gives the effort that it took.
    fn step(&mut self, most_effort: u64) -> Result<u64, EngineError> {
        if !self.leg.is_finished() {
            return self.leg.step(most_effort);
        }
        let mut board = self.leg.board()?;
        self.before_leg = self.cycle.skip_cycles(&board, self.done(), self.generations);
        board.generation = self.first_generation + self.before_leg;
        self.leg = self.route.next_leg(board, self.generations - self.before_leg);
        Ok(1)
    }
}

impl CycleSearch {
    /// Takes the board after `done` of `total` generations. If it has repeated, as every finite board must in the end,
    /// gives the last generation at which it is the same again. Otherwise gives `done`.
    fn skip_cycles(&mut self, board: &Universe, done: u128, total: u128) -> u128 {
        self.comparisons += 1;
        let is_in_phase = |earlier_at: u128| !board.rule.alternates() || earlier_at % 2 == done % 2;
        match &mut self.earlier {
            Some((earlier, earlier_at)) if *earlier == board.cells && is_in_phase(*earlier_at) => {
                let cycle = done - *earlier_at;
                *earlier_at = total - (total - done) % cycle;
                *earlier_at
            }
            _ => {
                if self.comparisons.is_power_of_two() {
                    self.earlier = Some((board.cells.clone(), done));
                }
                done
            }
        }
    }
}

impl Route {
    fn next_leg(&mut self, board: Universe, generations_left: u128) -> Leg {
        let clearance = clearance(&board);
        let is_closing_in = clearance < self.last_clearance;
        self.last_clearance = clearance;
        // Legs that close in on an edge end with the same board on every lap of a torus, so a cycle shows at once.
        let follows_to_edge = is_closing_in && generations_left > LONG_JUMP;
        let needs_open_space = Method::suiting(&board) == Method::Tiles
            && (follows_to_edge || Stepper::is_too_large_for_tiles(&board, &self.resources));
        // Such a board takes any open space that there is, however little.
        let narrow = if needs_open_space { 0 } else { NARROW_CLEARANCE };
        if clearance > narrow || clearance >= generations_left {
            return Leg::in_open_space(board, generations_left.min(clearance), &self.resources, self.strides);
        }
        let is_nearly_done = generations_left < 4 * CYCLE_CHECK_GENERATIONS;
        let length = if is_nearly_done { generations_left } else { CYCLE_CHECK_GENERATIONS };
        Leg::near_edges(board, length, &self.resources)
    }
}
