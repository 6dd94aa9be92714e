//! Rules 2: all aliens land or move at once, and then the cities are checked.
//!
//! The order of the moves makes no difference, so the cities are cut into bands of consecutive numbers, and a thread
//! moves the aliens of each. What reaches beyond a band waits for the end of the round.

use std::mem::take;

use rayon::prelude::*;

use super::world::{Alien, City, Round, Step, World, move_aliens};
use crate::cancel::{Cancelled, check_cancel};
use crate::roads::{CityId, NOWHERE};

/// The fewest aliens that are worth handing to another thread.
pub const ALIENS_PER_THREAD: usize = 2048;

/// Aliens are sorted by city this often, so that one after another reads nearby memory.
const ROUNDS_BETWEEN_SORTS: u32 = 1024;

/// The aliens in one range of cities. Aligned so that no two threads write to one cache line.
#[derive(Default)]
#[repr(align(128))]
struct Band {
    aliens: Vec<Alien>,
    /// Aliens that took a road to another band.
    leaving: Vec<Alien>,
    /// Aliens that could not move: dead in a ruin, or trapped.
    unable_to_move: Vec<Alien>,
    /// Cities that held enough for a fight at some moment of the round.
    crowded: Vec<CityId>,
}

impl Band {
    fn play(&mut self, first: usize, cities: &mut [City], round: Round) -> Result<(), Cancelled> {
        if round.number % ROUNDS_BETWEEN_SORTS == 1 {
            self.aliens.sort_unstable_by_key(|alien| alien.city);
        }
        move_aliens(&mut self.aliens, cities, first, round, |alien, to, cities| {
            let here = &mut cities[alien.city as usize - first];
            if to == NOWHERE {
                self.unable_to_move.push(alien);
                return false;
            }
            here.leave();
            let Some(there) = cities.get_mut((to as usize).wrapping_sub(first)) else {
                self.leaving.push(Alien { id: alien.id, city: to });
                return false;
            };
            there.enter();
            if there.aliens() == round.fight_at {
                self.crowded.push(to);
            }
            true
        })
    }
}

pub struct Bands {
    bands: Vec<Band>,
    /// Cities in each.
    width: usize,
}

impl Bands {
    /// Cuts the cities into at most `count` bands. More than one needs a thread pool: see [`Self::is_parallel`].
    pub fn new(cities: usize, count: usize) -> Self {
        let width = cities.div_ceil(count);
        Self { bands: (0..cities.div_ceil(width)).map(|_| Band::default()).collect(), width }
    }

    pub fn groups(&mut self) -> impl Iterator<Item = &mut Vec<Alien>> {
        self.bands.iter_mut().map(|band| &mut band.aliens)
    }

    pub fn first_group(&mut self) -> &mut Vec<Alien> {
        &mut self.bands[0].aliens
    }

    pub fn aliens(&self) -> impl Iterator<Item = &Alien> {
        self.bands.iter().flat_map(|band| &band.aliens)
    }

    /// Takes the aliens of a saved invasion, whose cities count them already.
    pub fn restore(&mut self, mut aliens: Vec<Alien>) {
        aliens.sort_unstable_by_key(|alien| alien.city);
        for alien in aliens {
            self.bands[alien.city as usize / self.width].aliens.push(alien);
        }
    }

    /// Whether the next round uses several threads, and so must run inside a thread pool. Aliens only get fewer, so
    /// once this is false after the landing, it stays false.
    pub fn is_parallel(&self) -> bool {
        self.bands.len() > 1 && self.count() >= 2 * ALIENS_PER_THREAD
    }

    pub fn land(
        &mut self,
        world: &mut World,
        count: u32,
        round: Round,
        mut record: impl FnMut(Step),
    ) -> Result<(), Cancelled> {
        for id in 1..=count {
            let city = round.random.pick(id.into(), world.cities.len()) as CityId;
            record(Step { alien: id, from: NOWHERE, to: city });
            self.arrive(world, Alien { id, city }, round)?;
        }
        self.check_cities(world, round)
    }

    /// The turns that [`play`](Self::play) is about to take, in id order. The dead must have been removed.
    pub fn planned_steps(&self, world: &World, round: Round) -> Vec<Step> {
        let step = |&Alien { id, city }: &Alien| {
            let to = world.cities[city as usize].destination(id, round.random);
            Step { alien: id, from: city, to }
        };
        let mut steps: Vec<Step> = self.aliens().map(step).collect();
        steps.sort_unstable_by_key(|step| step.alien);
        steps
    }

    pub fn play(&mut self, world: &mut World, round: Round) -> Result<(), Cancelled> {
        let width = self.width;
        let play = |(n, (band, cities)): (usize, (&mut Band, &mut [City]))| band.play(n * width, cities, round);
        if self.is_parallel() {
            self.bands.par_iter_mut().zip(world.cities.par_chunks_mut(width)).enumerate().try_for_each(play)?;
        } else {
            self.bands.iter_mut().zip(world.cities.chunks_mut(width)).enumerate().try_for_each(play)?;
        }
        for n in 0..self.bands.len() {
            for alien in self.bands[n].unable_to_move.drain(..) {
                check_cancel(round.cancel)?;
                world.losses.remove(&mut world.cities[alien.city as usize], alien.id);
            }
            let mut leaving = take(&mut self.bands[n].leaving);
            for alien in leaving.drain(..) {
                self.arrive(world, alien, round)?;
            }
            // The empty list is put back to keep its allocation.
            self.bands[n].leaving = leaving;
        }
        world.moves += self.count() as u64;
        self.check_cities(world, round)
    }

    fn count(&self) -> usize {
        self.bands.iter().map(|band| band.aliens.len()).sum()
    }

    #[inline]
    fn arrive(&mut self, world: &mut World, alien: Alien, round: Round) -> Result<(), Cancelled> {
        let band = &mut self.bands[alien.city as usize / self.width];
        band.aliens.push(alien);
        let city = &mut world.cities[alien.city as usize];
        city.enter();
        if city.aliens() == round.fight_at {
            band.crowded.push(alien.city);
        }
        check_cancel(round.cancel)
    }

    /// Destroys the cities that still hold enough aliens for a fight. Fights come in the map's order.
    fn check_cities(&mut self, world: &mut World, round: Round) -> Result<(), Cancelled> {
        for Band { crowded, .. } in &mut self.bands {
            crowded.retain(|&city| world.cities[city as usize].aliens() >= round.fight_at);
            crowded.sort_unstable();
            crowded.dedup();
            for city in crowded.drain(..) {
                check_cancel(round.cancel)?;
                world.losses.destroy(&mut world.cities, &world.one_way, city, round.number);
            }
        }
        Ok(())
    }
}
