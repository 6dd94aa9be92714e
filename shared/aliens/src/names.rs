//! City names, and the table that finds a city by its name.
//!
//! Most names fit in one cell of 16 bytes, which is compared, hashed and copied whole, without a loop or a call.

use std::hash::BuildHasher;
use std::ops::Range;

use foldhash::fast::RandomState;

use crate::Limits;
use crate::cache::prefetch;
use crate::roads::CityId;

/// Bytes in a name: more than any real one has, and few enough to quote.
pub const MOST_NAME_BYTES: usize = 256;

const CELL_BYTES: usize = 16;

/// A short name, zeros, and its length in the last byte. Or the index of a long name, and `LONG` in the last byte.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(align(16))]
pub struct Cell([u8; CELL_BYTES]);

impl Cell {
    const LONG: usize = CELL_BYTES;

    /// For each length, the bits that a name of that length takes up.
    const MASKS: [u128; CELL_BYTES] = {
        let mut masks = [0; CELL_BYTES];
        let mut length = 0;
        while length < CELL_BYTES {
            masks[length] = (1 << (8 * length)) - 1;
            length += 1;
        }
        masks
    };

    #[inline]
    fn new(contents: u128, length: usize) -> Self {
        Self((contents | (length as u128) << (8 * (CELL_BYTES - 1))).to_le_bytes())
    }

    /// The cell of `text[name]`, if that fits in one.
    #[inline]
    fn short(text: &[u8], name: Range<usize>) -> Option<Self> {
        let length = Some(name.end - name.start).filter(|&length| length < CELL_BYTES)?;
        let window = text[name.start..].first_chunk().copied().unwrap_or_else(|| padded(&text[name.start..]));
        Some(Self::new(u128::from_le_bytes(window) & Self::MASKS[length], length))
    }

    #[inline]
    fn length(&self) -> usize {
        self.0[CELL_BYTES - 1].into()
    }

    /// Whether this is a short name without a space or a tab.
    #[inline]
    fn is_short_word(&self) -> bool {
        const ONES: u128 = u128::MAX / 0xff;
        Self::MASKS.get(self.length()).is_some_and(|mask| {
            // The subtraction turns on the top bit of a byte up to the space, and of no other before it.
            let name = u128::from_le_bytes(self.0);
            name.wrapping_sub(ONES * u128::from(b'!')) & !name & mask & ONES << 7 == 0
        })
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
        let cities = (0..).zip(&self.cells).filter(|(_, cell)| !cell.is_short_word());
        cities.map(|(city, _)| self.get(city)).filter(|name| name.contains(' '))
    }

    #[inline]
    pub fn cell(&self, city: CityId) -> Cell {
        self.cells[city as usize]
    }

    /// Copies a name to the start of `out`, which must have room for any, and gives its length.
    #[inline(always)]
    pub fn copy(&self, cell: &Cell, out: &mut [u8]) -> usize {
        if cell.length() == Cell::LONG {
            let name = self.spelling(cell);
            out[..name.len()].copy_from_slice(name);
            return name.len();
        }
        out[..CELL_BYTES].copy_from_slice(&cell.0);
        cell.length()
    }

    pub fn bytes(&self, city: CityId) -> &[u8] {
        self.spelling(&self.cells[city as usize])
    }

    fn spelling<'a>(&'a self, cell: &'a Cell) -> &'a [u8] {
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

    #[inline]
    pub fn is_short_word(&self) -> bool {
        self.cell.is_some_and(|cell| cell.is_short_word())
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
        let names = Names { cells: Vec::with_capacity(capacity), long: Vec::new() };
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
    pub fn find(&self, key: &Key, hash: u32) -> Option<CityId> {
        let wanted = |slot: Slot| slot == Slot::new(slot.city(), hash) && self.names.matches(slot.city(), key);
        Some(self.slots[self.probe(hash, wanted)]).filter(|&slot| slot != Slot::FREE).map(Slot::city)
    }

    /// Adds a name that [`find`](Self::find) did not find.
    #[inline(always)]
    pub fn add(&mut self, key: &Key, hash: u32) -> CityId {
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
            self.place(city, Key::new(self.names.get(city)).hash(&self.state));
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
