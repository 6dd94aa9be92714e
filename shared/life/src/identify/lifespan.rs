//! Finds the first generation at which a board is just its final objects, on their final courses.

use super::ash::Ash;
use super::world::World;
use crate::engine::PASS;
use crate::objects::{Catalog, Guard, Stop};

/// `earlier` gives boards on the way to the ash, the latest first, and ends with generation 0.
pub(super) fn lifespan(
    ash: &Ash,
    earlier: impl Iterator<Item = World>,
    catalog: &mut Catalog,
    guard: Guard,
) -> Result<u64, Stop> {
    let mut settled_by = ash.generation;
    for world in earlier {
        if !is_ash(&world, ash, guard)? {
            return bisect(world, settled_by, ash, catalog, guard);
        }
        settled_by = world.generation;
    }
    Ok(0)
}

/// Narrows down between a board that has not settled and a generation at which it has.
fn bisect(
    mut unsettled: World,
    mut settled_by: u64,
    ash: &Ash,
    catalog: &mut Catalog,
    guard: Guard,
) -> Result<u64, Stop> {
    while settled_by - unsettled.generation > PASS {
        let passes = (settled_by - unsettled.generation) / PASS;
        let mut middle = unsettled.clone();
        middle.advance_to(unsettled.generation + passes / 2 * PASS, catalog, guard)?;
        if is_ash(&middle, ash, guard)? {
            settled_by = middle.generation;
        } else {
            unsettled = middle;
        }
    }
    let mut cells = unsettled.cells(guard)?;
    for generation in unsettled.generation + 1..settled_by {
        cells = catalog.next_generation(&cells, generation - 1);
        if cells == ash.cells_at(generation) {
            return Ok(generation);
        }
    }
    Ok(settled_by)
}

fn is_ash(world: &World, ash: &Ash, guard: Guard) -> Result<bool, Stop> {
    let has_its_population = world.population() == ash.population_at(world.generation);
    Ok(has_its_population && world.cells(guard)? == ash.cells_at(world.generation))
}
