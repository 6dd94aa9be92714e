//! Reads a map in two passes: the first numbers the cities that have lines, and the second follows their roads.
//!
//! Threads read pieces of the text and look names up. Whatever changes the map is done in the text's order, so the
//! numbers of the cities and the first error do not depend on threads.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use foldhash::fast::RandomState;

use super::line::{self, LineReader, Span, SyntaxError};
use super::text::Text;
use crate::cancel::check_cancel;
use crate::error::Error;
use crate::limits::Limits;
use crate::map::Map;
use crate::name_index::NameIndex;
use crate::names::NameKey;
use crate::roads::{CityId, Direction, NOWHERE, Network};
use crate::workers::{map_in_order, thread_count};

/// The longest text, since a road's place in it is kept in 32 bits.
const MAX_TEXT_BYTES: usize = u32::MAX as usize;

/// The least text, in bytes, that is worth starting a thread for.
const BYTES_PER_THREAD: usize = 1 << 20;

/// Look-ups between a prefetch and its use: about as many as fit in one wait for memory.
const PREFETCH_DISTANCE: usize = 32;

/// Reads a map that is in UTF-8 or Windows-1252.
pub fn parse_decoded(bytes: &[u8], limits: &Limits, threads: usize, cancel: &AtomicBool) -> Result<Map, Error> {
    let threads = thread_count(threads, bytes.len() / BYTES_PER_THREAD);
    let text = Text::new(bytes, threads, cancel)?;
    if text.pieces.iter().map(|piece| piece.len()).sum::<usize>() > MAX_TEXT_BYTES {
        return Err(Error::Limit { what: "bytes in the map", limit: MAX_TEXT_BYTES as u64 });
    }
    let parser = Parser { text, threads, hasher: RandomState::default(), limits, cancel };
    let (with_lines, line_cities) = parser.number_cities()?;
    let map = parser.add_roads(with_lines, &line_cities)?;
    if map.cities() == 0 { Err(Error::NoCities) } else { Ok(map) }
}

struct Parser<'a> {
    text: Text<'a>,
    threads: usize,
    hasher: RandomState,
    limits: &'a Limits,
    /// Polled once for each piece in each pass.
    cancel: &'a AtomicBool,
}

/// The name that a line starts with, before its city has a number.
struct LineName {
    name: Span,
    /// The name with its spaces tidied, if that changed it.
    normalised: Option<Box<str>>,
    hash: u32,
}

/// A road that has been read and not yet added to the map.
struct ParsedRoad {
    from: CityId,
    direction: Direction,
    /// `NOWHERE` if no line starts with exactly this name.
    to: CityId,
    hash: u32,
    name: std::ops::Range<u32>,
}

impl ParsedRoad {
    fn name(&self) -> Span {
        self.name.start as usize..self.name.end as usize
    }
}

#[inline(always)]
fn key<'a>(piece: &'a str, name: Span, normalised: &'a Option<Box<str>>) -> NameKey<'a> {
    match normalised {
        Some(name) => NameKey::new(name),
        None => NameKey::within(piece, name),
    }
}

