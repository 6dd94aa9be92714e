//! The thread pools of the process: one for each number of threads that jobs ask for, which is usually just one.
//!
//! A job enters a pool for a single pass over its board, and then queues again behind the other jobs.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use rayon::{ThreadPool, ThreadPoolBuilder};

/// HashLife's deepest recursion takes about 300 KiB, and a thread that waits within one may start on another.
const STACK_BYTES: usize = 32 << 20;

static POOLS: Mutex<BTreeMap<usize, Arc<ThreadPool>>> = Mutex::new(BTreeMap::new());

/// The pool for jobs that allow `allowed` threads (0: one for each core), started on first use. `None` if that is a
/// single thread, or if the system will start no more.
pub(super) fn shared_pool(allowed: usize) -> Option<Arc<ThreadPool>> {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let threads = if allowed == 0 { cores } else { allowed.min(cores) };
    if threads < 2 {
        return None;
    }
    let mut pools = POOLS.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(pool) = pools.get(&threads) {
        return Some(pool.clone());
    }
    let pool = Arc::new(ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES).build().ok()?);
    pools.insert(threads, pool.clone());
    Some(pool)
}
