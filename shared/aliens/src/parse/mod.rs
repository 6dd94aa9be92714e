//! Reads a map in two passes: the first numbers the cities that have lines, and the second follows their roads.
//!
//! Threads read pieces of the text and look names up. Whatever changes the map is done in the text's order, so the
//! numbers of the cities and the first error do not depend on threads.

mod line;
mod text;

use std::borrow::Cow;
use std::sync::Arc;

use self::line::{Flaw, Span};
use self::text::Text;
use crate::names::{NameHasher, NameIndex};
use crate::roads::{CityId, Direction, Exits, NOWHERE};
use crate::workers::Workers;
use crate::{Error, Limits, Map};

/// Bytes of text, since names are found by 32-bit offsets.
const MOST_BYTES: usize = u32::MAX as usize;

/// Bytes of text that repay starting a thread.
const BYTES_PER_THREAD: usize = 1 << 20;

/// Look-ups whose waits for memory are overlapped.
const LOOKUP_BATCH: usize = 64;

impl Map {
    /// Reads a map in any of the forms that `docs/aliens.md` lists.
    pub fn parse(bytes: &[u8], limits: &Limits, threads: usize) -> Result<Self, Error> {
        let bytes = text::from_utf16(bytes);
        let workers = Workers::new(threads, bytes.len() / BYTES_PER_THREAD);
        let text = Text::new(&bytes, &workers)?;
        if text.pieces.iter().map(|piece| piece.len()).sum::<usize>() > MOST_BYTES {
            return Err(Error::Limit { what: "bytes in the map", limit: MOST_BYTES as u64 });
        }
        let index = NameIndex::with_capacity(text.lines.min(limits.cities.min(Limits::MAX.cities) as usize));
        let mut cities = Cities { index, hasher: NameHasher::default(), limits };
        let owners = cities.number_lines(&text, &workers)?;
        let map = cities.follow_roads(&text, &owners, &workers)?;
        if map.cities() == 0 { Err(Error::NoCities) } else { Ok(map) }
    }

    /// As [`parse`](Self::parse), for the body of a request, whose line ends `curl -d` may have removed.
    ///
    /// A map without line ends is accepted only if each name is one capitalised word, where a join would show.
    pub fn parse_upload(bytes: &[u8], limits: &Limits, threads: usize) -> Result<Self, Error> {
        let map = Self::parse(bytes, limits, threads);
        if bytes.is_empty() || memchr::memchr2(b'\n', b'\r', bytes).is_some() {
            return map;
        }
        let is_one_word = |name: &str| {
            let mut letters = name.chars();
            letters.next().is_some_and(char::is_uppercase) && letters.all(|c| c.is_lowercase() || c == '-')
        };
        match map {
            Ok(map) if !bytes.contains(&b'#') && map.names.iter().all(is_one_word) => Ok(map),
            Ok(_) => Err(Error::JoinedLines(None)),
            Err(error) if error.is_limit() => Err(error),
            Err(error) => Err(Error::JoinedLines(Some(error.into()))),
        }
    }
}

/// The cities met so far.
struct Cities<'a> {
    index: NameIndex,
    hasher: NameHasher,
    limits: &'a Limits,
}

/// A road as a thread read it.
struct Mention {
    from: CityId,
    direction: Direction,
    /// `NOWHERE` if the destination has no line of its own.
    to: CityId,
    hash: u32,
    start: u32,
    end: u32,
}

impl Mention {
    fn span(&self) -> Span {
        self.start as usize..self.end as usize
    }
}

