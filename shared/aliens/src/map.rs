//! A map as it was written: its cities in order, and their roads.

use std::sync::Arc;

use crate::names::Names;
use crate::roads::Network;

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
}
