//! A map as it was written: its cities in order, and their roads.

use std::sync::Arc;

use crate::names::Names;
use crate::roads::Network;
use crate::settings::Rules;

/// Bytes gathered for each call of the checksum, which is slow on short inputs.
const FINGERPRINT_BLOCK_BYTES: usize = 16 * 1024;

/// Cities are in the order of their first lines. Those named only as destinations follow, in order of mention.
#[derive(Debug, PartialEq, Eq)]
pub struct Map {
    pub(crate) names: Names,
    /// Shared with the invasions that add no roads.
    pub(crate) network: Arc<Network>,
    /// The bytes were not Unicode, and were read as Windows-1252.
    pub(crate) guessed_encoding: bool,
}

impl Map {
    pub fn cities(&self) -> u32 {
        self.names.len() as u32
    }

    /// Roads as written, each direction counted once.
    pub fn roads(&self) -> u32 {
        self.network.roads()
    }

    /// The roads, with any that the rules add.
    pub(crate) fn network_under(&self, rules: Rules) -> Arc<Network> {
        let mut network = self.network.clone();
        if rules == Rules::CitiesMove {
            Arc::make_mut(&mut network).add_return_roads();
        }
        network
    }

    /// A checksum of the names and roads in their order. Saved invasions hold it, so it must never change.
    pub(crate) fn fingerprint(&self) -> u32 {
        let mut checksum = crc32fast::Hasher::new();
        let mut block = Vec::new();
        for city in 0..self.cities() {
            block.extend_from_slice(self.names.bytes(city));
            for (direction, to) in self.network.roads_in_written_order(city) {
                block.push(direction as u8);
                block.extend(to.to_le_bytes());
            }
            block.push(b'\n');
            if block.len() >= FINGERPRINT_BLOCK_BYTES {
                checksum.update(&block);
                block.clear();
            }
        }
        checksum.update(&block);
        checksum.finalize()
    }
}
