//! What both rules share: the state of the cities, an alien's choice of road, and fights.
//!
//! A city counts its aliens but does not list them, which keeps a move cheap. So a fight knows only how many died, and
//! reserves that many places in the list of the dead. Each dead alien fills in its id when it is next due to move and
//! finds that its city is a ruin.

use std::mem::replace;
use std::sync::atomic::AtomicBool;

use crate::cache::prefetch;
use crate::cancel::{Cancelled, check_cancel};
use crate::random::Stream;
use crate::roads::{CityId, Exits, NOWHERE, OneWayRoads};
use crate::settings::Settings;

/// Aliens that all choose their roads before any of them moves. With no write to a city in between, the processor
/// overlaps the choices, and has the time to fetch the cities that come next.
const BATCH: usize = 32;

#[derive(Clone, Copy)]
pub struct Alien {
    pub id: u32,
    pub city: CityId,
}

/// One alien's turn, with `NOWHERE` before a landing and for an alien that is trapped.
#[derive(Clone, Copy)]
pub struct Step {
    pub alien: u32,
    pub from: CityId,
    pub to: CityId,
}

/// What is fixed for the length of a round.
#[derive(Clone, Copy)]
pub struct Round<'a> {
    /// 0 for the landing.
    pub number: u32,
    /// Alien `n` takes output `n`.
    pub random: Stream,
    pub fight_at: u32,
    pub cancel: &'a AtomicBool,
}

impl<'a> Round<'a> {
    pub fn new(number: u32, settings: &Settings, cancel: &'a AtomicBool) -> Self {
        let random = Stream(settings.seed).fork(u64::from(number) + 1);
        Self { number, random, fight_at: settings.fight_at, cancel }
    }
}

/// All that a move needs to know of a city, side by side, so that it waits for memory only once.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct City {
    /// The standing cities that its roads lead to, clockwise from north, and then `NOWHERE`.
    open: [CityId; 4],
    /// From the lowest bit: three for the number of open roads, one for a ruin, and 28 for the number of aliens
    /// here. In a ruin, that number is instead the place of its next alien among the dead.
    state: u32,
}

impl City {
    const ROADS: u32 = 0b111;
    const RUIN: u32 = 1 << 3;
    const ONE_ALIEN: u32 = 1 << 4;

    #[inline]
    fn new(destinations: impl Iterator<Item = CityId>, aliens: u32) -> Self {
        let mut city = Self { open: [NOWHERE; 4], state: aliens * Self::ONE_ALIEN };
        for (open, to) in city.open.iter_mut().zip(destinations) {
            *open = to;
            city.state += 1;
        }
        city
    }

    fn close_roads_to(&mut self, ruin: CityId) {
        if !self.is_ruin() {
            *self = Self::new(self.open.into_iter().filter(|&to| to != ruin && to != NOWHERE), self.aliens());
        }
    }

    #[inline]
    fn roads(&self) -> u32 {
        self.state & Self::ROADS
    }

    /// The standing cities that its roads lead to.
    pub fn open_roads(&self) -> &[CityId] {
        &self.open[..self.roads() as usize]
    }

    #[inline]
    pub fn is_ruin(&self) -> bool {
        self.state & Self::RUIN != 0
    }

    #[inline]
    pub fn aliens(&self) -> u32 {
        self.state / Self::ONE_ALIEN
    }

    #[inline]
    pub fn enter(&mut self) {
        self.state += Self::ONE_ALIEN;
    }

    #[inline]
    pub fn leave(&mut self) {
        self.state -= Self::ONE_ALIEN;
    }

    /// Fetches both ends of the city, as it may lie across two cache lines.
    #[inline]
    fn prefetch(&self) {
        prefetch(&self.open);
        prefetch(&self.state);
    }

    /// Where `alien` goes from here: `NOWHERE` from a ruin, or from a city with no road to a standing one.
    #[inline]
    pub fn destination(&self, alien: u32, random: Stream) -> CityId {
        // The pick is always below 4. The `% 4` spares a bounds check.
        self.open[random.pick(alien.into(), self.roads() as usize) % 4]
    }
}

pub struct Ruin {
    pub round: u32,
    pub city: CityId,
    /// Its aliens' places among the dead.
    pub dead: std::ops::Range<u32>,
}

/// The cities and the aliens lost so far.
#[derive(Default)]
pub struct Losses {
    pub ruins: Vec<Ruin>,
    /// Ids, fight by fight.
    pub dead: Vec<u32>,
    /// Places in `dead` that are reserved and not yet filled.
    pub unfilled_places: u32,
    pub trapped: u32,
}

impl Losses {
    /// The aliens that died in fights or were trapped.
    pub fn aliens(&self) -> u32 {
        self.dead.len() as u32 + self.trapped
    }

