//! Advancing by exactly N generations, with whichever engine is fastest at the time.

use foldhash::HashSet;

use super::hashlife::HashLife;
use super::{EngineError, Method, Options, Resources, Stepper};
use crate::{Cells, Grid, Pattern, Rule};

/// Up to this many generations, HashLife has too little time to earn back what it spends on remembering.
const SHORT_JUMP: u128 = 2048;

/// Unless the pattern repeats itself in space: its tiles are this many times its distinct nodes.
const REPETITIVE: u64 = 16;

/// HashLife is judged only by strides that computed this many results, some tens of milliseconds' worth.
const TELLING_WORK: u64 = 100_000;

/// HashLife gives way to tiles when it computes a result for each tile more often than every this many generations.
/// In full chaos it would be every 3.
const CHAOS_GENERATIONS: u128 = 48;

/// On a bounded grid, generations between two looks for a cycle. Most oscillators' periods divide it.
const LAP: u128 = 960;

/// The pattern `generations` later. `progress` is told, now and then, how many of them are done.
pub fn jump(
    pattern: &Pattern,
    generations: u128,
    options: &Options,
    progress: &mut dyn FnMut(u128),
) -> Result<Pattern, EngineError> {
    let generation = pattern.generation.checked_add(generations).ok_or(EngineError::OutOfRange)?;
    let (rule, resources) = (pattern.rule, &Resources::new(options));
    let cells = Jump { rule, resources, done: 0, progress }.until(generations, pattern.cells.clone())?;
    Ok(Pattern { rule, generation, cells })
}

pub(crate) fn jump_cells(
    cells: &Cells,
    rule: Rule,
    generations: u64,
    resources: &Resources,
) -> Result<Cells, EngineError> {
    Jump { rule, resources, done: 0, progress: &mut |_| () }.until(generations.into(), cells.clone())
}

struct Jump<'a> {
    rule: Rule,
    resources: &'a Resources,
    done: u128,
    progress: &'a mut dyn FnMut(u128),
}

impl Jump<'_> {
    fn until(&mut self, end: u128, cells: Cells) -> Result<Cells, EngineError> {
        if self.rule.grid == Grid::Unbounded { self.in_open_space(end, cells) } else { self.within_edges(end, cells) }
    }

    fn advanced(&mut self, generations: u128) {
        self.done += generations;
        (self.progress)(self.done);
    }

    /// Skips whole cycles once the board is seen to repeat (Brent's method), as every finite board must.
    fn within_edges(&mut self, end: u128, mut cells: Cells) -> Result<Cells, EngineError> {
        let (mut remembered, mut remembered_at) = (cells.clone(), self.done);
        let mut laps = 0u64;
        while self.done < end {
            let (left, clearance) = (end - self.done, clearance(&cells, self.rule.grid));
            cells = if clearance > SHORT_JUMP {
                self.in_open_space(self.done + left.min(clearance), cells)?
            } else {
                self.step(self.done + if left < 4 * LAP { left } else { LAP }, cells)?
            };
            laps += 1;
            if cells == remembered {
                let (left, cycle) = (end - self.done, self.done - remembered_at);
                self.advanced(left - left % cycle);
                remembered_at = self.done;
            } else if laps.is_power_of_two() {
                (remembered, remembered_at) = (cells.clone(), self.done);
            }
        }
        Ok(cells)
    }

    /// HashLife, with ever longer spells of tiles for as long as the pattern is chaotic. No edge may be in reach.
    fn in_open_space(&mut self, end: u128, mut cells: Cells) -> Result<Cells, EngineError> {
        let (start, mut spell) = (self.done, 0);
        let mut tiles_suit = end - start <= SHORT_JUMP && !is_repetitive(&cells);
        while self.done < end {
            if tiles_suit {
                let before = self.done;
                spell = (before - start).saturating_mul(3).max(SHORT_JUMP);
                match self.step(end.min(before.saturating_add(spell)), cells.clone()) {
                    Ok(later) => cells = later,
                    // HashLife may still have room, since it stores equal parts once.
                    Err(EngineError::Memory { .. }) => {
                        self.done = before;
                        return self.hashlife(end, cells, u128::MAX);
                    }
                    Err(error) => return Err(error),
                }
            } else {
                let trial_work = trial_per_tile(spell, end - self.done).saturating_mul(cells.tile_count().into());
                cells = self.hashlife(end, cells, trial_work)?;
            }
            tiles_suit = !tiles_suit;
        }
        Ok(cells)
    }

    fn step(&mut self, end: u128, cells: Cells) -> Result<Cells, EngineError> {
        let method = Method::suiting(&cells, self.rule.grid);
        let mut stepper = Stepper::new(&cells, self.rule, method, self.resources)?;
        drop(cells);
        while self.done < end {
            let generations = stepper.pass(u64::try_from(end - self.done).unwrap_or(u64::MAX))?;
            self.advanced(generations.into());
        }
        stepper.into_cells()
    }

    /// Stops short of `end` if, after `trial_work`, the pattern looks chaotic.
    fn hashlife(&mut self, end: u128, cells: Cells, trial_work: u128) -> Result<Cells, EngineError> {
        let mut life = HashLife::new(&cells, self.rule, self.resources)?;
        let mut tile_count = cells.tile_count();
        drop(cells);
        while self.done < end {
            let before = life.work;
            let generations = life.stride(end - self.done)?;
            self.advanced(generations);
            let work = life.work - before;
            let is_chaos = |tiles: u64| u128::from(work) * CHAOS_GENERATIONS > generations.saturating_mul(tiles.into());
            // Counting tiles is slow, so it waits until the old count gives cause.
            if u128::from(life.work) >= trial_work && work >= TELLING_WORK && is_chaos(tile_count) {
                tile_count = life.tile_count();
                if is_chaos(tile_count) {
                    break;
                }
            }
        }
        life.cells()
    }
}

/// How many results for each tile HashLife may compute before it is judged, since some patterns are only slow to
/// learn. It gets a share of the effort of the tiles' last spell, which grows, or a small share of all that tiles
/// would still have to do, up to what oscillators of periods in the dozens need.
fn trial_per_tile(last_spell: u128, generations_left: u128) -> u128 {
    (last_spell / 32).max((generations_left / 1024).min(512))
}

/// For how many generations no live cell can reach beyond an edge.
fn clearance(cells: &Cells, grid: Grid) -> u128 {
    let (Some(bounds), area) = (cells.bounds(), grid.area()) else { return u128::MAX };
    let (left, top) = (bounds.x.abs_diff(area.x), bounds.y.abs_diff(area.y));
    left.min(top).min(area.width - left - bounds.width).min(area.height - top - bounds.height)
}

fn is_repetitive(cells: &Cells) -> bool {
    let (mut distinct, mut stack) = (HashSet::default(), Vec::from_iter(cells.root()));
    while let Some(node) = stack.pop() {
        if distinct.insert(node.id()) {
            stack.extend(node.children().iter().flatten());
        }
    }
    cells.tile_count() / REPETITIVE > distinct.len() as u64
}
