//! Reads a map in two passes: the first numbers the cities that have lines, and the second follows their roads.
//!
//! Threads read pieces of the text and look names up. Whatever changes the map is done in the text's order, so the
//! numbers of the cities and the first error do not depend on threads.

mod line;
mod marks;
mod text;
mod utf16;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use foldhash::fast::RandomState;

use self::line::{Flaw, Reader, Span};
use self::text::Text;
pub use self::utf16::from_utf16;
use self::utf16::stored_from_utf16;
use crate::error::poll;
use crate::names::{Key, NameIndex};
use crate::roads::{CityId, Direction, NOWHERE, Network};
use crate::workers::{in_order, thread_count};
use crate::{Error, Limits, Map};

/// Bytes of text, since a road's place in it is kept in 32 bits.
const MOST_BYTES: usize = u32::MAX as usize;

/// Bytes of text that repay starting a thread.
const BYTES_PER_THREAD: usize = 1 << 20;

/// Look-ups between a prefetch and its use: about as many as fit in one wait for memory.
const AHEAD: usize = 32;

impl Map {
    /// Reads a map in any of the forms that `docs/aliens.md` lists, exactly as every release has read it.
    ///
    /// This is the reading for stored maps. For new ones, [`parse_file`](Self::parse_file) and
    /// [`parse_upload`](Self::parse_upload) refuse more, and give the same map for whatever they accept.
    pub fn parse(bytes: &[u8], limits: &Limits, threads: usize) -> Result<Self, Error> {
        Self::parse_cancellable(bytes, limits, threads, &AtomicBool::new(false))
    }

    /// As [`parse`](Self::parse), but gives [`Error::Cancelled`] soon after `cancel` is set.
    pub fn parse_cancellable(
        bytes: &[u8],
        limits: &Limits,
        threads: usize,
        cancel: &AtomicBool,
    ) -> Result<Self, Error> {
        parse_decoded(&stored_from_utf16(bytes), limits, threads, cancel)
    }

    /// As [`parse_cancellable`](Self::parse_cancellable), for a new map. A zero byte at the start of a map that is not
    /// UTF-16 is refused with its line.
    pub fn parse_file(bytes: &[u8], limits: &Limits, threads: usize, cancel: &AtomicBool) -> Result<Self, Error> {
        parse_decoded(&from_utf16(bytes), limits, threads, cancel)
    }

    /// As [`parse_file`](Self::parse_file), for the body of a request, whose line ends `curl -d` may have removed.
    ///
    /// A map without line ends is accepted only if each name is one capitalised word, where a join would show.
    pub fn parse_upload(bytes: &[u8], limits: &Limits, threads: usize) -> Result<Self, Error> {
        Self::parse_upload_cancellable(bytes, limits, threads, &AtomicBool::new(false))
    }

    /// As [`parse_upload`](Self::parse_upload), but gives [`Error::Cancelled`] soon after `cancel` is set.
    pub fn parse_upload_cancellable(
        bytes: &[u8],
        limits: &Limits,
        threads: usize,
        cancel: &AtomicBool,
    ) -> Result<Self, Error> {
        let map = Self::parse_file(bytes, limits, threads, cancel);
        if bytes.is_empty() || bytes.iter().any(text::is_line_end) {
            return map;
        }
        let is_one_word = |name: &str| {
            let mut letters = name.chars();
            letters.next().is_some_and(char::is_uppercase) && letters.all(|c| c.is_lowercase() || c == '-')
        };
        match map {
            Ok(map) if !bytes.contains(&b'#') && map.names.iter().all(is_one_word) => Ok(map),
            Ok(_) => Err(Error::JoinedLines(None)),
            Err(error @ (Error::Limit { .. } | Error::Cancelled)) => Err(error),
            Err(error) => Err(Error::JoinedLines(Some(error.into()))),
        }
    }
}

