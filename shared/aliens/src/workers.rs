//! Threads for work that is large enough to repay starting them.

use std::collections::BTreeMap;
use std::num::NonZero;
use std::sync::mpsc::sync_channel;
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, available_parallelism};

use rayon::{ThreadPool, ThreadPoolBuilder};

/// Beyond this, threads only wait for the steps that run in order.
const MOST_THREADS: usize = 64;

/// Results that a thread may make ahead of their use: enough to ride out a pause, few enough to stay in cache.
const RESULTS_AHEAD: usize = 8;

/// The threads to use when a caller allows `allowed` (0: one for each core) and the work would occupy `useful`.
pub fn thread_count(allowed: usize, useful: usize) -> usize {
    match allowed {
        _ if useful < 2 => 1,
        0 => available_parallelism().map_or(1, NonZero::get).min(useful).min(MOST_THREADS),
        allowed => allowed.min(useful).min(MOST_THREADS),
    }
}

/// The process's pool for callers that allow `allowed` threads (0: one for each core), started on first use. `None` if
/// the system will start no more threads.
pub fn shared_pool(allowed: usize) -> Option<Arc<ThreadPool>> {
    static POOLS: Mutex<BTreeMap<usize, Arc<ThreadPool>>> = Mutex::new(BTreeMap::new());
    let threads = thread_count(allowed, usize::MAX);
    let mut pools = POOLS.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(pool) = pools.get(&threads) {
        return Some(pool.clone());
    }
    let pool = Arc::new(ThreadPoolBuilder::new().num_threads(threads).build().ok()?);
    pools.insert(threads, pool.clone());
    Some(pool)
}

/// Runs `work` on each of `0..jobs`, on `threads` threads, while the caller's thread gives the results to `take` in
/// order. Stops at the first error.
pub fn in_order<R: Send, E>(
    threads: usize,
    jobs: usize,
    work: impl Fn(usize) -> R + Sync,
    mut take: impl FnMut(usize, R) -> Result<(), E>,
) -> Result<(), E> {
    if threads < 2 {
        return (0..jobs).try_for_each(|job| take(job, work(job)));
    }
    let work = &work;
    thread::scope(|scope| {
        let start = |first| {
            let (sender, results) = sync_channel(RESULTS_AHEAD);
            let run = move || (first..jobs).step_by(threads).all(|job| sender.send(work(job)).is_ok());
            // If the system refuses a thread, its channel closes and the caller does its jobs.
            _ = thread::Builder::new().spawn_scoped(scope, run);
            results
        };
        let results: Vec<_> = (0..threads).map(start).collect();
        (0..jobs).try_for_each(|job| take(job, results[job % threads].recv().unwrap_or_else(|_| work(job))))
    })
}