impl Cities<'_> {
    fn find_or_add(&mut self, name: &str, hash: u32) -> Result<CityId, Error> {
        if let Some(city) = self.index.find(name.as_bytes(), hash) {
            return Ok(city);
        }
        self.limits.check_cities(self.index.names().len() as u64 + 1)?;
        Ok(self.index.add(name, hash))
    }

    /// For each piece, the city of each line, up to the first flaw. The second pass reports that, or an earlier one.
    fn number_lines(&mut self, text: &Text, workers: &Workers) -> Result<Vec<Vec<CityId>>, Error> {
        let hasher = self.hasher.clone();
        let mut owners = Vec::with_capacity(text.pieces.len());
        for names in workers.map(text.pieces.len(), |n| first_names(&text.pieces[n], &hasher)) {
            let mut cities = Vec::with_capacity(names.len());
            for batch in names.chunks(LOOKUP_BATCH) {
                self.index.warm(batch.iter().map(|&(_, hash)| hash));
                for (name, hash) in batch {
                    cities.push(self.find_or_add(name, *hash)?);
                }
            }
            owners.push(cities);
        }
        Ok(owners)
    }

    fn follow_roads(mut self, text: &Text, owners: &[Vec<CityId>], workers: &Workers) -> Result<Map, Error> {
        let mut roads = Roads::new(self.index.names().len());
        // Threads share the index, so the cities that turn up only now wait in one of their own.
        let with_lines = std::mem::replace(&mut self.index, NameIndex::with_capacity(0));
        let first_without = with_lines.names().len() as CityId;
        let hasher = self.hasher.clone();
        let read = |n: usize| {
            let mut mentions = Vec::with_capacity(4 * owners[n].len());
            let flaw = read_roads(&text.pieces[n], &owners[n], &hasher, &mut mentions).err();
            look_up(text.pieces[n].as_bytes(), &with_lines, &mut mentions);
            (mentions, flaw)
        };
        for (n, (mentions, flaw)) in workers.map(text.pieces.len(), read).enumerate() {
            let located = |Flaw { at, problem }| text.error(n, at, problem);
            for mention in mentions {
                let mut to = mention.to;
                if to == NOWHERE {
                    let name = line::name(&text.pieces[n], mention.span()).map_err(located)?;
                    let hash = hasher.hash(name.as_bytes());
                    to = match with_lines.find(name.as_bytes(), hash) {
                        Some(city) => city,
                        None => first_without + self.find_or_add(&name, hash)?,
                    };
                    self.limits.check_cities(u64::from(to) + 1)?;
                }
                if let Err(earlier) = roads.add(mention.from, mention.direction, to) {
                    let name = |city: CityId| match city.checked_sub(first_without) {
                        Some(later) => self.index.names().get(later),
                        None => with_lines.names().get(city),
                    };
                    let (from, direction) = (name(mention.from), mention.direction.name());
                    let problem = format!("{from} already has a road {direction}, to {}", name(earlier));
                    return Err(text.error(n, mention.start as usize, problem));
                }
            }
            flaw.map(located).map_or(Ok(()), Err)?;
        }
        let mut names = with_lines.into_names();
        self.index.names().iter().for_each(|name| names.push(name));
        let Roads { mut exits, mut written_order, count } = roads;
        exits.resize(names.len(), Exits::NONE);
        written_order.resize(names.len(), Direction::ALL);
        Ok(Map { names, exits: Arc::new(exits), written_order, roads: count, guessed_encoding: text.guessed_encoding })
    }
}

/// The name that each line starts with, and its hash.
fn first_names<'a>(piece: &'a str, hasher: &NameHasher) -> Vec<(Cow<'a, str>, u32)> {
    let names = line::lines(piece.as_bytes()).map_while(|line| line::name(piece, line::cut(piece, line).ok()?.0).ok());
    names
        .map(|name| {
            let hash = hasher.hash(name.as_bytes());
            (name, hash)
        })
        .collect()
}

/// Adds the roads of a piece to `mentions`, up to its first flaw.
fn read_roads(piece: &str, owners: &[CityId], hasher: &NameHasher, mentions: &mut Vec<Mention>) -> Result<(), Flaw> {
    for (n, line) in line::lines(piece.as_bytes()).enumerate() {
        let (city, mut road) = line::cut(piece, line)?;
        let Some(&from) = owners.get(n) else { return line::name(piece, city).map(drop) };
        while let Some((direction, rest)) = road {
            let (at, name);
            at = rest.start;
            (name, road) = line::cut(piece, rest)?;
            if name.is_empty() {
                return Err(Flaw { at, problem: format!("the road {} has no destination", direction.name()) });
            }
            let hash = hasher.hash(&piece.as_bytes()[name.clone()]);
            mentions.push(Mention {
                from,
                direction,
                to: NOWHERE,
                hash,
                start: name.start as u32,
                end: name.end as u32,
            });
        }
    }
    Ok(())
}

fn look_up(piece: &[u8], index: &NameIndex, mentions: &mut [Mention]) {
    for batch in mentions.chunks_mut(LOOKUP_BATCH) {
        index.warm(batch.iter().map(|mention| mention.hash));
        for mention in batch {
            mention.to = index.find(&piece[mention.span()], mention.hash).unwrap_or(NOWHERE);
        }
    }
}

/// The roads read so far.
struct Roads {
    exits: Vec<Exits>,
    written_order: Vec<[Direction; 4]>,
    count: u32,
}

impl Roads {
    fn new(cities: usize) -> Self {
        Self { exits: vec![Exits::NONE; cities], written_order: vec![Direction::ALL; cities], count: 0 }
    }

    /// Adds a road unless it is a repeat. Fails with the city that the direction already leads to.
    #[inline]
    fn add(&mut self, from: CityId, direction: Direction, to: CityId) -> Result<(), CityId> {
        let exits = &mut self.exits[from as usize];
        if let Some(earlier) = exits.get(direction) {
            return if earlier == to { Ok(()) } else { Err(earlier) };
        }
        let order = &mut self.written_order[from as usize];
        let place = order.iter().position(|&other| other == direction).unwrap_or_default();
        order.swap(exits.iter().count(), place);
        exits.set(direction, to);
        self.count += 1;
        Ok(())
    }
}
