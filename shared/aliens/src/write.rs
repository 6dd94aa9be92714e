//! Writes the standing cities of a map in the format that they were read in.
//!
//! The text is UTF-8, and includes cities without roads. Cities keep the order of their first lines, and those that
//! were named only as destinations come last. Each city's roads keep their order too.

use std::io::{self, Write};

use crate::names::{MAX_NAME_BYTES, Names, padded};
use crate::roads::{CityId, Direction, Network};
use crate::workers::{map_in_order, thread_count};

/// Cities in one write: about 32 KiB of text.
const CITIES_PER_BLOCK: usize = 512;

/// The fewest cities that are worth starting a thread for.
const CITIES_PER_THREAD: usize = 16_384;

/// A label is padded to this, since a copy of a fixed length needs no call.
const LABEL_BYTES: usize = 8;

const MAX_LINE_BYTES: usize = 5 * (MAX_NAME_BYTES + LABEL_BYTES);

pub fn write_map(
    names: &Names,
    network: &Network,
    ruined: &[bool],
    threads: usize,
    mut out: impl Write,
) -> io::Result<()> {
    let threads = thread_count(threads, names.len() / CITIES_PER_THREAD);
    let blocks = names.len().div_ceil(CITIES_PER_BLOCK);
    map_in_order(threads, blocks, |n| block_text(n, names, network, ruined), |_, text| out.write_all(&text))
}

/// The lines of the standing cities in block `n`.
fn block_text(n: usize, names: &Names, network: &Network, ruined: &[bool]) -> Vec<u8> {
    let labels =
        Direction::ALL.map(Direction::label).map(|label| (padded::<LABEL_BYTES>(label.as_bytes()), label.len()));
    let mut text = vec![0; 64 * CITIES_PER_BLOCK];
    let mut end = 0;
    for city in (n * CITIES_PER_BLOCK..names.len()).take(CITIES_PER_BLOCK).filter(|&city| !ruined[city]) {
        if text.len() < end + MAX_LINE_BYTES {
            text.resize(end + 4 * MAX_LINE_BYTES, 0);
        }
        // All reads come before the writes, so that they overlap. A road that is gone is written too, and then
        // written over, which is quicker than a branch that the processor cannot predict.
        let own = names.cell(city as CityId);
        let mut roads = [(&labels[0], own, false); 4];
        for (road, (direction, to)) in roads.iter_mut().zip(network.roads_in_written_order(city as CityId)) {
            *road = (&labels[direction as usize], names.cell(to), !ruined[to as usize]);
        }
        end += names.copy(&own, &mut text[end..]);
        for ((label, length), name, open) in &roads {
            text[end..][..LABEL_BYTES].copy_from_slice(label);
            let road = length + names.copy(name, &mut text[end + length..]);
            end += road * usize::from(*open);
        }
        text[end] = b'\n';
        end += 1;
    }
    text.truncate(end);
    text
}
