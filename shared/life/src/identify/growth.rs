//! Recognises guns and puffers. This is evidence, not proof: the population has grown by the same steps several times
//! over, and whatever makes the new cells is seen to come back.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use super::ash::trace_groups;
use super::world::World;
use crate::engine::PASS;
use crate::objects::{Catalog, Guard, Stop};
use crate::period::shortest_period;
use crate::point::Point;

/// Watching the population may take the age divided by this, and the work so far divided by this.
const WATCH_DIVISOR: u64 = 4;
const MIN_WATCH_GENERATIONS: u64 = 2_048;
const MAX_WATCH_GENERATIONS: u64 = 32_768;
const MIN_WATCH_WORK: u64 = 1 << 17;
/// How many times the population's steps must repeat.
const REPEATS: usize = 3;

/// A source can take several of the population's periods to come back, by way of its mirror image or of turns.
const MAX_PERIODS_OF_SOURCE: u64 = 4;
/// Objects that come back within this many generations are no part of a source.
const OBJECT_GENERATIONS: u64 = 120;
/// How many cells of a source are followed.
const MARKERS: usize = 256;

/// What makes a pattern grow.
pub(super) struct Source {
    pub period: u64,
    /// How far it moves in a period: not at all for a gun.
    pub step: Point,
}

/// The generations in which the population always grows by the same amount. They are a multiple of `PASS`.
pub(super) fn steady_growth_period(world: &World, guard: Guard) -> Result<Option<u64>, Stop> {
    // The ships that are set aside keep their population.
    let mut tiles = world.tiles.clone();
    let generations = (world.generation / WATCH_DIVISOR).clamp(MIN_WATCH_GENERATIONS, MAX_WATCH_GENERATIONS);
    let last_work = tiles.work() + (tiles.work() / WATCH_DIVISOR).max(MIN_WATCH_WORK);
    let mut changes = Vec::new();
    while (changes.len() as u64) < generations / PASS && tiles.work() < last_work {
        guard.check_tiles(&tiles)?;
        changes.push(tiles.counted_pass());
    }
    let is_steady_growth = |&passes: &u64| {
        let one_period = &changes[..passes as usize];
        REPEATS * one_period.len() <= changes.len() && one_period.iter().sum::<i64>() > 0
    };
    Ok(shortest_period(&changes).filter(is_steady_growth).map(|passes| passes * PASS))
}

/// Finds the shortest period after which the source has come back, given the period of the population.
pub(super) fn find_source(
    world: &World,
    growth_period: u64,
    catalog: &mut Catalog,
    guard: Guard,
) -> Result<Option<Source>, Stop> {
    let markers = markers(world, catalog, guard)?;
    let mut source_with = |period: u64| -> Result<Option<Source>, Stop> {
        let once = Board::of(world.cells_at(world.generation + period, catalog, guard)?);
        let twice = Board::of(world.cells_at(world.generation + 2 * period, catalog, guard)?);
        Ok(common_step(&markers, period, &once, &twice).map(|step| Source { period, step }))
    };

    let mut found = None;
    for times in 1..=MAX_PERIODS_OF_SOURCE {
        found = source_with(times * growth_period)?;
        if found.is_some() {
            break;
        }
    }
    let Some(mut source) = found else { return Ok(None) };
    for factor in prime_factors(source.period) {
        if let Some(shorter) = source_with(source.period / factor)? {
            source = shorter;
        }
    }
    Ok(Some(source))
}

/// A live cell, and the 5x5 cells around it as bits.
#[derive(Clone, Copy)]
struct Marker {
    cell: Point,
    surroundings: u32,
}

struct Board(HashSet<Point>);

impl Board {
    fn of(cells: Vec<Point>) -> Self {
        Self(cells.into_iter().collect())
    }

    fn marker(&self, cell: Point) -> Marker {
        let surroundings = cell.square(2).fold(0, |bits, near| bits << 1 | u32::from(self.0.contains(&near)));
        Marker { cell, surroundings }
    }

    fn has(&self, marker: Marker, step: Point) -> bool {
        self.0.contains(&(marker.cell + step)) && self.marker(marker.cell + step).surroundings == marker.surroundings
    }
}

/// Some cells of the source: those that belong to no object, and to no stream or wick that it has made.
fn markers(world: &World, catalog: &mut Catalog, guard: Guard) -> Result<Vec<Marker>, Stop> {
    let now = Board::of(world.cells(guard)?);
    let mut markers = Vec::new();
    for cells in trace_groups(&mut world.whole_board(), OBJECT_GENERATIONS, guard)? {
        if catalog.place(cells.clone(), OBJECT_GENERATIONS, guard)?.is_none() {
            markers.extend(cells.into_iter().map(|cell| now.marker(cell)));
        }
    }
    // What a source makes mostly looks the same after a pass, where it was or close by. A source seldom does.
    let later = Board::of(world.cells_at(world.generation + PASS, catalog, guard)?);
    let changes = |marker: &Marker| !Point::ZERO.square(2).any(|step| later.has(*marker, step));
    if markers.iter().any(changes) {
        markers.retain(changes);
    }
    let stride = markers.len().div_ceil(MARKERS).max(1);
    Ok(markers.into_iter().step_by(stride).collect())
}

/// If every marker is seen again after one period and after two, in a straight line: the step that most of them take.
fn common_step(markers: &[Marker], period: u64, once: &Board, twice: &Board) -> Option<Point> {
    let mut places: HashMap<u32, Vec<Point>> = markers.iter().map(|marker| (marker.surroundings, Vec::new())).collect();
    for &cell in &once.0 {
        places.entry(once.marker(cell).surroundings).and_modify(|places| places.push(cell));
    }
    let mut votes = BTreeMap::<Point, usize>::new();
    for &marker in markers {
        let steps = places[&marker.surroundings].iter().map(|&place| place - marker.cell);
        let is_below_light_speed = |step: &Point| u64::from(step.x.unsigned_abs().max(step.y.unsigned_abs())) <= period;
        let steps: Vec<Point> =
            steps.filter(is_below_light_speed).filter(|&step| twice.has(marker, step * 2)).collect();
        if steps.is_empty() {
            return None;
        }
        for step in steps {
            *votes.entry(step).or_default() += 1;
        }
    }
    votes.into_iter().max_by_key(|&(step, count)| (count, step == Point::ZERO)).map(|(step, _)| step)
}

/// Each as often as it divides the number.
fn prime_factors(number: u64) -> Vec<u64> {
    let mut factors = Vec::new();
    let mut rest = number;
    for factor in 2..=number {
        while rest.is_multiple_of(factor) {
            factors.push(factor);
            rest /= factor;
        }
    }
    factors
}
