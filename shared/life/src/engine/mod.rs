//! Three ways to advance a board, and the choice between them. `docs/life-engines.md` explains each.

mod dense;
mod hashlife;
mod jump;
mod logic;
pub(crate) mod polynomial;
mod pool;
mod simd;
mod stepper;
mod surface;
#[cfg(test)]
pub(crate) mod tests;
mod tiles;
mod window;

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use rayon::ThreadPool;
use rayon::prelude::*;

pub use jump::jump;
pub(crate) use jump::jump_cells;
use simd::Isa;
pub(crate) use stepper::{Method, Stepper, Tick};
pub(crate) use tiles::Tiles;

use crate::Limits;
use crate::error::OVER_MEMORY_LIMIT;
use crate::limits::size;

/// What the engines may use. No result depends on it.
#[derive(Debug, Clone)]
pub struct Options {
    /// The most threads to compute on, or 0 for one a core. More than one a core are never started.
    pub threads: usize,
    /// Memory for an engine, apart from the patterns that go in and come out.
    pub memory_bytes: u64,
    /// Set it from any thread to end the work with [`EngineError::Cancelled`].
    pub cancel: Arc<AtomicBool>,
}

impl Default for Options {
    fn default() -> Self {
        Self { threads: 0, memory_bytes: Limits::default().memory_bytes, cancel: Arc::default() }
    }
}

/// Why a jump or a run stopped short.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum EngineError {
    #[error("cancelled")]
    Cancelled,
    #[error("{} of {}", OVER_MEMORY_LIMIT, size(*limit_bytes))]
    Memory { limit_bytes: u64 },
    #[error("the pattern would pass the last generation (2^128 - 1) or the edge of space (2^125 cells out)")]
    OutOfRange,
    /// The bytes given to [`Run::restore`](crate::Run::restore) are not a saved run.
    #[error("the saved run cannot be read: {0}")]
    Unreadable(String),
}

/// [`Options`] made ready for use, with the processor's instruction set.
#[derive(Clone)]
pub(crate) struct Resources {
    options: Options,
    isa: Isa,
    /// Looked up on first use, since most boards are too small to need it.
    pool: Arc<OnceLock<Option<Arc<ThreadPool>>>>,
}

impl Resources {
    pub fn new(options: &Options) -> Self {
        Self { options: options.clone(), isa: Isa::best(), pool: Arc::default() }
    }

    pub fn check_cancel(&self) -> Result<(), EngineError> {
        if self.options.cancel.load(Ordering::Relaxed) { Err(EngineError::Cancelled) } else { Ok(()) }
    }

    pub fn check_memory(&self, bytes: u128) -> Result<(), EngineError> {
        if bytes <= self.options.memory_bytes.into() { Ok(()) } else { Err(self.out_of_memory()) }
    }

    pub fn out_of_memory(&self) -> EngineError {
        EngineError::Memory { limit_bytes: self.options.memory_bytes }
    }

    /// Calls `work` with each chunk of `items` and its number, on several threads if there are several chunks.
    fn for_chunks<T: Send, R: Send>(
        &self,
        items: &mut [T],
        chunk_len: usize,
        work: impl Fn((usize, &mut [T])) -> Result<R, EngineError> + Send + Sync,
    ) -> Result<Vec<R>, EngineError> {
        match if items.len() > chunk_len { self.pool() } else { None } {
            Some(pool) => pool.install(|| items.par_chunks_mut(chunk_len).enumerate().map(work).collect()),
            None => items.chunks_mut(chunk_len).enumerate().map(work).collect(),
        }
    }

    /// Nothing if one thread is enough, or if the system will start no more.
    fn pool(&self) -> Option<&ThreadPool> {
        self.pool.get_or_init(|| pool::shared_pool(self.options.threads)).as_deref()
    }
}
