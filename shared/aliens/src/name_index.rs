//! The hash table that finds a city by its name.

use foldhash::fast::RandomState;

use crate::cache::prefetch;
use crate::limits::Limits;
use crate::names::{NameKey, Names};
use crate::roads::CityId;

/// Slots for each name. With so many free, a look-up seldom meets another name first.
const SLOTS_PER_NAME: usize = 4;

/// A city's number, and above it five bits of its name's hash, which spare most comparisons with other names.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Slot(u32);

impl Slot {
    const FREE: Self = Self(u32::MAX);
    const CITY_BITS: u32 = 27;

    #[inline]
    fn new(city: CityId, hash: u32) -> Self {
        const { assert!(Limits::MAX.cities < (1 << Self::CITY_BITS) - 1) };
        Self(hash << Self::CITY_BITS | city)
    }

    #[inline]
    fn city(self) -> CityId {
        self.0 & ((1 << Self::CITY_BITS) - 1)
    }
}

/// An open-addressed table. Unlike a library's, it lets a caller prefetch what a look-up will read.
pub struct NameIndex {
    names: Names,
    slots: Vec<Slot>,
    /// What the hashes that callers pass were made with.
    state: RandomState,
}

impl NameIndex {
    pub fn new(capacity: usize, state: &RandomState) -> Self {
        let names = Names::with_capacity(capacity);
        Self { names, slots: vec![Slot::FREE; SLOTS_PER_NAME * capacity.max(1)], state: state.clone() }
    }

    pub fn names(&self) -> &Names {
        &self.names
    }

    pub fn into_names(self) -> Names {
        self.names
    }

    #[inline]
    pub fn prefetch(&self, hash: u32) {
        prefetch(&self.slots[self.home(hash)]);
    }

    #[inline(always)]
    pub fn find(&self, key: &NameKey, hash: u32) -> Option<CityId> {
        let wanted = |slot: Slot| slot == Slot::new(slot.city(), hash) && self.names.matches(slot.city(), key);
        let slot = self.slots[self.probe(hash, wanted)];
        if slot == Slot::FREE { None } else { Some(slot.city()) }
    }

    /// Adds a name that [`find`](Self::find) did not find.
    #[inline(always)]
    pub fn add(&mut self, key: &NameKey, hash: u32) -> CityId {
        let city = self.names.len() as CityId;
        if SLOTS_PER_NAME * self.names.len() >= self.slots.len() {
            self.grow();
        }
        self.place(city, hash);
        self.names.push(key);
        city
    }

    #[cold]
    fn grow(&mut self) {
        self.slots = vec![Slot::FREE; 2 * self.slots.len()];
        for city in 0..self.names.len() as CityId {
            self.place(city, NameKey::new(self.names.get(city)).hash(&self.state));
        }
    }

    #[inline]
    fn place(&mut self, city: CityId, hash: u32) {
        let slot = self.probe(hash, |_| false);
        self.slots[slot] = Slot::new(city, hash);
    }

    /// The first slot for `hash` that is free or `wanted`.
    #[inline(always)]
    fn probe(&self, hash: u32, wanted: impl Fn(Slot) -> bool) -> usize {
        let mut slot = self.home(hash);
        while self.slots[slot] != Slot::FREE && !wanted(self.slots[slot]) {
            slot = if slot + 1 == self.slots.len() { 0 } else { slot + 1 };
        }
        slot
    }

    #[inline]
    fn home(&self, hash: u32) -> usize {
        ((u64::from(hash) * self.slots.len() as u64) >> 32) as usize
    }
}
