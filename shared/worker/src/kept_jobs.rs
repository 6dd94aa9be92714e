//! Jobs that have made way for others, and are kept in memory in case their next turn comes to this worker too.
//! A job that recurs is kept here for its game's next tick, and a study's engine for its next shard.
//!
//! Keeping a job lets a jump go on with what its engine has learnt, which no checkpoint holds.

use std::collections::VecDeque;
use std::convert::Infallible;
use std::time::Duration;

use parking_lot::Mutex;
use serde_json::Value;
use tokio::time::Instant;
use warren_host::Memory;
use warren_protocol::GameId;

/// A job whose turn has not come back by then has been stopped, or has gone to another worker.
const TIME_TO_KEEP: Duration = Duration::from_secs(30);

pub(crate) struct KeptJobs<Job> {
    /// Oldest first.
    jobs: Mutex<VecDeque<Kept<Job>>>,
    most_jobs: usize,
    memory: Memory,
}

/// Identifies a game at one moment. A kept job is of use only if its game has not changed since.
#[derive(PartialEq)]
pub(crate) struct GameVersion {
    pub game_id: GameId,
    pub sequence: u64,
    pub state: Value,
}

struct Kept<Job> {
    version: GameVersion,
    job: Job,
    kept_at: Instant,
}

impl<Job> KeptJobs<Job> {
    pub fn new(memory: Memory, most_jobs: usize) -> Self {
        Self { jobs: Mutex::default(), most_jobs, memory }
    }

    /// Drops the job instead if other work needs its memory.
    pub fn keep(&self, version: GameVersion, job: Job) {
        let mut jobs = self.jobs.lock();
        if jobs.len() < self.most_jobs && !self.memory.is_short() {
            jobs.push_back(Kept { version, job, kept_at: Instant::now() });
        }
    }

    pub fn take(&self, version: &GameVersion) -> Option<Job> {
        self.take_if(version.game_id, |kept_version, _| kept_version == version)
    }

    /// Drops the game's job if it is not of use.
    pub fn take_if(&self, game_id: GameId, is_of_use: impl FnOnce(&GameVersion, &Job) -> bool) -> Option<Job> {
        let kept = {
            let mut jobs = self.jobs.lock();
            let index = jobs.iter().position(|kept| kept.version.game_id == game_id)?;
            jobs.remove(index)?
        };
        is_of_use(&kept.version, &kept.job).then_some(kept.job)
    }

    /// Returns whether there was one.
    pub fn drop_oldest(&self) -> bool {
        self.jobs.lock().pop_front().is_some()
    }

    /// Drops jobs as they get old, and all of them when memory runs short.
    pub async fn drop_unwanted_jobs(&self) -> Infallible {
        loop {
            let is_memory_short = tokio::time::timeout(TIME_TO_KEEP / 6, self.memory.shortage()).await.is_ok();
            self.jobs.lock().retain(|kept| !is_memory_short && kept.kept_at.elapsed() < TIME_TO_KEEP);
        }
    }
}
