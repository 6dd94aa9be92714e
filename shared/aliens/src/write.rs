//! Writes the standing cities of a map in the format that they were read in.

use std::io::{self, Write};

use crate::names::{Names, padded};
use crate::roads::{CityId, Direction, Network};
use crate::workers::{in_order, thread_count};

/// Cities in one write: about 64 KiB of text.
const CITIES_PER_BLOCK: usize = 1024;

/// Cities that repay starting a thread.
const CITIES_PER_THREAD: usize = 16_384;

pub fn write_map(
    names: &Names,
    network: &Network,
    ruined: &[bool],
    threads: usize,
    mut out: impl Write,
) -> io::Result<()> {
    let threads = thread_count(threads, names.len() / CITIES_PER_THREAD);
    let blocks = names.len().div_ceil(CITIES_PER_BLOCK);
    in_order(threads, blocks, |n| block(n, names, network, ruined), |_, text| out.write_all(&text))
}

fn block(n: usize, names: &Names, network: &Network, ruined: &[bool]) -> Vec<u8> {
    // Of one size, since a copy of a fixed length needs no call.
    let labels = Direction::ALL.map(Direction::label).map(|label| (padded::<8>(label.as_bytes()), label.len()));
    let mut text = Vec::with_capacity(80 * CITIES_PER_BLOCK);
    for city in (n * CITIES_PER_BLOCK..names.len()).take(CITIES_PER_BLOCK).filter(|&city| !ruined[city]) {
        names.append_to(&mut text, city as CityId);
        for (direction, to) in network.in_order(city as CityId).filter(|&(_, to)| !ruined[to as usize]) {
            let (label, length) = &labels[direction as usize];
            let end = text.len() + length;
            text.extend_from_slice(label);
            text.truncate(end);
            names.append_to(&mut text, to);
        }
        text.push(b'\n');
    }
    text
}