    /// Destroys a city and closes the roads into it.
    #[cold]
    pub fn destroy(&mut self, cities: &mut [City], one_way: &OneWayRoads, city: CityId, round: u32) {
        let first = self.dead.len() as u32;
        let count = cities[city as usize].aliens();
        self.ruins.push(Ruin { round, city, dead: first..first + count });
        self.dead.resize((first + count) as usize, 0);
        self.unfilled_places += count;
        let ruin = City { open: [NOWHERE; 4], state: City::RUIN | (first * City::ONE_ALIEN) };
        let two_way = replace(&mut cities[city as usize], ruin).open.into_iter().filter(|&to| to != NOWHERE);
        for neighbour in two_way.chain(one_way.leading_to(city).map(|road| road.from)) {
            cities[neighbour as usize].close_roads_to(city);
        }
    }

    /// Takes away an alien that cannot leave `city`: it died in the fight there, or else it is trapped.
    #[cold]
    pub fn remove(&mut self, city: &mut City, alien: u32) {
        if city.is_ruin() {
            self.dead[city.aliens() as usize] = alien;
            self.unfilled_places -= 1;
            // In a ruin, this moves on to the next place in `dead`.
            city.enter();
        } else {
            self.trapped += 1;
            city.leave();
        }
    }
}

pub struct World {
    pub one_way: OneWayRoads,
    pub cities: Vec<City>,
    pub losses: Losses,
    pub moves: u64,
}

impl World {
    pub fn new(exits: &[Exits]) -> Self {
        let cities = exits.iter().map(|exits| City::new(exits.iter().map(|(_, to)| to), 0)).collect();
        Self { one_way: OneWayRoads::find(exits), cities, losses: Losses::default(), moves: 0 }
    }

    /// Makes way for another invasion, in the same memory.
    pub fn reset(&mut self, untouched_cities: &[City]) {
        self.cities.copy_from_slice(untouched_cities);
        self.losses.ruins.clear();
        self.losses.dead.clear();
        self.losses.unfilled_places = 0;
        self.losses.trapped = 0;
        self.moves = 0;
    }

    /// Moves those of `aliens` that are in destroyed cities to the list of the dead, without waiting for their turns.
    pub fn remove_dead(&mut self, aliens: &mut Vec<Alien>, cancel: &AtomicBool) -> Result<(), Cancelled> {
        if self.losses.unfilled_places == 0 {
            return Ok(());
        }
        let mut kept = 0;
        for index in 0..aliens.len() {
            check_cancel(cancel)?;
            let alien = aliens[index];
            let city = &mut self.cities[alien.city as usize];
            if city.is_ruin() {
                self.losses.remove(city, alien.id);
            } else {
                aliens[kept] = alien;
                kept += 1;
            }
        }
        aliens.truncate(kept);
        Ok(())
    }
}

/// Calls `turn` for each alien, in order, with its [destination](City::destination). If `turn` returns true the alien
/// is now there, and otherwise it is dropped from `aliens`. `cities` are those that the aliens are in, starting with
/// number `first`.
#[inline(always)]
pub fn move_aliens(
    aliens: &mut Vec<Alien>,
    cities: &mut [City],
    first: usize,
    round: Round,
    mut turn: impl FnMut(Alien, CityId, &mut [City]) -> bool,
) -> Result<(), Cancelled> {
    let all = aliens.as_mut_slice();
    let home = |alien: Alien| alien.city as usize - first;
    let mut choices = [(NOWHERE, 0); BATCH];
    let mut start = 0;
    let mut kept = 0;
    while start < all.len() {
        check_cancel(round.cancel)?;
        let batch = start..all.len().min(start + BATCH);
        for (n, choice) in batch.clone().zip(&mut choices) {
            let here = &cities[home(all[n])];
            *choice = (here.destination(all[n].id, round.random), here.roads());
            if let Some(there) = cities.get((choice.0 as usize).wrapping_sub(first)) {
                prefetch(&there.state);
            }
            if let Some(&later) = all.get(n + BATCH) {
                cities[home(later)].prefetch();
            }
        }
        for (n, &(to, roads)) in batch.zip(&choices) {
            let alien = all[n];
            let here = &cities[home(all[n])];
            // A fight may have closed a road since the choice.
            let to = if here.roads() == roads { to } else { choose_again(here, alien, round) };
            if turn(alien, to, cities) {
                all[kept] = Alien { id: alien.id, city: to };
                kept += 1;
            }
        }
        start += BATCH;
    }
    aliens.truncate(kept);
    Ok(())
}

#[cold]
fn choose_again(here: &City, alien: Alien, round: Round) -> CityId {
    here.destination(alien.id, round.random)
}
