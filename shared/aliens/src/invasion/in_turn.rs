//! Rules 1: aliens land and move one at a time, in id order, and fight the moment that enough of them meet.

use super::world::{Alien, Round, Step, World, march};
use crate::error::{Cancelled, poll};
use crate::roads::{CityId, NOWHERE};

pub fn land(
    world: &mut World,
    count: u32,
    round: Round,
    mut record: impl FnMut(Step),
) -> Result<Vec<Alien>, Cancelled> {
    let mut standing: Vec<CityId> = (0..world.cities.len() as CityId).collect();
    let mut aliens = Vec::new();
    for id in 1..=count {
        poll(round.cancel)?;
        if standing.is_empty() {
            record(Step { alien: id, from: NOWHERE, to: NOWHERE });
            world.losses.trapped += 1;
            continue;
        }
        let place = round.random.pick(id.into(), standing.len());
        let city = standing[place];
        record(Step { alien: id, from: NOWHERE, to: city });
        aliens.push(Alien { id, city });
        world.cities[city as usize].enter();
        if world.cities[city as usize].aliens() >= round.fight_at {
            world.losses.destroy(&mut world.cities, &world.roads, city, round.number);
            standing.swap_remove(place);
        }
    }
    Ok(aliens)
}

pub fn play(
    world: &mut World,
    aliens: &mut Vec<Alien>,
    round: Round,
    mut record: impl FnMut(Step),
) -> Result<(), Cancelled> {
    let World { roads, cities, losses, moves } = world;
    // Equal lengths let one bounds check serve both.
    let (exits, cities) = (&roads.exits[..cities.len()], cities.as_mut_slice());
    march(aliens, round.cancel, |Alien { id, city: from }| {
        let here = &mut cities[from as usize];
        let Some(to) = here.destination(&exits[from as usize], id, round.random) else {
            if !here.is_ruin() {
                record(Step { alien: id, from, to: NOWHERE });
            }
            losses.remove(here, id);
            return None;
        };
        record(Step { alien: id, from, to });
        here.leave();
        let there = &mut cities[to as usize];
        there.enter();
        if there.aliens() >= round.fight_at {
            losses.destroy(cities, roads, to, round.number);
        }
        Some(to)
    })?;
    *moves += aliens.len() as u64;
    Ok(())
}
