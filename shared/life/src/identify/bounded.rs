//! Lists the objects of a board on a bounded grid, once the whole of it repeats.
//!
//! Its objects are named by what they would be on the open plane. One that needs the grid, because it leans on a dead
//! edge or reaches right round a torus, has no such name.

use std::collections::BTreeSet;

use foldhash::HashSet;

use super::identity::Identity;
use super::unbounded::points;
use crate::engine::{Options, PASS, Surface};
use crate::grid::MAX_SIDE;
use crate::objects::{Catalog, Guard, INTERACTION_DISTANCE, NEEDS_THE_GRID, Stop, least_common_multiple};
use crate::point::Point;
use crate::rules::SquareRule;
use crate::universe::Universe;

/// The generations to trace. A short trail can break an oscillator in pieces, and a long one can join gliders whose
/// paths cross on a torus. So the longest is used of those that leave the fewest cells without a name.
const TRAIL_LENGTHS: [u64; 3] = [4, 32, 512];
/// A group that is not back in its shape by then gets no name.
const MAX_OBJECT_GENERATIONS: u64 = 4_096;

/// `last` repeats, and is of an even generation.
pub(super) fn add_objects(
    identity: Identity,
    last: &Universe,
    square: SquareRule,
    options: &Options,
    guard: Guard,
) -> Result<Identity, Stop> {
    let Some(period) = identity.period else { return Ok(identity) };
    let frame = last.frame();
    if frame.width.max(frame.height) > MAX_SIDE.into() {
        return Err(Stop::TooLarge);
    }
    let cells_of = |board: &Universe| points(board.cells.live(), (frame.x, frame.y), guard);
    let alive = BTreeSet::from_iter(cells_of(last)?);
    let mut catalog = Catalog::new(square);
    let mut trail = HashSet::from_iter(alive.iter().copied());
    let mut board = last.clone();
    let mut attempts = Vec::new();
    for length in TRAIL_LENGTHS {
        while board.generation - last.generation < length.min(period).into() {
            board = board.jump(1, options, &mut |_| ())?;
            trail.extend(cells_of(&board)?);
            guard.check_cells(trail.len() as u64)?;
        }
        let groups = unwrapped_groups(&alive, trail.clone(), Surface::of(last.rule.grid()));
        attempts.push(name_groups(groups, period, &mut catalog, guard)?);
        if length >= period {
            break;
        }
    }
    let best = attempts.iter().rev().min_by_key(|objects| objects.unnamed_cells).expect("there was an attempt");
    Ok(identity.with_objects(best.apgcodes.iter().map(String::as_str)))
}

#[derive(Default)]
struct Objects {
    apgcodes: Vec<String>,
    /// In the groups that need the grid.
    unnamed_cells: usize,
}

fn name_groups(
    groups: Vec<Vec<Point>>,
    board_period: u64,
    catalog: &mut Catalog,
    guard: Guard,
) -> Result<Objects, Stop> {
    let generations = least_common_multiple(board_period, PASS).min(MAX_OBJECT_GENERATIONS);
    let mut objects = Objects::default();
    for cells in groups {
        let count = cells.len();
        let placed = catalog.place(cells, generations, guard)?;
        match placed.filter(|placed| board_period.is_multiple_of(placed.group.cycle.period())) {
            Some(placed) => objects.apgcodes.extend_from_slice(placed.group.apgcodes()),
            None => {
                objects.apgcodes.push(NEEDS_THE_GRID.into());
                objects.unnamed_cells += count;
            }
        }
    }
    Ok(objects)
}

/// The sorted live cells of each group of the trail. A group that lies across the edge of a torus is put together.
fn unwrapped_groups(alive: &BTreeSet<Point>, mut trail: HashSet<Point>, surface: Surface) -> Vec<Vec<Point>> {
    let on_grid = |cell: Point| {
        if !surface.wraps {
            return cell;
        }
        let (x, y) = surface.wrap(cell.x.into(), cell.y.into());
        Point { x: x as i32, y: y as i32 }
    };
    let mut groups = Vec::new();
    for &first in alive {
        if !trail.remove(&first) {
            continue;
        }
        let mut group = vec![first];
        let mut visited = 0;
        while let Some(&cell) = group.get(visited) {
            group.extend(cell.square(INTERACTION_DISTANCE).filter(|&near| trail.remove(&on_grid(near))));
            visited += 1;
        }
        group.retain(|&cell| alive.contains(&on_grid(cell)));
        group.sort_unstable();
        groups.push(group);
    }
    groups
}
