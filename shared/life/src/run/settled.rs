//! Proves that a pattern on the unbounded plane has come apart into objects that can never meet again.
//!
//! The recent populations suggest a period. Every cell that is alive at any time in one period makes a trail, which
//! falls into objects more than twice the rule's range apart. No cell has neighbours in two of those, so each behaves
//! as it would alone. If each is back in its first shape after the period, its course is known forever, and it remains
//! to see that no two courses come that close. Only the period is a guess, and a wrong one fails the proof.
//!
//! The proof errs on the safe side. A spaceship that will miss something by a cell or two counts as colliding until it
//! has passed. The trail is held beside the tiles, which more than doubles a large board's memory.

use std::collections::BTreeMap;

use foldhash::HashMap;

use crate::bits::set_bits;
use crate::cells::Cells;
use crate::engine::{Counter, EngineError, Method, Resources, Stepper};
use crate::node::Tile;
use crate::period::shortest_period;
use crate::states::CellStates;
use crate::universe::Universe;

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

/// Cells this close on both axes share a neighbour.
fn interaction_distance(board: &Universe) -> i128 {
    2 * i128::from(board.rule.range())
}

/// The age of the next test: four for each doubling of age. Fixed ages keep the outcome independent of slicing.
pub(super) fn next_test(age: u64) -> u64 {
    let interval = 1 << (age.max(256).ilog2() - 2);
    (age / interval + 1) * interval
}

/// If `current` has settled, the first generation from `origin` on from which the population is periodic.
pub(super) fn since(origin: &Universe, current: &Universe, resources: &Resources) -> Result<Option<u128>, EngineError> {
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
        if groups.len() < 2 || may_collide(&groups, interaction_distance(current), resources)? {
            break;
        }
        return Ok(Some(origin.generation + u128::from(periodic_from(origin, age, period, resources)?)));
    }
    Ok(None)
}

fn counter(pattern: &Universe, resources: &Resources) -> Result<Counter, EngineError> {
    Counter::new(pattern, Method::Tiles, resources)
}

/// The first age from which the population has `period`, given that it has from `settled_age`. Any multiple of the
/// shortest period gives the same answer.
fn periodic_from(origin: &Universe, settled_age: u64, period: u64, resources: &Resources) -> Result<u64, EngineError> {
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
    fn union(self, other: Self) -> Self {
        Self {
            low: (self.low.0.min(other.low.0), self.low.1.min(other.low.1)),
            high: (self.high.0.max(other.high.0), self.high.1.max(other.high.1)),
        }
    }

    /// Whether this, moving by `step` each period, touches `other` in any period after the present one.
    fn reaches(self, other: Self, step: Point, distance: i128) -> bool {
        // The periods n, first and last, for which `least <= n step <= most`.
        let periods = |least: i128, most: i128, step: i128| {
            let (least, most) = if step < 0 { (-most, -least) } else { (least, most) };
            match step.abs() {
                0 if least <= 0 && most >= 0 => (1, i128::MAX),
                0 => (1, 0),
                step => (-(-least).div_euclid(step), most.div_euclid(step)),
            }
        };
        let across = periods(other.low.0 - self.high.0 - distance, other.high.0 - self.low.0 + distance, step.0);
        let down = periods(other.low.1 - self.high.1 - distance, other.high.1 - self.low.1 + distance, step.1);
        across.0.max(down.0).max(1) <= across.1.min(down.1)
    }
}

/// Objects by how far they move in a period. Those of one group keep their distance.
type ObjectsByVelocity = BTreeMap<Point, Vec<BoundingBox>>;

/// Splits a pattern into objects. `None` unless every object is back in its shape after `period`.
fn group_objects(
    pattern: &Universe,
    period: u64,
    resources: &Resources,
) -> Result<Option<ObjectsByVelocity>, EngineError> {
    let (trail, later) = Stepper::trace(pattern, period, resources)?;

    let mut groups = ObjectsByVelocity::new();
    let mut unclaimed = Unclaimed::new(&trail);
    for seed in trail.iter() {
        let object = unclaimed.take_object(seed, interaction_distance(pattern), resources)?;
        let Some(bounding_box) =
            object.iter().map(|&cell| BoundingBox { low: cell, high: cell }).reduce(BoundingBox::union)
        else {
            continue;
        };
        let alive_in = |cells: &CellStates| {
            Vec::from_iter(object.iter().map(|&(x, y)| ((x, y), cells.get(x, y))).filter(|&(_, state)| state != 0))
        };
        let Some(step) = displacement(&alive_in(&pattern.cells), &alive_in(&later)) else { return Ok(None) };
        groups.entry(step).or_default().push(bounding_box);
    }
    Ok(Some(groups))
}

/// The step that takes one sorted list of cells, with their states, to the other.
fn displacement(before: &[(Point, u8)], after: &[(Point, u8)]) -> Option<Point> {
    let step =
        |((from, old), (to, new)): (&(Point, u8), &(Point, u8))| (old == new).then(|| (to.0 - from.0, to.1 - from.1));
    let mut steps = before.iter().zip(after).map(step);
    let first = steps.next()??;
    (before.len() == after.len() && steps.all(|step| step == Some(first))).then_some(first)
}

fn may_collide(groups: &ObjectsByVelocity, distance: i128, resources: &Resources) -> Result<bool, EngineError> {
    for (index, (step, objects)) in groups.iter().enumerate() {
        for (other_step, others) in groups.iter().skip(index + 1) {
            let step = (step.0 - other_step.0, step.1 - other_step.1);
            // Most objects are clear of the box around a whole group, which spares comparing every pair.
            let all_others = others.iter().copied().reduce(BoundingBox::union);
            for object in
                objects.iter().filter(|object| all_others.is_some_and(|all| object.reaches(all, step, distance)))
            {
                resources.check_cancel()?;
                if others.iter().any(|&other| object.reaches(other, step, distance)) {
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

    /// Removes the cells of row `y` from `left` to `right`, and adds them to `object`.
    fn take(&mut self, left: i128, right: i128, y: i128, object: &mut Vec<Point>) {
        for column in left >> 6..=right >> 6 {
            let Some(rows) = self.0.get_mut(&(column, y >> 6)) else { continue };
            let from_left = u64::MAX << (left - 64 * column).max(0);
            let up_to_right = u64::MAX >> (64 * column + 63 - right).max(0);
            let row = &mut rows[(y & 63) as usize];
            let taken = *row & from_left & up_to_right;
            *row ^= taken;
            object.extend(set_bits(taken).map(|x| (64 * column + i128::from(x), y)));
        }
    }

    /// All that touches `seed`, directly or not, sorted. Empty if `seed` was taken before.
    fn take_object(&mut self, seed: Point, distance: i128, resources: &Resources) -> Result<Vec<Point>, EngineError> {
        let mut object = Vec::new();
        self.take(seed.0, seed.0, seed.1, &mut object);
        let mut visited = 0;
        while let Some(&(x, y)) = object.get(visited) {
            resources.check_cancel()?;
            // The list is copied twice, and each copy may have room for as much again.
            resources.check_memory(6 * size_of_val(&*object) as u128)?;
            for dy in -distance..=distance {
                self.take(x - distance, x + distance, y + dy, &mut object);
            }
            visited += 1;
        }
        object.sort_unstable();
        Ok(object)
    }
}
