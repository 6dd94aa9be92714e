//! The checks that a running pattern makes as it goes: the cancel flag, and the limits on its size.

use std::sync::atomic::{AtomicBool, Ordering};

use crate::engine::{EngineError, SmallTiles};

#[derive(Clone, Copy)]
pub(crate) struct Guard<'a> {
    /// The most small tiles in one engine.
    pub tiles: u64,
    /// The most cells in one list: of a board, of a trail, or of all the phases of a group.
    pub cells: u64,
    pub cancel: &'a AtomicBool,
}

/// Why work stopped short.
#[derive(Debug)]
pub(crate) enum Stop {
    /// The pattern is past the guard's limits.
    TooLarge,
    Engine(EngineError),
}

impl From<EngineError> for Stop {
    fn from(error: EngineError) -> Self {
        Self::Engine(error)
    }
}

impl Guard<'_> {
    pub fn check_cancel(self) -> Result<(), Stop> {
        if self.cancel.load(Ordering::Relaxed) { Err(EngineError::Cancelled.into()) } else { Ok(()) }
    }

    /// Looks at the cancel flag too.
    pub fn check_tiles(self, tiles: &SmallTiles) -> Result<(), Stop> {
        self.check_cancel()?;
        if tiles.tile_count() > self.tiles { Err(Stop::TooLarge) } else { Ok(()) }
    }

    pub fn check_cells(self, cells: u64) -> Result<(), Stop> {
        if cells > self.cells { Err(Stop::TooLarge) } else { Ok(()) }
    }

    /// Refuses to list the cells of `tiles`, which `count` counts, if there are too many. Few tiles need no counting.
    pub fn check_listing(self, tiles: &SmallTiles, count: impl FnOnce() -> u64) -> Result<(), Stop> {
        if tiles.capacity() > self.cells { self.check_cells(count()) } else { Ok(()) }
    }
}
