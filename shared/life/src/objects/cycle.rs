//! A shape that comes back, in place or further on, with all its phases.

use super::guard::{Guard, Stop};
use crate::engine::{PASS, SmallTiles};
use crate::point::{Area, Point};

pub(crate) struct Cycle {
    /// The sorted cells at each generation of the period.
    pub phases: Vec<Vec<Point>>,
    /// How far it moves in a period.
    pub step: Point,
}

impl Cycle {
    /// Runs sorted cells of an even generation alone, to see whether they come back after a number of whole passes
    /// within `generations`.
    pub fn find(
        cells: &[Point],
        generations: u64,
        engine: &mut SmallTiles,
        guard: Guard,
    ) -> Result<Option<Self>, Stop> {
        if !comes_back(cells, generations, engine, guard)? {
            return Ok(None);
        }
        let mut phases = vec![cells.to_vec()];
        let mut total_cells = cells.len() as u64;
        loop {
            let generation = phases.len() - 1;
            let next = engine.next_generation(&phases[generation], generation as u64);
            if let Some(step) = step_between(cells, &next).filter(|_| !engine.alternates() || generation % 2 == 1) {
                return Ok(Some(Self { phases, step }));
            }
            total_cells += next.len() as u64;
            guard.check_cells(total_cells)?;
            guard.check_cancel()?;
            phases.push(next);
        }
    }

    /// From phases that come back moved by `step`, and may go through their period several times. A period is a
    /// multiple of `unit`.
    pub fn shortest(mut phases: Vec<Vec<Point>>, step: Point, unit: usize) -> Self {
        let repeat = (unit..phases.len())
            .step_by(unit)
            .find_map(|period| Some((period, step_between(&phases[0], &phases[period])?)));
        let (period, step) = repeat.unwrap_or((phases.len(), step));
        phases.truncate(period);
        Self { phases, step }
    }

    pub fn period(&self) -> u64 {
        self.phases.len() as u64
    }

    /// Of all its phases together.
    pub fn total_cells(&self) -> u64 {
        self.phases.iter().map(|phase| phase.len() as u64).sum()
    }

    /// The box around all its phases.
    pub fn area(&self) -> Area {
        Area::around(self.phases.iter().flatten().copied())
    }

    /// Its sorted cells at any generation, before its first phase or after it.
    pub fn cells_at(&self, generation: i64) -> impl ExactSizeIterator<Item = Point> {
        let period = self.period() as i64;
        let offset = self.step * generation.div_euclid(period) as i32;
        self.phases[generation.rem_euclid(period) as usize].iter().map(move |&cell| cell + offset)
    }
}

/// Most shapes never come back, and their population after each pass shows that quickly.
fn comes_back(cells: &[Point], generations: u64, engine: &mut SmallTiles, guard: Guard) -> Result<bool, Stop> {
    engine.load(cells);
    let mut growth = 0;
    for _ in 0..generations / PASS {
        guard.check_tiles(engine)?;
        growth += engine.counted_pass();
        if growth == 0 && step_between(cells, &engine.cells()).is_some() {
            return Ok(true);
        }
        if engine.is_at_rest() {
            break;
        }
    }
    Ok(false)
}

/// The step that takes one sorted list of cells to another, if they have one shape.
fn step_between(before: &[Point], after: &[Point]) -> Option<Point> {
    let step = *after.first()? - *before.first()?;
    let is_same_shape = before.len() == after.len() && before.iter().zip(after).all(|(&from, &to)| to - from == step);
    is_same_shape.then_some(step)
}
