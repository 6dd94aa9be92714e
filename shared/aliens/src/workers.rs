//! Threads for work that is large enough to repay starting them.

use std::num::NonZero;
use std::thread::available_parallelism;

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

/// Beyond this, threads only wait for the steps that run in order.
const MOST_THREADS: usize = 64;

/// Jobs that a thread gets between two in-order steps: enough to even out their lengths, few enough to stay in cache.
const JOBS_PER_THREAD: usize = 4;

/// A pool, or just the calling thread.
pub struct Workers(Option<ThreadPool>);

impl Workers {
    /// Up to `threads` threads, but no more than there are `jobs`. If none can be started, the caller does the work.
    pub fn new(threads: usize, jobs: usize) -> Self {
        let threads = match threads {
            _ if jobs < 2 => 1,
            0 => available_parallelism().map_or(1, NonZero::get),
            threads => threads,
        };
        let threads = threads.min(jobs).min(MOST_THREADS);
        Self((threads > 1).then(|| ThreadPoolBuilder::new().num_threads(threads).build().ok()).flatten())
    }

    pub fn count(&self) -> usize {
        self.0.as_ref().map_or(1, ThreadPool::current_num_threads)
    }

    /// Runs `work` inside the pool, where parallel iterators use it.
    pub fn install<R: Send>(&self, work: impl FnOnce() -> R + Send) -> R {
        match &self.0 {
            Some(pool) => pool.install(work),
            None => work(),
        }
    }

    /// Runs `work` on each of `0..jobs`. The results come in order, and only a few are made ahead of their use.
    pub fn map<R: Send>(&self, jobs: usize, work: impl Fn(usize) -> R + Sync) -> impl Iterator<Item = R> {
        let batch = self.0.as_ref().map_or(1, |_| self.count() * JOBS_PER_THREAD);
        (0..jobs).step_by(batch).flat_map(move |first| -> Vec<R> {
            let jobs = first..jobs.min(first + batch);
            match &self.0 {
                Some(pool) => {
                    let work = &work;
                    pool.install(|| jobs.into_par_iter().map(work).collect())
                }
                None => jobs.map(&work).collect(),
            }
        })
    }
}
