//! The threads, memory and cancel flag that an engine works with.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rayon::ThreadPool;

use super::error::EngineError;
use super::pool::shared_pool;
use super::shares::Shares;
use super::simd::Isa;
use crate::limits::Limits;

/// How often a thread yields while it waits for the others' chunks, before it sleeps: for about a millisecond.
const MOST_YIELDS: usize = 2_000;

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

    /// Calls `work` with each chunk of `items` and its number, on several threads if there are several chunks. The
    /// results are in any order.
    pub(super) fn for_chunks<T: Send, R: Send>(
        &self,
        items: &mut [T],
        chunk_len: usize,
        work: impl Fn((usize, &mut [T])) -> Result<R, EngineError> + Send + Sync,
    ) -> Result<Vec<R>, EngineError> {
        let pool = if items.len() > chunk_len { self.pool() } else { None };
        let Some(pool) = pool else { return items.chunks_mut(chunk_len).enumerate().map(work).collect() };
        let chunks = items.chunks_mut(chunk_len).enumerate();
        let threads = pool.current_num_threads().min(chunks.len());
        let shares = Mutex::new(Shares::new(chunks, threads));
        let outcomes = Mutex::new(Vec::new());
        let take_chunks = |thread: usize| {
            let next_chunk = || shares.lock().unwrap_or_else(PoisonError::into_inner).take(thread);
            let done = Vec::from_iter(std::iter::from_fn(next_chunk).map(&work));
            outcomes.lock().unwrap_or_else(PoisonError::into_inner).extend(done);
        };
        // The caller works too, so that a pass does not begin by waiting for a thread to wake.
        let busy_helpers = AtomicUsize::new(threads - 1);
        pool.in_place_scope(|scope| {
            for thread in 1..threads {
                let (take_chunks, busy_helpers) = (&take_chunks, &busy_helpers);
                scope.spawn(move |_| {
                    take_chunks(thread);
                    busy_helpers.fetch_sub(1, Ordering::Relaxed);
                });
            }
            take_chunks(0);
            // The last chunk is usually done sooner than this thread could sleep and wake.
            for _ in (0..MOST_YIELDS).take_while(|_| busy_helpers.load(Ordering::Relaxed) > 0) {
                std::thread::yield_now();
            }
        });
        outcomes.into_inner().unwrap_or_else(PoisonError::into_inner).into_iter().collect()
    }

    /// Nothing if one thread is enough, or if the system will start no more.
    pub(super) fn pool(&self) -> Option<&ThreadPool> {
        self.pool.get_or_init(|| shared_pool(self.options.threads)).as_deref()
    }
}
