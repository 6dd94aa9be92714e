//! Hands out a study's shards, and merges their tallies. It plays nothing, and does not know how shards travel.

use std::collections::BTreeMap;
use std::time::Duration;

use crate::plan::Plan;
use crate::shard::Shard;
use crate::shard_size::ShardSize;
use crate::study::Study;

/// One to play, and one that waits, so that no thread is idle while its next shard is on the way.
const SHARDS_PER_THREAD: usize = 2;

pub struct Coordinator<S: Study> {
    study: S,
    plan: Plan,
    /// Of every play before the first that is still missing, and of no other. So it never depends on timing.
    tally: S::Tally,
    /// Tallies that wait for an earlier shard, by position. Neighbours are merged, so there is at most one for each gap.
    early_tallies: BTreeMap<u64, S::Tally>,
    /// The first position that has never been handed out.
    next_position: u64,
    /// What is left of shards that were cut short: how many plays, by position.
    leftovers: BTreeMap<u64, u64>,
    shards_out: usize,
    size: ShardSize,
}

impl<S: Study> Coordinator<S> {
    /// Goes on after `tally`, which is empty for a new study.
    pub fn new(study: S, tally: S::Tally) -> Self {
        Self {
            plan: Plan::of(&study, &tally),
            next_position: S::plays_in(&tally),
            study,
            tally,
            early_tallies: BTreeMap::new(),
            leftovers: BTreeMap::new(),
            shards_out: 0,
            size: ShardSize::default(),
        }
    }

    /// `None` if enough shards are out to keep `threads` busy, or if no more plays are known to be wanted yet.
    pub fn next_shard(&mut self, threads: usize) -> Option<Shard> {
        if self.shards_out >= SHARDS_PER_THREAD * threads {
            return None;
        }
        let shard = self.next_leftover(threads).or_else(|| self.next_new_shard(threads))?;
        self.shards_out += 1;
        Some(shard)
    }

    /// Takes what [`play_shard`](crate::play_shard) gave for a shard, and how long that took. Call it once for each.
    pub fn accept(&mut self, shard: &Shard, tally: S::Tally, time: Duration) {
        let played = S::plays_in(&tally);
        assert!((1..=shard.plays.count()).contains(&played), "a tally is of its shard's first plays");
        self.shards_out -= 1;
        self.size.note(played, time);
        if played < shard.plays.count() {
            self.leftovers.insert(shard.position + played, shard.plays.count() - played);
        }
        self.merge(shard.position, tally);
        if self.done() == self.plan.end() {
            self.plan = Plan::of(&self.study, &self.tally);
        }
    }

    pub fn study(&self) -> &S {
        &self.study
    }

    /// Of the first [`done`](Self::done) plays.
    pub fn tally(&self) -> &S::Tally {
        &self.tally
    }

    pub fn into_tally(self) -> S::Tally {
        self.tally
    }

    pub fn done(&self) -> u64 {
        S::plays_in(&self.tally)
    }

    pub fn expected_plays(&self) -> u64 {
        self.study.expected_plays(&self.tally)
    }

    pub fn is_finished(&self) -> bool {
        self.done() >= self.plan.end()
    }

    fn next_leftover(&mut self, threads: usize) -> Option<Shard> {
        let (position, count) = self.leftovers.pop_first()?;
        let size = self.size.next(count, threads).min(count);
        if size < count {
            self.leftovers.insert(position + size, count - size);
        }
        Some(Shard { position, plays: self.plan.plays_at(position, size)? })
    }

    fn next_new_shard(&mut self, threads: usize) -> Option<Shard> {
        let position = self.next_position;
        let size = self.size.next(self.plan.end().saturating_sub(position), threads);
        let plays = self.plan.plays_at(position, size)?;
        self.next_position += plays.count();
        Some(Shard { position, plays })
    }

    fn merge(&mut self, position: u64, mut tally: S::Tally) {
        if let Some(following) = self.early_tallies.remove(&(position + S::plays_in(&tally))) {
            S::merge(&mut tally, &following);
        }
        if position == self.done() {
            S::merge(&mut self.tally, &tally);
        } else if let Some((start, preceding)) = self.early_tallies.range_mut(..position).next_back()
            && start + S::plays_in(preceding) == position
        {
            S::merge(preceding, &tally);
        } else {
            self.early_tallies.insert(position, tally);
        }
    }
}