impl Parser<'_> {
    /// The first pass. Gives the cities that have lines and, piece by piece, the city of each line.
    fn number_cities(&self) -> Result<(NameIndex, Vec<Vec<CityId>>), Error> {
        let pieces = &self.text.pieces;
        let mut index = NameIndex::new(self.text.lines.min(self.limits.max_cities() as usize), &self.hasher);
        let mut line_cities = Vec::with_capacity(pieces.len());
        let number = |n: usize, line_names: Vec<LineName>| -> Result<(), Error> {
            check_cancel(self.cancel)?;
            let mut cities = Vec::with_capacity(line_names.len());
            for (line, LineName { name, normalised, hash }) in line_names.iter().enumerate() {
                if let Some(later) = line_names.get(line + PREFETCH_DISTANCE) {
                    index.prefetch(later.hash);
                }
                cities.push(self.find_or_add(&mut index, 0, &key(&pieces[n], name.clone(), normalised), *hash)?);
            }
            line_cities.push(cities);
            Ok(())
        };
        map_in_order(self.threads, pieces.len(), |n| self.read_line_names(&pieces[n]), number)?;
        Ok((index, line_cities))
    }

    /// The city of this name, in an index whose cities are numbered from `first`.
    #[inline(always)]
    fn find_or_add(&self, index: &mut NameIndex, first: CityId, key: &NameKey, hash: u32) -> Result<CityId, Error> {
        if let Some(city) = index.find(key, hash) {
            return Ok(first + city);
        }
        self.limits.check_cities(u64::from(first) + index.names().len() as u64 + 1)?;
        Ok(first + index.add(key, hash))
    }

    /// Stops at the first error. The second pass reports that, or an earlier one.
    fn read_line_names(&self, piece: &str) -> Vec<LineName> {
        let mut line_names = Vec::new();
        let mut reader = LineReader::new(piece);
        while let Ok(Some((name, road))) = reader.next_line()
            && let Ok(normalised) = line::normalise_name(piece, name.clone())
        {
            let hash = key(piece, name.clone(), &normalised).hash(&self.hasher);
            line_names.push(LineName { name, normalised, hash });
            if road.is_some() {
                reader.skip_to_next_line();
            }
        }
        line_names
    }

    /// The second pass. Adds the roads, and the cities that are named only as destinations.
    fn add_roads(&self, with_lines: NameIndex, line_cities: &[Vec<CityId>]) -> Result<Map, Error> {
        let pieces = &self.text.pieces;
        let first_without = with_lines.names().len() as CityId;
        let mut network = Network::default();
        network.extend_to(first_without as usize);
        // Threads share the first index, so it cannot grow. Cities that have no line get an index of their own.
        let mut without_lines = NameIndex::new(0, &self.hasher);
        let read = |n: usize| {
            let mut roads = Vec::with_capacity(4 * line_cities[n].len());
            let error = self.read_roads(&pieces[n], &line_cities[n], &mut roads).err();
            look_up_destinations(&pieces[n], &with_lines, &self.hasher, &mut roads);
            (roads, error)
        };
        map_in_order(self.threads, pieces.len(), read, |n, (roads, error)| {
            check_cancel(self.cancel)?;
            let located = |SyntaxError { at, problem }| self.text.error(n, at, problem);
            for road @ &ParsedRoad { from, direction, mut to, .. } in &roads {
                if to == NOWHERE {
                    let normalised = line::normalise_name(&pieces[n], road.name()).map_err(located)?;
                    let key = key(&pieces[n], road.name(), &normalised);
                    let hash = key.hash(&self.hasher);
                    to = match normalised.as_ref().and_then(|_| with_lines.find(&key, hash)) {
                        Some(city) => city,
                        None => self.find_or_add(&mut without_lines, first_without, &key, hash)?,
                    };
                }
                let existing = network.add(from, direction, to);
                if let Some(earlier) = existing
                    && earlier != to
                {
                    let name = |city: CityId| match city.checked_sub(first_without) {
                        Some(later) => without_lines.names().get(later),
                        None => with_lines.names().get(city),
                    };
                    let problem =
                        format!("{} already has a road {}, to {}", name(from), direction.name(), name(earlier));
                    return Err(located(SyntaxError { at: road.name().start, problem }));
                }
            }
            match error {
                Some(error) => Err(located(error)),
                None => Ok(()),
            }
        })?;
        let mut names = with_lines.into_names();
        for name in without_lines.names().iter() {
            names.push(&NameKey::new(name));
        }
        network.extend_to(names.len());
        Ok(Map { names, network: Arc::new(network), guessed_encoding: self.text.guessed_encoding })
    }

    /// Adds the roads of a piece to `roads`, up to its first error.
    #[inline(never)]
    fn read_roads(&self, piece: &str, line_cities: &[CityId], roads: &mut Vec<ParsedRoad>) -> Result<(), SyntaxError> {
        let mut reader = LineReader::new(piece);
        let mut line_cities = line_cities.iter();
        while let Some((mut name, mut road)) = reader.next_line()? {
            // The first pass stopped at this name, so it has an error.
            let Some(&from) = line_cities.next() else { return line::normalise_name(piece, name).map(drop) };
            while let Some(direction) = road {
                (name, road) = reader.destination(direction)?;
                let name = name.start as u32..name.end as u32;
                roads.push(ParsedRoad { from, direction, to: NOWHERE, hash: 0, name });
            }
        }
        Ok(())
    }
}

/// Finds the destination of each road. It takes two loops, so that every slot is on its way from memory before the
/// first is needed.
#[inline(never)]
fn look_up_destinations(piece: &str, index: &NameIndex, hasher: &RandomState, roads: &mut [ParsedRoad]) {
    for road in &mut *roads {
        road.hash = NameKey::within(piece, road.name()).hash(hasher);
        index.prefetch(road.hash);
    }
    for road in roads {
        road.to = index.find(&NameKey::within(piece, road.name()), road.hash).unwrap_or(NOWHERE);
    }
}
