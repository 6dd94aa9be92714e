//! Identifies a pattern on the unbounded plane.

use super::ash::Ash;
use super::follow::{Fate, FollowBudget, Follower};
use super::identity::{Identity, PatternKind};
use crate::cells::Cells;
use crate::objects::{Guard, Stop, least_common_multiple};
use crate::point::Point;
use crate::rules::{Automaton, SquareRule};
use crate::universe::Universe;

/// The work allowed for each generation of the budget. It is enough for 1,024 small tiles that never rest.
const WORK_PER_GENERATION: u64 = 256;
/// A small budget of generations still allows this much work.
const MIN_WORK: u64 = Identity::DEFAULT_GENERATIONS * WORK_PER_GENERATION;
/// The widest pattern. It leaves room in a `Point` for the furthest that the longest budget reaches.
const MAX_SIDE: u128 = 1 << 28;
/// One of the pattern's 64x64 tiles can be seen by this many small ones.
const SMALL_TILES_IN_TILE: u64 = 16;

pub(super) fn identify(
    pattern: &Universe,
    square: SquareRule,
    generations: u64,
    guard: Guard,
) -> Result<Identity, Stop> {
    let rule = &pattern.rule;
    if pattern.cells.bounds().is_some_and(|bounds| bounds.width.max(bounds.height) > MAX_SIDE) {
        return Ok(Identity::unknown(rule, format!("it is more than {MAX_SIDE} cells across")));
    }
    let corner = pattern.cells.bounds().map_or((0, 0), |bounds| (bounds.x, bounds.y));
    let cells = points(pattern.cells.live(), corner, guard)?;
    let budget = FollowBudget { generations, work: (generations * WORK_PER_GENERATION).max(MIN_WORK) };
    let mut follower = Follower::new(square);
    Ok(match follower.follow(cells, budget, guard)? {
        Fate::Settled(ash) => {
            let lifespan = Some(follower.lifespan(&ash, guard)?);
            Identity { lifespan, ..motion_of(&ash, rule) }.with_objects(ash.apgcodes())
        }
        Fate::Growing { period } => {
            let identity = Identity::new(PatternKind::LinearGrowth, rule);
            match follower.source(period, guard)? {
                Some(source) => identity.repeating(source.period, source.step, 1),
                None => identity,
            }
        }
        Fate::Undecided { generation } if generation < generations => {
            Identity::unknown(rule, format!("it was still large and busy after {generation} generations"))
        }
        Fate::Undecided { .. } => {
            Identity::unknown(rule, format!("it had not settled after {generations} generations"))
        }
    })
}

/// The live cells counted from `corner`, which they must be within `i32::MAX` of.
pub(super) fn points(cells: &Cells, (left, top): (i128, i128), guard: Guard) -> Result<Vec<Point>, Stop> {
    guard.check_cells(cells.population().try_into().unwrap_or(u64::MAX))?;
    if cells.tile_count() * SMALL_TILES_IN_TILE > guard.tiles {
        return Err(Stop::TooLarge);
    }
    Ok(cells.iter().map(|(x, y)| Point { x: (x - left) as i32, y: (y - top) as i32 }).collect())
}

/// The kind, period and speed of the ash as a whole.
fn motion_of(ash: &Ash, rule: &Automaton) -> Identity {
    let Some(first) = ash.groups.first() else { return Identity::new(PatternKind::Extinction, rule) };
    let moves_as_one = ash.groups.iter().all(|placed| placed.course().velocity() == first.course().velocity());
    let period = ash.groups.iter().map(|placed| placed.group.cycle.period()).fold(1, least_common_multiple);
    let cycle = &first.group.cycle;
    let kind = match period {
        _ if !moves_as_one => return Identity::new(PatternKind::Settled, rule),
        _ if cycle.step != Point::ZERO => PatternKind::Spaceship,
        1 => PatternKind::StillLife,
        _ => PatternKind::Oscillator,
    };
    let identity = Identity::new(kind, rule);
    // Many oscillators together can have a period that a JSON number cannot hold.
    if period > 1 << 53 { identity } else { identity.repeating(period, cycle.step, period / cycle.period()) }
}
