//! Rules 1: aliens land and move one at a time, in id order, and fight the moment that enough of them meet.

use super::world::{Alien, Round, Step, World, move_aliens};
use crate::cancel::{Cancelled, check_cancel};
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
        check_cancel(round.cancel)?;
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
            world.losses.destroy(&mut world.cities, &world.one_way, city, round.number);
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
    let World { one_way, cities, losses, moves } = world;
    move_aliens(aliens, cities, 0, round, |Alien { id, city: from }, to, cities| {
        let here = &mut cities[from as usize];
        if !here.is_ruin() {
            record(Step { alien: id, from, to });
        }
        if to == NOWHERE {
            losses.remove(here, id);
            return false;
        }
        here.leave();
        let there = &mut cities[to as usize];
        there.enter();
        if there.aliens() >= round.fight_at {
            losses.destroy(cities, one_way, to, round.number);
        }
        true
    })?;
    *moves += aliens.len() as u64;
    Ok(())
}
