//! Writes the standing cities of a map in the format that they were read in.

use std::io::{self, Write};

use crate::Map;
use crate::roads::{CityId, Exits};
use crate::workers::Workers;

/// Cities in one write: about 128 KiB of text.
const CITIES_PER_BLOCK: usize = 2048;

/// Cities that repay starting a thread.
const CITIES_PER_THREAD: usize = 16_384;

pub fn write_map(map: &Map, exits: &[Exits], ruined: &[bool], threads: usize, mut out: impl Write) -> io::Result<()> {
    let block = |n: usize| {
        let mut text = Vec::with_capacity(80 * CITIES_PER_BLOCK);
        for city in (n * CITIES_PER_BLOCK..exits.len()).take(CITIES_PER_BLOCK).filter(|&city| !ruined[city]) {
            text.extend_from_slice(map.names.bytes(city as CityId));
            for direction in map.written_order[city] {
                if let Some(to) = exits[city].get(direction).filter(|&to| !ruined[to as usize]) {
                    text.push(b' ');
                    text.extend_from_slice(direction.name().as_bytes());
                    text.push(b'=');
                    text.extend_from_slice(map.names.bytes(to));
                }
            }
            text.push(b'\n');
        }
        text
    };
    let workers = Workers::new(threads, exits.len() / CITIES_PER_THREAD);
    workers.map(exits.len().div_ceil(CITIES_PER_BLOCK), block).try_for_each(|text| out.write_all(&text))
}
