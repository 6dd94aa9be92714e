//! What the threads share while they work on a stride, from one stop to the next.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use rayon::ThreadPool;

use super::chunks::Stop;
use super::leaf_rule::LeafRule;
use super::nodes::{Claim, LEVELS};
use super::store::Store;

/// Handing over less than about this many results costs more than it saves.
const LEAST_WORK_TO_SHARE: u64 = 64;

/// A thread adds its work to the shared count in amounts of this size, so that threads seldom write to one place.
const WORK_BETWEEN_REPORTS: u64 = 256;

/// What one thread has computed. Only that thread writes to it.
#[repr(align(128))]
pub(super) struct Tally {
    by_level: [AtomicU64; LEVELS],
    unreported: AtomicU64,
}

impl Default for Tally {
    fn default() -> Self {
        Self { by_level: [const { AtomicU64::new(0) }; LEVELS], unreported: AtomicU64::new(0) }
    }
}

/// How many results were computed at each level.
pub(super) struct Counts([u64; LEVELS]);

impl Counts {
    /// Empties the tallies.
    pub fn take(tallies: &mut [Tally]) -> Self {
        let mut counts = [0; LEVELS];
        for tally in tallies.iter_mut().map(std::mem::take) {
            counts.iter_mut().zip(tally.by_level).for_each(|(count, more)| *count += more.into_inner());
        }
        Self(counts)
    }

    pub fn work(&self) -> u64 {
        self.0.iter().sum()
    }

    /// For each level, the fewest results that are worth sharing with another thread, judged by how much work at lower
    /// levels each of these results took.
    pub fn least_to_share(&self) -> [u16; LEVELS] {
        let mut up_to_level = 1;
        self.0.map(|count| {
            up_to_level += count;
            (LEAST_WORK_TO_SHARE * count / up_to_level).max(2) as u16
        })
    }
}

/// The threads of a round.
#[derive(Clone, Copy)]
pub(super) struct Team<'a> {
    pub pool: &'a ThreadPool,
    pub least_to_share: &'a [u16; LEVELS],
}

/// On a cache line of its own, since it changes.
#[derive(Default)]
#[repr(align(128))]
pub(super) struct Progress {
    work: AtomicU64,
    has_stopped: AtomicBool,
}

impl Progress {
    pub fn resumed(self) -> Self {
        Self { has_stopped: false.into(), ..self }
    }
}

pub(super) struct Round<'a> {
    pub store: &'a Store,
    pub rule: &'a LeafRule,
    /// The stride is 2^`step` generations.
    pub step: u32,
    pub claim: Claim,
    /// Absent if the calling thread works alone.
    pub team: Option<Team<'a>>,
    /// One for each thread.
    pub tallies: &'a [Tally],
    pub most_work: u64,
    pub progress: Progress,
}

impl Round<'_> {
    #[inline]
    pub fn poll(&self) -> Result<(), Stop> {
        self.store.check_cancel()?;
        let Progress { work, has_stopped } = &self.progress;
        let is_over = has_stopped.load(Ordering::Relaxed) || work.load(Ordering::Relaxed) >= self.most_work;
        if is_over { Err(Stop::Paused) } else { Ok(()) }
    }

    /// Makes the other threads pause.
    pub fn stop(&self) {
        self.progress.has_stopped.store(true, Ordering::Relaxed);
    }

    #[inline]
    pub fn count(&self, thread: usize, level: u32, results: u64) {
        let Tally { by_level, unreported } = &self.tallies[thread];
        let count = &by_level[level as usize];
        count.store(count.load(Ordering::Relaxed) + results, Ordering::Relaxed);
        let mut work = unreported.load(Ordering::Relaxed) + results;
        if work >= WORK_BETWEEN_REPORTS {
            self.progress.work.fetch_add(work, Ordering::Relaxed);
            work = 0;
        }
        unreported.store(work, Ordering::Relaxed);
    }

    /// Whether to offer half of `wanted` results to other threads. One offer at a time is enough, and more would only
    /// make the batches smaller.
    #[inline]
    pub fn should_share(&self, wanted: usize, level: u32) -> bool {
        self.team.is_some_and(|team| {
            wanted >= team.least_to_share[level as usize].into()
                && team.pool.current_thread_has_pending_tasks() == Some(false)
        })
    }

    /// The number of the calling thread.
    pub fn thread(&self) -> usize {
        self.team.and_then(|team| team.pool.current_thread_index()).unwrap_or(0)
    }
}
