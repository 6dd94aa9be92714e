//! Rules 1: aliens land and move one at a time, in id order, and fight the moment that enough of them meet.

use super::world::{Alien, BATCH, City, Round, Step, World, march};
use crate::cache::prefetch;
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
    let cities = cities.as_mut_slice();
    let choose = |cities: &[City], Alien { id, city }| cities[city as usize].destination(id, round.random);
    let mut choices = [NOWHERE; BATCH];
    march(aliens, round.cancel, |batch| {
        for alien in &*batch {
            prefetch(cities, alien.city as usize);
        }
        for (to, &alien) in choices.iter_mut().zip(&*batch) {
            *to = choose(cities, alien);
            prefetch(cities, *to as usize);
        }
        // A fight closes roads, so those who come after one choose again.
        let mut fought = false;
        for (alien, &choice) in batch.iter_mut().zip(&choices) {
            let (from, to) = (alien.city, if fought { choose(cities, *alien) } else { choice });
            alien.city = to;
            let here = &mut cities[from as usize];
            if !here.is_ruin() {
                record(Step { alien: alien.id, from, to });
            }
            if to == NOWHERE {
                losses.remove(here, alien.id);
                continue;
            }
            here.leave();
            let there = &mut cities[to as usize];
            there.enter();
            if there.aliens() >= round.fight_at {
                losses.destroy(cities, one_way, to, round.number);
                fought = true;
            }
        }
    })?;
    *moves += aliens.len() as u64;
    Ok(())
}
