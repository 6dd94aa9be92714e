//! Spreads work over threads, where it is large enough to be worth starting them.

use std::num::NonZero;
use std::sync::mpsc::sync_channel;
use std::thread::{self, available_parallelism};

/// Beyond this, threads only wait for the steps that run in order.
const MAX_THREADS: usize = 64;

/// Results that a thread may make ahead of their use: enough to ride out a pause, few enough to stay in cache.
const RESULTS_AHEAD: usize = 8;

/// The threads to use when a caller allows `allowed` (0: one for each core) and the work would occupy `useful`.
pub fn thread_count(allowed: usize, useful: usize) -> usize {
    match allowed {
        _ if useful < 2 => 1,
        0 => available_parallelism().map_or(1, NonZero::get).min(useful).min(MAX_THREADS),
        allowed => allowed.min(useful).min(MAX_THREADS),
    }
}

/// Runs `work` on each of `0..jobs`, on `threads` threads, while the caller's thread gives the results to `take` in
/// order. Stops at the first error.
pub fn map_in_order<R: Send, E>(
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
            let run = move || {
                for job in (first..jobs).step_by(threads) {
                    // The receiver is gone once the caller has met an error.
                    if sender.send(work(job)).is_err() {
                        break;
                    }
                }
            };
            // If the system refuses a thread, its channel closes and the caller does its jobs.
            _ = thread::Builder::new().spawn_scoped(scope, run);
            results
        };
        let results: Vec<_> = (0..threads).map(start).collect();
        for job in 0..jobs {
            let result = results[job % threads].recv().unwrap_or_else(|_| work(job));
            take(job, result)?;
        }
        Ok(())
    })
}
