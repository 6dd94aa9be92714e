//! Proves that a board has come apart into objects that can never meet again.
//!
//! All that lives during some generations makes a trail, which falls into groups that are too far apart to affect each
//! other. If each group is back in its shape within those generations, its course is known for ever. It remains to see
//! that no two courses meet.

use super::world::World;
use crate::engine::{PASS, SmallTiles};
use crate::objects::{Catalog, Guard, Placed, Stop, any_may_meet, cells_by_group};
use crate::point::Point;

/// What is left of a pattern that has settled.
pub(crate) struct Ash {
    pub groups: Vec<Placed>,
    /// When the groups were where they are placed. The pattern had settled by then.
    pub generation: u64,
}

impl Ash {
    /// One for each object.
    pub fn apgcodes(&self) -> impl Iterator<Item = &str> {
        self.groups.iter().flat_map(|placed| placed.group.apgcodes()).map(String::as_str)
    }

    /// The sorted cells that the objects would have at any generation, on their final courses.
    pub(super) fn cells_at(&self, generation: u64) -> Vec<Point> {
        let since = generation as i64 - self.generation as i64;
        let mut cells = Vec::new();
        for Placed { group, anchor } in &self.groups {
            cells.extend(group.cycle.cells_at(since).map(|cell| cell + *anchor));
        }
        cells.sort_unstable();
        cells
    }

    /// How many cells [`Self::cells_at`] gives.
    pub(super) fn population_at(&self, generation: u64) -> u64 {
        let since = generation as i64 - self.generation as i64;
        self.groups.iter().map(|placed| placed.group.cycle.cells_at(since).len() as u64).sum()
    }
}

/// The world's ash, if looking `generations` ahead proves that it has settled.
pub(super) fn find_ash(
    world: &World,
    generations: u64,
    catalog: &mut Catalog,
    guard: Guard,
) -> Result<Option<Ash>, Stop> {
    let groups = trace_groups(&mut world.whole_board(), generations, guard)?;
    let Some(groups) = place_all(groups, generations, catalog, guard)? else { return Ok(None) };
    let has_settled = !any_may_meet(groups.iter().map(Placed::course), generations);
    Ok(has_settled.then_some(Ash { groups, generation: world.generation }))
}

/// The ash of a world whose tiles are at rest. The ships that are set aside are already known to meet nothing.
pub(super) fn ash_at_rest(world: &mut World, catalog: &mut Catalog, guard: Guard) -> Result<Ash, Stop> {
    let mut groups = trace_groups(&mut world.tiles, PASS, guard)?;
    groups.extend(world.escaped_ships());
    let groups = place_all(groups, PASS, catalog, guard)?.expect("all that is at rest comes back after a pass");
    Ok(Ash { groups, generation: world.generation })
}

/// The present cells, in groups that keep apart for `generations`. Advances the tiles by that many.
pub(super) fn trace_groups(tiles: &mut SmallTiles, generations: u64, guard: Guard) -> Result<Vec<Vec<Point>>, Stop> {
    guard.check_listing(tiles, || tiles.population())?;
    let alive = tiles.cells();
    let mut trail = tiles.start_trail();
    for _ in 0..generations / PASS {
        guard.check_tiles(tiles)?;
        tiles.traced_pass(&mut trail);
    }
    guard.check_listing(tiles, || trail.population())?;
    Ok(cells_by_group(&alive, &tiles.trail_cells(&trail)))
}

/// `None` unless every group comes back within `generations`.
fn place_all(
    groups: Vec<Vec<Point>>,
    generations: u64,
    catalog: &mut Catalog,
    guard: Guard,
) -> Result<Option<Vec<Placed>>, Stop> {
    let mut placed = Vec::with_capacity(groups.len());
    let mut total_cells = 0;
    for cells in groups {
        let Some(group) = catalog.place(cells, generations, guard)? else { return Ok(None) };
        total_cells += group.group.cycle.total_cells();
        guard.check_cells(total_cells)?;
        placed.push(group);
    }
    Ok(Some(placed))
}
