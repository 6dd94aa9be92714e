//! An invasion between two rounds, as bytes.
//!
//! Version 1 is `WAI`, the byte 1, a [`Checkpoint`] in postcard's encoding, and the CRC-32 of all that in little-endian
//! order. Aliens are listed by id, so threads and slices leave no trace. Open roads and the counts of the cities are
//! not stored, since they follow from the fights and the living aliens.
//!
//! Nor is the map stored, but only a checksum of its names and roads. Bytes that are damaged, or that come from another
//! map or other settings, are refused.

use serde::{Deserialize, Serialize};

use super::world::{Alien, World};
use crate::error::Error;
use crate::roads::CityId;
use crate::settings::Settings;

const MAGIC: [u8; 4] = *b"WAI\x01";

const DAMAGED: Error = Error::Checkpoint("it is damaged");

#[derive(Serialize, Deserialize)]
pub struct Checkpoint {
    pub map_fingerprint: u32,
    pub settings: Settings,
    pub next_round: u32,
    moves: u64,
    trapped: u32,
    /// Oldest first.
    fights: Vec<SavedFight>,
    /// The ids of the dead, fight by fight, and rising within each fight.
    dead: Vec<u32>,
    /// In the order of their ids.
    living: Vec<SavedAlien>,
}

#[derive(Serialize, Deserialize)]
struct SavedFight {
    round: u32,
    city: CityId,
    aliens: u32,
}

#[derive(Serialize, Deserialize)]
struct SavedAlien {
    /// Its id less that of the alien before, which mostly fits in a byte.
    id_step: u32,
    city: CityId,
}

impl Checkpoint {
    /// `living` may be in any order. Every dead alien must have been entered in its fight.
    pub fn new(
        map_fingerprint: u32,
        settings: Settings,
        next_round: u32,
        world: &World,
        mut living: Vec<Alien>,
    ) -> Self {
        let mut dead = world.losses.dead.clone();
        let mut fights = Vec::with_capacity(world.losses.ruins.len());
        for ruin in &world.losses.ruins {
            dead[ruin.dead.start as usize..ruin.dead.end as usize].sort_unstable();
            fights.push(SavedFight { round: ruin.round, city: ruin.city, aliens: ruin.dead.end - ruin.dead.start });
        }
        living.sort_unstable_by_key(|alien| alien.id);
        let mut saved_aliens = Vec::with_capacity(living.len());
        let mut previous_id = 0;
        for Alien { id, city } in living {
            saved_aliens.push(SavedAlien { id_step: id - previous_id, city });
            previous_id = id;
        }
        let trapped = world.losses.trapped;
        Self { map_fingerprint, settings, next_round, moves: world.moves, trapped, fights, dead, living: saved_aliens }
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = postcard::to_extend(self, MAGIC.to_vec()).expect("numbers and lists always serialise");
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let (checked, checksum) = bytes.split_last_chunk().ok_or(DAMAGED)?;
        let Some(body) = checked.strip_prefix(&MAGIC) else {
            return Err(Error::Checkpoint("it is not a saved invasion, or is from a later version"));
        };
        require(crc32fast::hash(checked) == u32::from_le_bytes(*checksum))?;
        let (checkpoint, rest) = postcard::take_from_bytes(body).map_err(|_| DAMAGED)?;
        require(rest.is_empty())?;
        Ok(checkpoint)
    }

    /// Brings a world that no alien has landed in to the saved state, and gives the living aliens in the order of their
    /// ids. The settings must have been validated.
    ///
    /// Anyone can compute a checksum, so everything that the engine relies on is checked here too.
    pub fn apply_to(&self, world: &mut World) -> Result<Vec<Alien>, Error> {
        self.check_totals()?;
        world.moves = self.moves;
        world.losses.trapped = self.trapped;
        let mut ids = UsedIds::new(self.settings.aliens);
        self.repeat_fights(world, &mut ids)?;
        self.place_living(world, &mut ids)
    }

    fn check_totals(&self) -> Result<(), Error> {
        let landed = if self.next_round == 0 { 0 } else { self.settings.aliens };
        require(self.dead.len() as u64 + self.living.len() as u64 + u64::from(self.trapped) == landed)?;
        require(self.next_round <= self.settings.max_moves + 1)?;
        require(self.moves <= landed * u64::from(self.next_round))?;
        require(self.fights.is_sorted_by_key(|fight| fight.round))
    }

    fn repeat_fights(&self, world: &mut World, ids: &mut UsedIds) -> Result<(), Error> {
        let mut remaining_dead = &self.dead[..];
        for fight in &self.fights {
            require(fight.round < self.next_round && fight.aliens >= self.settings.fight_at)?;
            let fighters = remaining_dead.split_off(..fight.aliens as usize).ok_or(DAMAGED)?;
            let city = world.cities.get_mut(fight.city as usize).ok_or(DAMAGED)?;
            require(!city.is_ruin())?;
            for &id in fighters {
                ids.insert(id)?;
                city.enter();
            }
            world.losses.destroy(&mut world.cities, &world.one_way, fight.city, fight.round);
            for &id in fighters {
                world.losses.remove(&mut world.cities[fight.city as usize], id);
            }
        }
        require(remaining_dead.is_empty())
    }

    fn place_living(&self, world: &mut World, ids: &mut UsedIds) -> Result<Vec<Alien>, Error> {
        let mut aliens = Vec::with_capacity(self.living.len());
        let mut id = 0u32;
        for saved in &self.living {
            id = id.checked_add(saved.id_step).ok_or(DAMAGED)?;
            ids.insert(id)?;
            let city = world.cities.get_mut(saved.city as usize).ok_or(DAMAGED)?;
            city.enter();
            require(!city.is_ruin() && city.aliens() < self.settings.fight_at)?;
            aliens.push(Alien { id, city: saved.city });
        }
        Ok(aliens)
    }
}

/// The aliens that a checkpoint has named so far, a bit each.
struct UsedIds {
    bits: Vec<u64>,
    last_id: u64,
}

impl UsedIds {
    fn new(aliens: u64) -> Self {
        Self { bits: vec![0; aliens as usize / 64 + 1], last_id: aliens }
    }

    /// Refuses an id that no alien has, or that was named before.
    fn insert(&mut self, id: u32) -> Result<(), Error> {
        require((1..=self.last_id).contains(&id.into()))?;
        let word = &mut self.bits[id as usize / 64];
        let bit = 1 << (id % 64);
        require(*word & bit == 0)?;
        *word |= bit;
        Ok(())
    }
}

fn require(condition: bool) -> Result<(), Error> {
    if condition { Ok(()) } else { Err(DAMAGED) }
}