/// Reads a map that is in UTF-8 or Windows-1252.
fn parse_decoded(bytes: &[u8], limits: &Limits, threads: usize, cancel: &AtomicBool) -> Result<Map, Error> {
    let threads = thread_count(threads, bytes.len() / BYTES_PER_THREAD);
    let text = Text::new(bytes, threads, cancel)?;
    if text.pieces.iter().map(|piece| piece.len()).sum::<usize>() > MOST_BYTES {
        return Err(Error::Limit { what: "bytes in the map", limit: MOST_BYTES as u64 });
    }
    let parser = Parser { text, threads, hasher: RandomState::default(), limits, cancel };
    let (with_lines, owners) = parser.number_lines()?;
    let map = parser.follow_roads(with_lines, &owners)?;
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

/// The name that a line starts with, as a thread read it.
struct Heading {
    name: Span,
    respelt: Option<Box<str>>,
    hash: u32,
}

/// A road as a thread read it.
struct Mention {
    from: CityId,
    direction: Direction,
    /// `NOWHERE` if no line starts with this very name.
    to: CityId,
    hash: u32,
    name: std::ops::Range<u32>,
}

impl Mention {
    fn name(&self) -> Span {
        self.name.start as usize..self.name.end as usize
    }
}

#[inline(always)]
fn key<'a>(piece: &'a str, name: Span, respelt: &'a Option<Box<str>>) -> Key<'a> {
    match respelt {
        Some(name) => Key::new(name),
        None => Key::within(piece, name),
    }
}

impl Parser<'_> {
    /// The cities that have lines and, piece by piece, the city of each line.
    fn number_lines(&self) -> Result<(NameIndex, Vec<Vec<CityId>>), Error> {
        let pieces = &self.text.pieces;
        let mut index = NameIndex::new(self.text.lines.min(self.limits.most_cities() as usize), &self.hasher);
        let mut owners = Vec::with_capacity(pieces.len());
        let number = |n: usize, headings: Vec<Heading>| -> Result<(), Error> {
            poll(self.cancel)?;
            let mut cities = Vec::with_capacity(headings.len());
            for (line, Heading { name, respelt, hash }) in headings.iter().enumerate() {
                if let Some(later) = headings.get(line + AHEAD) {
                    index.prefetch(later.hash);
                }
                cities.push(self.find_or_add(&mut index, 0, &key(&pieces[n], name.clone(), respelt), *hash)?);
            }
            owners.push(cities);
            Ok(())
        };
        in_order(self.threads, pieces.len(), |n| self.headings(&pieces[n]), number)?;
        Ok((index, owners))
    }

    /// The city of this name, in an index whose cities are numbered from `first`.
    #[inline(always)]
    fn find_or_add(&self, index: &mut NameIndex, first: CityId, key: &Key, hash: u32) -> Result<CityId, Error> {
        if let Some(city) = index.find(key, hash) {
            return Ok(first + city);
        }
        self.limits.check_cities(u64::from(first) + index.names().len() as u64 + 1)?;
        Ok(first + index.add(key, hash))
    }

    /// Stops at the first flaw. The second pass reports that, or an earlier one.
    fn headings(&self, piece: &str) -> Vec<Heading> {
        let mut headings = Vec::new();
        let mut reader = Reader::new(piece);
        while let Ok(Some((name, road))) = reader.next_line()
            && let Ok(respelt) = line::respelt(piece, name.clone())
        {
            let hash = key(piece, name.clone(), &respelt).hash(&self.hasher);
            headings.push(Heading { name, respelt, hash });
            if road.is_some() {
                reader.skip_to_next_line();
            }
        }
        headings
    }

    fn follow_roads(&self, with_lines: NameIndex, owners: &[Vec<CityId>]) -> Result<Map, Error> {
        let pieces = &self.text.pieces;
        let first_without = with_lines.names().len() as CityId;
        let mut network = Network::default();
        network.extend_to(first_without as usize);
        // Threads share the first index, so the cities that turn up only now wait in one of their own.
        let mut without_lines = NameIndex::new(0, &self.hasher);
        let read = |n: usize| {
            let mut mentions = Vec::with_capacity(4 * owners[n].len());
            let flaw = self.mentions(&pieces[n], &owners[n], &mut mentions).err();
            look_up(&pieces[n], &with_lines, &self.hasher, &mut mentions);
            (mentions, flaw)
        };
        in_order(self.threads, pieces.len(), read, |n, (mentions, flaw)| {
            poll(self.cancel)?;
            let located = |Flaw { at, problem }| self.text.error(n, at, problem);
            for mention @ &Mention { from, direction, mut to, .. } in &mentions {
                if to == NOWHERE {
                    let respelt = line::respelt(&pieces[n], mention.name()).map_err(located)?;
                    let key = key(&pieces[n], mention.name(), &respelt);
                    let hash = key.hash(&self.hasher);
                    to = match respelt.as_ref().and_then(|_| with_lines.find(&key, hash)) {
                        Some(city) => city,
                        None => self.find_or_add(&mut without_lines, first_without, &key, hash)?,
                    };
                }
                if let Some(earlier) = network.add(from, direction, to).filter(|&earlier| earlier != to) {
                    let name = |city: CityId| match city.checked_sub(first_without) {
                        Some(later) => without_lines.names().get(later),
                        None => with_lines.names().get(city),
                    };
                    let problem =
                        format!("{} already has a road {}, to {}", name(from), direction.name(), name(earlier));
                    return Err(located(Flaw { at: mention.name().start, problem }));
                }
            }
            flaw.map(located).map_or(Ok(()), Err)
        })?;
        let mut names = with_lines.into_names();
        without_lines.names().iter().for_each(|name| names.push(&Key::new(name)));
        network.extend_to(names.len());
        Ok(Map { names, network: Arc::new(network), guessed_encoding: self.text.guessed_encoding })
    }

    /// Adds the roads of a piece to `mentions`, up to its first flaw.
    #[inline(never)]
    fn mentions(&self, piece: &str, owners: &[CityId], mentions: &mut Vec<Mention>) -> Result<(), Flaw> {
        let mut reader = Reader::new(piece);
        let mut owners = owners.iter();
        while let Some((mut name, mut road)) = reader.next_line()? {
            // The first pass stopped at this name, so it has a flaw.
            let Some(&from) = owners.next() else { return line::respelt(piece, name).map(drop) };
            while let Some(direction) = road {
                (name, road) = reader.destination(direction)?;
                let name = name.start as u32..name.end as u32;
                mentions.push(Mention { from, direction, to: NOWHERE, hash: 0, name });
            }
        }
        Ok(())
    }
}

/// In two loops, so that every slot is on its way from memory before the first is needed.
#[inline(never)]
fn look_up(piece: &str, index: &NameIndex, hasher: &RandomState, mentions: &mut [Mention]) {
    for mention in &mut *mentions {
        mention.hash = Key::within(piece, mention.name()).hash(hasher);
        index.prefetch(mention.hash);
    }
    for mention in mentions {
        mention.to = index.find(&Key::within(piece, mention.name()), mention.hash).unwrap_or(NOWHERE);
    }
}
