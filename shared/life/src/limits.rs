//! Bounds on what a file or a request may cost.

use crate::error::Error;
use crate::limit_messages::{MIB, over_file_limit, over_memory_limit};
use crate::node::TILE_COST_BYTES;

/// What reading, making or writing one pattern may cost.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Limits {
    /// Memory for a pattern's cells. The default, 2 GiB, holds a full board 100,000 cells square.
    pub memory_bytes: u64,
    /// The size of a file, read (after decompression) or written. The default, 4 GiB, is the RLE of a
    /// 65,536x65,536 soup with room to spare.
    pub file_bytes: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self { memory_bytes: 2048 * MIB, file_bytes: 4096 * MIB }
    }
}

impl Limits {
    pub(crate) fn check_tiles(&self, tiles: u128) -> Result<(), Error> {
        self.check_memory(tiles.saturating_mul(TILE_COST_BYTES.into()))
    }

    pub(crate) fn check_file(&self, bytes: u128) -> Result<(), Error> {
        if bytes <= self.file_bytes.into() {
            return Ok(());
        }
        Err(Error::Limit(over_file_limit(self.file_bytes)))
    }

    pub(crate) fn check_memory(&self, bytes: u128) -> Result<(), Error> {
        if bytes <= self.memory_bytes.into() {
            return Ok(());
        }
        Err(Error::Limit(over_memory_limit(self.memory_bytes)))
    }
}
