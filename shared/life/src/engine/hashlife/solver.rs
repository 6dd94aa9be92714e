//! Computes the result of a root in rounds: the first on the calling thread, and the rest on every thread.
//!
//! To stop is to return from the recursion. Every finished result is in the store, so the next round walks down from
//! the root and goes on where this one ended. That is how tables grow, and how other jobs get their turn in the pool.

use rayon::ThreadPool;

use super::chunks::Stop;
use super::leaf_rule::LeafRule;
use super::nodes::{Claim, Id, LEVELS};
use super::round::{Counts, Progress, Round, Tally, Team};
use super::store::Store;
use super::worker::Worker;
use crate::engine::resources::Resources;

/// The work of a stride's first round, about 2 ms. A stride that ends within it starts and wakes no thread.
const FIRST_ROUND_WORK: u64 = 4096;

/// HashLife does this much work alone, about 30 ms. Until then its nodes fit in one core's cache, and threads that pass
/// them to and fro are slower than one.
pub(super) const WORK_BEFORE_THREADS: u64 = 65_536;

/// Rounds double up to this much work for each thread, about 30 ms.
const MOST_ROUND_WORK: u64 = 65_536;

/// A branch whose result is wanted, 2^`step` generations on.
#[derive(Clone, Copy)]
pub(super) struct Goal {
    pub id: Id,
    pub level: u32,
    pub step: u32,
}

pub(super) struct Solver {
    pub rule: LeafRule,
    claim: Claim,
    tallies: Vec<Tally>,
    /// The results that have been computed since the stride began.
    stride_work: u64,
    /// [`Counts::least_to_share`] of the latest round.
    least_to_share: [u16; LEVELS],
}

impl Solver {
    pub fn new(rule: LeafRule) -> Self {
        let tallies = vec![Tally::default()];
        Self { rule, claim: Claim(0), tallies, stride_work: 0, least_to_share: [u16::MAX; LEVELS] }
    }

    pub fn begin_stride(&mut self) {
        self.stride_work = 0;
    }

    /// The pool, if the latest round used it.
    pub fn started_pool<'a>(&self, resources: &'a Resources) -> Option<&'a ThreadPool> {
        (self.tallies.len() > 1).then(|| resources.pool()).flatten()
    }

    /// Adds to `work`, and pauses once that has reached `pause_at`. Without `threads` it stays on the calling thread.
    pub fn result(
        &mut self,
        store: &mut Store,
        goal: Goal,
        threads: Option<&Resources>,
        work: &mut u64,
        pause_at: u64,
    ) -> Result<Id, Stop> {
        while *work < pause_at {
            let is_worth_sharing = *work >= WORK_BEFORE_THREADS && self.stride_work >= FIRST_ROUND_WORK;
            let pool = threads.filter(|_| is_worth_sharing).and_then(Resources::pool);
            let thread_count = pool.map_or(1, ThreadPool::current_num_threads);
            store.admit(thread_count);
            self.tallies.resize_with(thread_count, Tally::default);

            let round_work = self.stride_work.clamp(FIRST_ROUND_WORK, MOST_ROUND_WORK * thread_count as u64);
            let most_work = round_work.min(pause_at - *work);
            let outcome = match pool {
                Some(pool) => pool.install(|| self.round(store, goal, Some(pool), most_work)),
                None => self.round(store, goal, None, most_work),
            };
            let counts = Counts::take(&mut self.tallies);
            *work += counts.work();
            self.stride_work += counts.work();
            if outcome != Err(Stop::Paused) {
                return outcome;
            }
            self.least_to_share = counts.least_to_share();
        }
        Err(Stop::Paused)
    }

    fn round(&mut self, store: &mut Store, goal: Goal, pool: Option<&ThreadPool>, most_work: u64) -> Result<Id, Stop> {
        let mut progress = Progress::default();
        loop {
            self.claim.0 = self.claim.0.wrapping_add(1);
            let round = Round {
                store,
                rule: &self.rule,
                step: goal.step,
                claim: self.claim,
                team: pool.map(|pool| Team { pool, least_to_share: &self.least_to_share }),
                tallies: &self.tallies,
                most_work,
                progress,
            };
            let mut ids = [goal.id];
            let outcome = Worker::new(&round).advance(&mut ids, goal.level);
            progress = round.progress.resumed();
            match outcome {
                Err(Stop::Crowded(level)) => store.grow_table(level, pool)?,
                _ => return outcome.map(|()| ids[0]),
            }
        }
    }
}
