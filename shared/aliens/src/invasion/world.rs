//! What both rules share: the state of the cities, an alien's choice of road, and fights.
//!
//! A city counts its aliens but does not list them, which keeps a move down to three memory accesses. So a fight
//! only reserves room for its dead. Each of them is entered there when it is next due to move, and finds a ruin.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use crate::error::{Cancelled, poll};
use crate::random::Stream;
use crate::roads::{CityId, Exits, NOWHERE, Network, OneWayRoads};

/// Aliens that all choose their roads before any of them moves. With no write to a city in between, the processor
/// fetches their cities from memory together, which on a large map is most of the work.
pub const BATCH: usize = 128;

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

/// From the lowest bit: four for the directions that lead to standing cities, one for a ruin, and 27 for the number
/// of aliens here. In a ruin, that number is instead the place of its next alien among the dead.
#[derive(Clone, Copy)]
pub struct City(u32);

/// Any number of roads from 1 to 4 divides this, so one draw from it picks evenly among them.
const SHARES: usize = 12;

/// For each set of open directions, the direction that each share goes to. Rows are padded to a power of two.
static DIRECTION_OF_SHARE: [[u8; 16]; 16] = {
    let mut table = [[0; 16]; 16];
    let mut cell = SHARES;
    while cell < 16 * SHARES {
        let (open, share) = (cell / SHARES, cell % SHARES);
        let (mut rest, mut skip) = (open, share * open.count_ones() as usize / SHARES);
        while skip > 0 {
            rest &= rest - 1;
            skip -= 1;
        }
        table[open][share] = rest.trailing_zeros() as u8;
        cell += 1;
    }
    table
};

impl City {
    const OPEN: u32 = 0b1111;
    const RUIN: u32 = 1 << 4;
    const ONE_ALIEN: u32 = 1 << 5;

    pub fn is_ruin(self) -> bool {
        self.0 & Self::RUIN != 0
    }

    #[inline]
    pub fn aliens(self) -> u32 {
        self.0 / Self::ONE_ALIEN
    }

    #[inline]
    pub fn enter(&mut self) {
        self.0 += Self::ONE_ALIEN;
    }

    #[inline]
    pub fn leave(&mut self) {
        self.0 -= Self::ONE_ALIEN;
    }

    /// Where `alien` goes from here: `NOWHERE` from a ruin, or from a city with no road to a standing one.
    #[inline]
    pub fn destination(self, exits: &Exits, alien: u32, random: Stream) -> CityId {
        let open = (self.0 & Self::OPEN) as usize;
        let direction = DIRECTION_OF_SHARE[open][random.pick(alien.into(), SHARES)];
        if open == 0 { NOWHERE } else { exits.0[usize::from(direction & 0b11)] }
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
    pub unburied: u32,
    pub trapped: u32,
}

impl Losses {
    /// Destroys a city and closes the roads into it.
    #[cold]
    pub fn destroy(&mut self, cities: &mut [City], roads: &Roads, city: CityId, round: u32) {
        let (first, count) = (self.dead.len() as u32, cities[city as usize].aliens());
        self.ruins.push(Ruin { round, city, dead: first..first + count });
        self.dead.resize((first + count) as usize, 0);
        self.unburied += count;
        cities[city as usize] = City(City::RUIN | (first * City::ONE_ALIEN));
        let exits = roads.network.exits();
        let two_way = exits[city as usize].iter().map(|(_, to)| to);
        for neighbour in two_way.chain(roads.one_way.leading_to(city).map(|road| road.from)) {
            cities[neighbour as usize].0 &= !exits[neighbour as usize].towards(city);
        }
    }

    /// Takes away an alien that cannot leave `city`: it died in the fight there, or else it is trapped.
    #[cold]
    pub fn remove(&mut self, city: &mut City, alien: u32) {
        if city.is_ruin() {
            self.dead[city.aliens() as usize] = alien;
            self.unburied -= 1;
            city.enter();
        } else {
            self.trapped += 1;
            city.leave();
        }
    }
}

pub struct Roads {
    pub network: Arc<Network>,
    pub one_way: OneWayRoads,
}

pub struct World {
    pub roads: Roads,
    pub cities: Vec<City>,
    pub losses: Losses,
    pub moves: u64,
}

impl World {
    pub fn new(network: Arc<Network>) -> Self {
        let exits = network.exits();
        let cities = exits.iter().map(|exits| City(City::OPEN & !exits.towards(NOWHERE))).collect();
        let roads = Roads { one_way: OneWayRoads::find(exits), network };
        Self { roads, cities, losses: Losses::default(), moves: 0 }
    }

    /// Buries those of `aliens` that lie in ruins, without waiting for their turns.
    pub fn bury_all(&mut self, aliens: &mut Vec<Alien>, cancel: &AtomicBool) -> Result<(), Cancelled> {
        if self.losses.unburied == 0 {
            return Ok(());
        }
        march(aliens, cancel, |batch| {
            for alien in batch {
                let city = &mut self.cities[alien.city as usize];
                if city.is_ruin() {
                    self.losses.remove(city, alien.id);
                    alien.city = NOWHERE;
                }
            }
        })
    }
}

/// Hands the aliens to `play` in order, a batch at a time, and drops those that it puts `NOWHERE`.
#[inline(always)]
pub fn march(
    aliens: &mut Vec<Alien>,
    cancel: &AtomicBool,
    mut play: impl FnMut(&mut [Alien]),
) -> Result<(), Cancelled> {
    let all = aliens.as_mut_slice();
    let mut kept = 0;
    for first in (0..all.len()).step_by(BATCH) {
        poll(cancel)?;
        let batch = first..all.len().min(first + BATCH);
        play(&mut all[batch.clone()]);
        for n in batch {
            let alien = all[n];
            if alien.city != NOWHERE {
                all[kept] = alien;
                kept += 1;
            }
        }
    }
    aliens.truncate(kept);
    Ok(())
}
