//! The threads, memory and cancel flag that an engine works with.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use rayon::ThreadPool;
use rayon::prelude::*;

use super::error::EngineError;
use super::pool::shared_pool;
use super::simd::Isa;
use crate::limits::Limits;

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

/// [`Options`] made ready for use, with the processor's instruction set.
#[derive(Clone)]
pub(crate) struct Resources {
    pub(super) options: Options,
    pub(super) isa: Isa,
    /// Looked up on first use, since most boards are too small to need it.
    pub(super) pool: Arc<OnceLock<Option<Arc<ThreadPool>>>>,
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
    pub(super) fn for_chunks<T: Send, R: Send>(
        &self,
        items: &mut [T],
        chunk_len: usize,
        work: impl Fn((usize, &mut [T])) -> Result<R, EngineError> + Send + Sync,
    ) -> Result<Vec<R>, EngineError> {
        let pool = if items.len() > chunk_len { self.pool() } else { None };
        match pool {
            Some(pool) => pool.install(|| items.par_chunks_mut(chunk_len).enumerate().map(work).collect()),
            None => items.chunks_mut(chunk_len).enumerate().map(work).collect(),
        }
    }

    /// Nothing if one thread is enough, or if the system will start no more.
    pub(super) fn pool(&self) -> Option<&ThreadPool> {
        self.pool.get_or_init(|| shared_pool(self.options.threads)).as_deref()
    }
}
