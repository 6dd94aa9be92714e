//! Makes square maps with pronounceable names, a row at a time.

use std::io::{self, Write};

use crate::error::Error;
use crate::limits::Limits;
use crate::random::Stream;
use crate::roads::Direction;

// A syllable is consonants and then a vowel, so different syllables never spell the same name.
const ONSETS: [&str; 22] = [
    "b", "br", "c", "ch", "d", "dr", "f", "g", "h", "j", "k", "l", "m", "n", "r", "s", "sh", "t", "th", "tr", "v", "w",
];
const VOWELS: [&str; 5] = ["a", "e", "i", "o", "u"];
const ENDINGS: [&str; 8] = ["", "", "", "", "l", "n", "r", "s"];
const SYLLABLES: u64 = (ONSETS.len() * VOWELS.len()) as u64;

/// Names any shorter would often be words.
const MIN_SYLLABLES: u32 = 3;

// Each kind of choice has its own fork of the seed's stream.
const ROADS_FORK: u64 = 1;
const SYLLABLES_FORK: u64 = 2;
const ENDINGS_FORK: u64 = 3;

/// A recipe for a map of `side` by `side` cities. The same recipe always gives the same bytes.
#[derive(Clone, Copy, Debug)]
pub struct Generator {
    side: u32,
    seed: u64,
    partial: bool,
    /// A road is left out if its draw, as a fraction of 2^53, is below this.
    missing: u64,
}

impl Generator {
    /// A full map, with no road missing.
    pub fn new(side: u64, seed: u64, limits: &Limits) -> Result<Self, Error> {
        if side == 0 {
            return Err(Error::Setting("a map's side must be at least 1".into()));
        }
        let limit = limits.max_cities().isqrt().into();
        if side > limit {
            return Err(Error::Limit { what: "cities along a side", limit });
        }
        Ok(Self { side: side as u32, seed, partial: false, missing: 0 })
    }

    /// Writes each road from one end only, going east or south, for rules 2 to complete.
    pub fn partial(self, partial: bool) -> Self {
        Self { partial, ..self }
    }

    /// Leaves out each road, in both its directions, with this chance.
    pub fn missing(self, share: f64) -> Result<Self, Error> {
        if !(0.0..=1.0).contains(&share) {
            return Err(Error::Setting(format!("the share of missing roads must be from 0 to 1, not {share:?}")));
        }
        Ok(Self { missing: (share * (1u64 << 53) as f64) as u64, ..self })
    }

    /// Writes a row of cities at a time, so `out` needs no buffer.
    pub fn write(&self, mut out: impl Write) -> io::Result<()> {
        let side = self.side as i32;
        let names = |y: i32| -> Vec<String> {
            (0..side).filter(|_| y < side).map(|x| self.name((y * side + x) as u64)).collect()
        };
        // The names of the rows above, at and below `y`. A row off the map has none.
        let mut rows = [Vec::new(), Vec::new(), names(0)];
        let mut text = String::new();
        for y in 0..side {
            rows.rotate_left(1);
            rows[2] = names(y + 1);
            text.clear();
            for x in 0..side {
                text.push_str(&rows[1][x as usize]);
                for direction in Direction::ALL {
                    let (dx, dy) = direction.step();
                    let neighbour = rows[(1 + dy) as usize].get((x + dx) as usize);
                    if let Some(name) = neighbour.filter(|_| self.has_road(x, y, direction)) {
                        text.extend([direction.label(), name]);
                    }
                }
                text.push('\n');
            }
            out.write_all(text.as_bytes())?;
        }
        Ok(())
    }

    fn has_road(&self, x: i32, y: i32, direction: Direction) -> bool {
        let (dx, dy) = direction.step();
        // Both ends of a road must draw alike, so it is numbered from its north-western end.
        let city = (y + dy.min(0)) * self.side as i32 + x + dx.min(0);
        let draw = Stream(self.seed).fork(ROADS_FORK).draw(2 * city as u64 + u64::from(dy != 0));
        (!self.partial || dx + dy > 0) && draw >> 11 >= self.missing
    }

    /// The city's number in syllables, shuffled. Each step can be undone, so no two cities get one name.
    fn name(&self, city: u64) -> String {
        let length = (u64::from(self.side).pow(2).ilog(SYLLABLES) + 1).max(MIN_SYLLABLES);
        let top = SYLLABLES.pow(length - 1);
        let random = Stream(self.seed).fork(SYLLABLES_FORK);
        let mut number = city;
        for step in 0..2 * length {
            let rest = number / SYLLABLES;
            let last = number % SYLLABLES;
            let shift = random.fork(step.into()).pick(rest, SYLLABLES as usize) as u64;
            number = (last + shift) % SYLLABLES * top + rest;
        }
        let mut name = String::with_capacity(16);
        for _ in 0..length {
            let syllable = (number % SYLLABLES) as usize;
            name.extend([ONSETS[syllable / VOWELS.len()], VOWELS[syllable % VOWELS.len()]]);
            number /= SYLLABLES;
        }
        name.push_str(ENDINGS[Stream(self.seed).fork(ENDINGS_FORK).pick(city, ENDINGS.len())]);
        name[..1].make_ascii_uppercase();
        name
    }
}
