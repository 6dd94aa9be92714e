//! What both rules share: the state of the cities, an alien's choice of road, and fights.
//!
//! A city counts its aliens but does not list them, which keeps a move down to three memory accesses. So a fight
//! only reserves room for its dead. Each of them is entered there when it is next due to move, and finds a ruin.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use crate::error::{Cancelled, poll};
use crate::random::Stream;
use crate::roads::{CityId, Exits, NOWHERE, OneWayRoads};

/// Aliens that move between two looks at the cancel flag: a few milliseconds' worth at the worst.
const ALIENS_PER_POLL: usize = 1 << 16;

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

    /// Where `alien` goes from here: nowhere from a ruin, or from a city with no road to a standing one.
    #[inline]
    pub fn destination(self, exits: &Exits, alien: u32, random: Stream) -> Option<CityId> {
        let open = (self.0 & Self::OPEN) as usize;
        (open != 0).then(|| exits.0[usize::from(DIRECTION_OF_SHARE[open][random.pick(alien.into(), SHARES)] & 3)])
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
        let two_way = roads.exits[city as usize].iter().map(|(_, to)| to);
        for neighbour in two_way.chain(roads.one_way.leading_to(city).map(|road| road.from)) {
            cities[neighbour as usize].0 &= !roads.exits[neighbour as usize].towards(city);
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
    pub exits: Arc<Vec<Exits>>,
    pub one_way: OneWayRoads,
}

pub struct World {
    pub roads: Roads,
    pub cities: Vec<City>,
    pub losses: Losses,
    pub moves: u64,
}

impl World {
    pub fn new(exits: Arc<Vec<Exits>>) -> Self {
        let cities = exits.iter().map(|exits| City(City::OPEN & !exits.towards(NOWHERE))).collect();
        let roads = Roads { one_way: OneWayRoads::find(&exits), exits };
        Self { roads, cities, losses: Losses::default(), moves: 0 }
    }

    /// Buries those of `aliens` that lie in ruins, without waiting for their turns.
    pub fn bury_all(&mut self, aliens: &mut Vec<Alien>, cancel: &AtomicBool) -> Result<(), Cancelled> {
        if self.losses.unburied == 0 {
            return Ok(());
        }
        march(aliens, cancel, |alien| {
            let city = &mut self.cities[alien.city as usize];
            if city.is_ruin() {
                self.losses.remove(city, alien.id);
                return None;
            }
            Some(alien.city)
        })
    }
}

/// Puts each alien, in order, in the city that `turn` gives, and drops those for which it gives none.
#[inline]
pub fn march(
    aliens: &mut Vec<Alien>,
    cancel: &AtomicBool,
    mut turn: impl FnMut(Alien) -> Option<CityId>,
) -> Result<(), Cancelled> {
    let all = aliens.as_mut_slice();
    let mut kept = 0;
    for first in (0..all.len()).step_by(ALIENS_PER_POLL) {
        poll(cancel)?;
        for n in first..all.len().min(first + ALIENS_PER_POLL) {
            let alien = all[n];
            if let Some(city) = turn(alien) {
                all[kept] = Alien { id: alien.id, city };
                kept += 1;
            }
        }
    }
    aliens.truncate(kept);
    Ok(())
}
