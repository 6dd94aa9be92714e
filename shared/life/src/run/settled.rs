//! Proves that a pattern on the unbounded plane has come apart into objects that can never meet again.
//!
//! The recent populations suggest a period. Every cell that is alive at any time in one period makes a trail, which
//! falls into objects at least 3 cells apart. No cell has neighbours in two of those, so each behaves as it would
//! alone. If each is back in its first shape after the period, its course is known forever, and it remains to see that
//! no two courses come within 3 cells. Only the period is a guess, and a wrong one fails the proof.

use std::collections::BTreeMap;

use foldhash::HashMap;

use crate::cells::Cells;
use crate::engine::{Counter, EngineError, Method, Resources, Tiles};
use crate::node::Tile;
use crate::pattern::Pattern;
use crate::period::shortest_period;

/// Cells this close on both axes share a neighbour.
const INTERACTION_DISTANCE: i128 = 2;

/// How many generations of counts a test looks at: this share of the age, within these bounds. Half of that is the
/// longest period that can be found.
const LOOK_AHEAD_SHARE: u64 = 32;
const MIN_LOOK_AHEAD: u64 = 64;
const MAX_LOOK_AHEAD: u64 = 1 << 20;

/// An object's period can be a multiple of that of its counts: a glider's is 4 times. These are tried in turn.
const PERIOD_FACTORS: [u64; 3] = [4, 12, 20];

/// The proof visits every tile, and more than this many never fit in the default memory. The bound is fixed, since a
/// run's ending must not depend on its memory.
const MAX_TILES: u64 = 1_500_000;

type Point = (i128, i128);

/// The age of the next test: four for each doubling of age. Fixed ages keep the outcome independent of slicing.
pub(super) fn next_test(age: u64) -> u64 {
    let interval = 1 << (age.max(256).ilog2() - 2);
    (age / interval + 1) * interval
}

/// If `current` has settled, the first generation from `origin` on from which the population is periodic.
pub(super) fn since(origin: &Pattern, current: &Pattern, resources: &Resources) -> Result<Option<u128>, EngineError> {
    if current.cells.tile_count() > MAX_TILES {
        return Ok(None);
    }
    let age = (current.generation - origin.generation) as u64;
    let look_ahead = (age / LOOK_AHEAD_SHARE).clamp(MIN_LOOK_AHEAD, MAX_LOOK_AHEAD);
    let mut counts = Vec::new();
    counter(current, resources)?.count(look_ahead, |tick| counts.push((tick.population, tick.births)))?;
    let Some(count_period) = shortest_period(&counts) else { return Ok(None) };

    for period in PERIOD_FACTORS.map(|factor| factor * count_period) {
        let Some(groups) = group_objects(current, period, resources)? else { continue };
        // If all objects move alike, the whole board will repeat, and that ending outranks this one.
        if groups.len() < 2 || may_collide(&groups, resources)? {
            break;
        }
        return Ok(Some(origin.generation + u128::from(periodic_from(origin, age, period, resources)?)));
    }
    Ok(None)
}

fn counter(pattern: &Pattern, resources: &Resources) -> Result<Counter, EngineError> {
    Counter::new(&pattern.cells, pattern.rule, Method::Tiles, resources)
}

/// The first age from which the population has `period`, given that it has from `settled_age`. Any multiple of the
/// shortest period gives the same answer.
fn periodic_from(origin: &Pattern, settled_age: u64, period: u64, resources: &Resources) -> Result<u64, EngineError> {
    let mut recent = vec![origin.cells.population(); period as usize];
    let mut age = 0;
    let mut first = 0;
    counter(origin, resources)?.count(settled_age + period, |tick| {
        age += 1;
        let period_ago = &mut recent[(age % period) as usize];
        if age >= period && *period_ago != tick.population {
            first = age - period + 1;
        }
        *period_ago = tick.population;
    })?;
    Ok(first)
}

/// The box around a trail, corners included.
#[derive(Clone, Copy)]
struct BoundingBox {
    low: Point,
    high: Point,
}

impl BoundingBox {
    fn with(self, other: Self) -> Self {
        Self {
            low: (self.low.0.min(other.low.0), self.low.1.min(other.low.1)),
            high: (self.high.0.max(other.high.0), self.high.1.max(other.high.1)),
        }
    }

