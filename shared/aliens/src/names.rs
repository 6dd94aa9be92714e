//! City names.
//!
//! Most names fit in one cell of 16 bytes, which is compared, hashed and copied whole, without a loop or a call.

use std::hash::BuildHasher;
use std::ops::Range;

use foldhash::fast::RandomState;

use crate::roads::CityId;

/// Bytes in a name: more than any real one has, and few enough to quote.
pub const MAX_NAME_BYTES: usize = 256;

const CELL_BYTES: usize = 16;

/// A short name, zeros, and its length in the last byte. Or the index of a long name, and `LONG` in the last byte.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(align(16))]
pub struct NameCell([u8; CELL_BYTES]);

impl NameCell {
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
        let length = name.end - name.start;
        if length >= CELL_BYTES {
            return None;
        }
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
    cells: Vec<NameCell>,
    long: Vec<Box<[u8]>>,
}

impl Names {
    pub fn with_capacity(capacity: usize) -> Self {
        Self { cells: Vec::with_capacity(capacity), long: Vec::new() }
    }

    pub fn len(&self) -> usize {
        self.cells.len()
    }

    #[inline]
    pub fn push(&mut self, key: &NameKey) {
        let cell = match key.cell {
            Some(cell) => cell,
            None => {
                self.long.push(key.name.into());
                NameCell::new(self.long.len() as u128 - 1, NameCell::LONG)
            }
        };
        self.cells.push(cell);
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
    pub fn cell(&self, city: CityId) -> NameCell {
        self.cells[city as usize]
    }

    /// Copies a name to the start of `out`, which must have room for any, and gives its length.
    #[inline(always)]
    pub fn copy(&self, cell: &NameCell, out: &mut [u8]) -> usize {
        if cell.length() == NameCell::LONG {
            let name = self.cell_bytes(cell);
            out[..name.len()].copy_from_slice(name);
            return name.len();
        }
        out[..CELL_BYTES].copy_from_slice(&cell.0);
        cell.length()
    }

    pub fn bytes(&self, city: CityId) -> &[u8] {
        self.cell_bytes(&self.cells[city as usize])
    }

    fn cell_bytes<'a>(&'a self, cell: &'a NameCell) -> &'a [u8] {
        match cell.length() {
            NameCell::LONG => &self.long[u128::from_le_bytes(cell.0) as u32 as usize],
            length => &cell.0[..length],
        }
    }

    #[inline]
    pub fn matches(&self, city: CityId, key: &NameKey) -> bool {
        key.cell.map_or_else(|| self.bytes(city) == key.name, |cell| cell == self.cells[city as usize])
    }
}

/// A name, ready to be looked up or stored.
pub struct NameKey<'a> {
    name: &'a [u8],
    cell: Option<NameCell>,
}

impl<'a> NameKey<'a> {
    /// The key of `text[name]`. It is quicker to make when the text goes on after the name.
    #[inline(always)]
    pub fn within(text: &'a str, name: Range<usize>) -> Self {
        Self { name: &text.as_bytes()[name.clone()], cell: NameCell::short(text.as_bytes(), name) }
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
