//! City names, and the table that finds a city by its name.
//!
//! Most names fit in one cell of 16 bytes, which is compared, hashed and copied whole, without a loop or a call.

use std::hash::BuildHasher;
use std::ops::Range;

use foldhash::fast::RandomState;

use crate::roads::{CityId, NOWHERE};

const CELL_BYTES: usize = 16;

/// A short name, zeros, and its length in the last byte. Or the index of a long name, and `LONG` in the last byte.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(align(16))]
struct Cell([u8; CELL_BYTES]);

impl Cell {
    const LONG: usize = CELL_BYTES;

    #[inline]
    fn new(contents: u128, length: usize) -> Self {
        Self((contents | (length as u128) << (8 * (CELL_BYTES - 1))).to_le_bytes())
    }

    /// The cell of `text[name]`, if that fits in one.
    #[inline]
    fn short(text: &[u8], name: Range<usize>) -> Option<Self> {
        let length = Some(name.end - name.start).filter(|&length| length < CELL_BYTES)?;
        let window = text[name.start..].first_chunk().copied().unwrap_or_else(|| padded(&text[name.start..]));
        Some(Self::new(u128::from_le_bytes(window) & ((1 << (8 * length)) - 1), length))
    }

    #[inline]
    fn length(&self) -> usize {
        self.0[CELL_BYTES - 1].into()
    }
}

/// The last bytes of a text, with zeros up to `N`.
#[cold]
pub fn padded<const N: usize>(end: &[u8]) -> [u8; N] {
    std::array::from_fn(|n| end.get(n).copied().unwrap_or(0))
}

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Names {
    cells: Vec<Cell>,
    long: Vec<Box<[u8]>>,
}

impl Names {
    pub fn len(&self) -> usize {
        self.cells.len()
    }

    #[inline]
    pub fn push(&mut self, key: &Key) {
        self.cells.push(key.cell.unwrap_or_else(|| {
            self.long.push(key.name.into());
            Cell::new(self.long.len() as u128 - 1, Cell::LONG)
        }));
    }

    pub fn get(&self, city: CityId) -> &str {
        str::from_utf8(self.bytes(city)).expect("names are cut from text at ASCII characters")
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> {
        (0..self.len() as CityId).map(|city| self.get(city))
    }

    pub fn with_spaces(&self) -> impl Iterator<Item = &str> {
        let may_have_one = |cell: &Cell| cell.0.iter().fold(cell.length() == Cell::LONG, |any, &b| any | (b == b' '));
        let cities = (0..).zip(&self.cells).filter(move |(_, cell)| may_have_one(cell));
        cities.map(|(city, _)| self.get(city)).filter(|name| name.contains(' '))
    }

    #[inline(always)]
    pub fn append_to(&self, text: &mut Vec<u8>, city: CityId) {
        let cell = &self.cells[city as usize];
        if cell.length() == Cell::LONG {
            return text.extend_from_slice(self.bytes(city));
        }
        let end = text.len() + cell.length();
        text.extend_from_slice(&cell.0);
        text.truncate(end);
    }

    fn bytes(&self, city: CityId) -> &[u8] {
        let cell = &self.cells[city as usize];
        match cell.length() {
            Cell::LONG => &self.long[u128::from_le_bytes(cell.0) as u32 as usize],
            length => &cell.0[..length],
        }
    }

    #[inline]
    fn matches(&self, city: CityId, key: &Key) -> bool {
        key.cell.map_or_else(|| self.bytes(city) == key.name, |cell| cell == self.cells[city as usize])
    }
}

/// A name, ready to be looked up or stored.
pub struct Key<'a> {
    name: &'a [u8],
    cell: Option<Cell>,
}

impl<'a> Key<'a> {
    /// The key of `text[name]`. It is quicker to make when the text goes on after the name.
    #[inline(always)]
    pub fn within(text: &'a str, name: Range<usize>) -> Self {
        Self { name: &text.as_bytes()[name.clone()], cell: Cell::short(text.as_bytes(), name) }
    }

    pub fn new(name: &'a str) -> Self {
        Self::within(name, 0..name.len())
    }

    /// The random `state` changes no result: it only keeps a crafted map from making every name collide.
    #[inline(always)]
    pub fn hash(&self, state: &RandomState) -> u32 {
        let hash = match self.cell {
            Some(cell) => state.hash_one(u128::from_le_bytes(cell.0)),
            None => state.hash_one(self.name),
        };
        (hash >> 32) as u32 ^ hash as u32
    }
}

#[derive(Clone, Copy)]
struct Slot {
    hash: u32,
    city: CityId,
}

const EMPTY: Slot = Slot { hash: 0, city: NOWHERE };

/// An open-addressed table, at most half full. Unlike a library's, it lets a caller [`warm`](Self::warm) many slots
/// at once, and on a large map waiting for memory is most of the cost of a look-up.
pub struct NameIndex {
    names: Names,
    slots: Vec<Slot>,
}

impl NameIndex {
    pub fn with_capacity(cities: usize) -> Self {
        let names = Names { cells: Vec::with_capacity(cities), long: Vec::new() };
        Self { names, slots: vec![EMPTY; 2 * cities + 2] }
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

    #[inline(always)]
    pub fn find(&self, key: &Key, hash: u32) -> Option<CityId> {
        let mut at = self.home(hash);
        loop {
            let slot = self.slots[at];
            if slot.city == NOWHERE {
                return None;
            }
            if slot.hash == hash && self.names.matches(slot.city, key) {
                return Some(slot.city);
            }
            at = self.after(at);
        }
    }

    /// Adds a name that [`find`](Self::find) did not find.
    #[inline]
    pub fn add(&mut self, key: &Key, hash: u32) -> CityId {
        let city = self.names.len() as CityId;
        if 2 * self.names.len() >= self.slots.len() {
            self.grow();
        }
        self.place(Slot { hash, city });
        self.names.push(key);
        city
    }

    #[cold]
    fn grow(&mut self) {
        let larger = vec![EMPTY; 2 * self.slots.len()];
        for slot in std::mem::replace(&mut self.slots, larger).into_iter().filter(|slot| slot.city != NOWHERE) {
            self.place(slot);
        }
    }

    #[inline]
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
