//! City names, packed end to end, and the table that finds a city by its name.

use std::hash::{BuildHasher, Hasher};

use foldhash::fast::RandomState;

use crate::roads::{CityId, NOWHERE};

#[derive(Debug, PartialEq, Eq)]
pub struct Names {
    text: String,
    /// City `n` is `text[bounds[n]..bounds[n + 1]]`.
    bounds: Vec<u32>,
}

impl Names {
    pub fn len(&self) -> usize {
        self.bounds.len() - 1
    }

    pub fn push(&mut self, name: &str) {
        self.text.push_str(name);
        self.bounds.push(self.text.len() as u32);
    }

    pub fn get(&self, city: CityId) -> &str {
        &self.text[self.span(city)]
    }

    #[inline]
    pub fn bytes(&self, city: CityId) -> &[u8] {
        &self.text.as_bytes()[self.span(city)]
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> {
        (0..self.len() as CityId).map(|city| self.get(city))
    }

    pub fn any_holds(&self, character: char) -> bool {
        self.text.contains(character)
    }

    #[inline]
    fn span(&self, city: CityId) -> std::ops::Range<usize> {
        self.bounds[city as usize] as usize..self.bounds[city as usize + 1] as usize
    }
}

#[derive(Clone, Copy)]
struct Slot {
    hash: u32,
    city: CityId,
}

const EMPTY: Slot = Slot { hash: 0, city: NOWHERE };

/// Names hashed by one thread can be looked up by another. The random key changes no result: it only keeps a
/// crafted map from making every name collide.
#[derive(Clone, Default)]
pub struct NameHasher(RandomState);

impl NameHasher {
    #[inline]
    pub fn hash(&self, name: &[u8]) -> u32 {
        let mut hasher = self.0.build_hasher();
        hasher.write(name);
        let hash = hasher.finish();
        (hash >> 32) as u32 ^ hash as u32
    }
}

/// An open-addressed table, at most half full. Unlike a library's, it lets a caller [`warm`](Self::warm) many slots
/// at once, and on a large map waiting for memory is most of the cost of a look-up.
pub struct NameIndex {
    names: Names,
    slots: Vec<Slot>,
}

impl NameIndex {
    pub fn with_capacity(cities: usize) -> Self {
        Self { names: Names { text: String::new(), bounds: vec![0] }, slots: vec![EMPTY; 2 * cities + 2] }
    }

    pub fn names(&self) -> &Names {
        &self.names
    }

    pub fn into_names(self) -> Names {
        self.names
    }

    /// Brings the slots of these hashes into the cache. The loads do not depend on each other, so they overlap.
    #[inline]
    pub fn warm(&self, hashes: impl Iterator<Item = u32>) {
        std::hint::black_box(hashes.fold(0, |sum, hash| sum ^ self.slots[self.home(hash)].hash));
    }

    #[inline]
    pub fn find(&self, name: &[u8], hash: u32) -> Option<CityId> {
        let mut at = self.home(hash);
        loop {
            let slot = self.slots[at];
            if slot.city == NOWHERE {
                return None;
            }
            if slot.hash == hash && self.names.bytes(slot.city) == name {
                return Some(slot.city);
            }
            at = self.after(at);
        }
    }

    /// Adds a name that [`find`](Self::find) did not find.
    pub fn add(&mut self, name: &str, hash: u32) -> CityId {
        let city = self.names.len() as CityId;
        if 2 * self.names.len() >= self.slots.len() {
            let larger = vec![EMPTY; 2 * self.slots.len()];
            for slot in std::mem::replace(&mut self.slots, larger).into_iter().filter(|slot| slot.city != NOWHERE) {
                self.place(slot);
            }
        }
        self.place(Slot { hash, city });
        self.names.push(name);
        city
    }

    fn place(&mut self, slot: Slot) {
        let mut at = self.home(slot.hash);
        while self.slots[at].city != NOWHERE {
            at = self.after(at);
        }
        self.slots[at] = slot;
    }

    #[inline]
    fn home(&self, hash: u32) -> usize {
        ((u64::from(hash) * self.slots.len() as u64) >> 32) as usize
    }

    #[inline]
    fn after(&self, at: usize) -> usize {
        if at + 1 == self.slots.len() { 0 } else { at + 1 }
    }
}