    /// Whether this, moving by `step` each period, touches `other` in any period after the present one.
    fn reaches(self, other: Self, step: Point) -> bool {
        // The periods n, first and last, for which `least <= n step <= most`.
        let periods = |least: i128, most: i128, step: i128| {
            let (least, most) = if step < 0 { (-most, -least) } else { (least, most) };
            match step.abs() {
                0 if least <= 0 && most >= 0 => (1, i128::MAX),
                0 => (1, 0),
                step => (-(-least).div_euclid(step), most.div_euclid(step)),
            }
        };
        let across = periods(
            other.low.0 - self.high.0 - INTERACTION_DISTANCE,
            other.high.0 - self.low.0 + INTERACTION_DISTANCE,
            step.0,
        );
        let down = periods(
            other.low.1 - self.high.1 - INTERACTION_DISTANCE,
            other.high.1 - self.low.1 + INTERACTION_DISTANCE,
            step.1,
        );
        across.0.max(down.0).max(1) <= across.1.min(down.1)
    }
}

/// Objects by how far they move in a period. Those of one group keep their distance.
type ObjectsByVelocity = BTreeMap<Point, Vec<BoundingBox>>;

/// Splits a pattern into objects. `None` unless every object is back in its shape after `period`.
fn group_objects(
    pattern: &Pattern,
    period: u64,
    resources: &Resources,
) -> Result<Option<ObjectsByVelocity>, EngineError> {
    let mut tiles = Tiles::new(&pattern.cells, pattern.rule, resources)?;
    let trail = tiles.trace(period)?;
    let later = tiles.cells()?;
    drop(tiles);

    let mut groups = ObjectsByVelocity::new();
    let mut unclaimed = Unclaimed::new(&trail);
    for seed in trail.iter() {
        let object = unclaimed.take_object(seed, resources)?;
        let Some(bounding_box) =
            object.iter().map(|&cell| BoundingBox { low: cell, high: cell }).reduce(BoundingBox::with)
        else {
            continue;
        };
        let alive_in = |cells: &Cells| Vec::from_iter(object.iter().copied().filter(|&(x, y)| cells.get(x, y)));
        let Some(step) = displacement(&alive_in(&pattern.cells), &alive_in(&later)) else { return Ok(None) };
        groups.entry(step).or_default().push(bounding_box);
    }
    Ok(Some(groups))
}

/// The step that takes one sorted list of cells to the other.
fn displacement(before: &[Point], after: &[Point]) -> Option<Point> {
    let mut steps = before.iter().zip(after).map(|(from, to)| (to.0 - from.0, to.1 - from.1));
    let first = steps.next()?;
    (before.len() == after.len() && steps.all(|step| step == first)).then_some(first)
}

fn may_collide(groups: &ObjectsByVelocity, resources: &Resources) -> Result<bool, EngineError> {
    for (index, (step, objects)) in groups.iter().enumerate() {
        for (other_step, others) in groups.iter().skip(index + 1) {
            let step = (step.0 - other_step.0, step.1 - other_step.1);
            // Most objects are clear of the box around a whole group, which spares comparing every pair.
            let all_others = others.iter().copied().reduce(BoundingBox::with);
            for object in objects.iter().filter(|object| all_others.is_some_and(|all| object.reaches(all, step))) {
                resources.check_cancel()?;
                if others.iter().any(|&other| object.reaches(other, step)) {
                    return Ok(true);
                }
            }
        }
    }
    Ok(false)
}

/// The cells of a trail that are not yet part of an object.
struct Unclaimed(HashMap<Point, Tile>);

impl Unclaimed {
    fn new(trail: &Cells) -> Self {
        Self(trail.tiles().map(|(x, y, rows)| ((x, y), *rows)).collect())
    }

    /// Removes a cell, and says whether it was there.
    fn take(&mut self, (x, y): Point) -> bool {
        let Some(rows) = self.0.get_mut(&(x >> 6, y >> 6)) else { return false };
        let row = &mut rows[(y & 63) as usize];
        let bit = 1 << (x & 63);
        let was_unclaimed = *row & bit != 0;
        *row &= !bit;
        was_unclaimed
    }

    /// All that touches `seed`, directly or not, sorted. Empty if `seed` was taken before.
    fn take_object(&mut self, seed: Point, resources: &Resources) -> Result<Vec<Point>, EngineError> {
        if !self.take(seed) {
            return Ok(Vec::new());
        }
        let mut object = vec![seed];
        let mut visited = 0;
        while let Some(&(x, y)) = object.get(visited) {
            resources.check_cancel()?;
            // The list is copied twice, and each copy may have room for as much again.
            resources.check_memory(6 * size_of_val(&*object) as u128)?;
            for dy in -INTERACTION_DISTANCE..=INTERACTION_DISTANCE {
                for dx in -INTERACTION_DISTANCE..=INTERACTION_DISTANCE {
                    let cell = (x + dx, y + dy);
                    if self.take(cell) {
                        object.push(cell);
                    }
                }
            }
            visited += 1;
        }
        object.sort_unstable();
        Ok(object)
    }
}
