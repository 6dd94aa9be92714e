//! Who is playing a study, and how fast. It is folded from the events, and has no say in the result.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};
use warren_api::study::StudyProgress;
use warren_events::excerpt;
use warren_protocol::WorkerProgress;

const EVENTS_IN_RATE: usize = 5;
/// A worker that has answered nothing for this long no longer counts as taking part.
const SILENCE_MS: u64 = 5_000;
// These two keep a state within its limit.
const MOST_WORKERS: usize = 100;
const NAME_CHARS: usize = 80;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Activity {
    /// How long the study has run.
    elapsed_ms: u64,
    /// The plays and the milliseconds of the latest events.
    recent: VecDeque<(u64, u64)>,
    /// The one that answered last is last.
    workers: VecDeque<Worker>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Worker {
    name: String,
    done: u64,
    answered_at_ms: u64,
}

impl Activity {
    pub fn add(&mut self, progress: &StudyProgress) {
        self.elapsed_ms = self.elapsed_ms.saturating_add(progress.ms);
        let mut plays = 0u64;
        for shard in &progress.shards {
            plays = plays.saturating_add(shard.plays);
            self.credit(excerpt(&shard.worker, NAME_CHARS), shard.plays);
        }
        self.recent.push_back((plays, progress.ms));
        if self.recent.len() > EVENTS_IN_RATE {
            self.recent.pop_front();
        }
    }

    pub fn plays_per_second(&self) -> Option<f64> {
        let plays: f64 = self.recent.iter().map(|&(plays, _)| plays as f64).sum();
        let ms: f64 = self.recent.iter().map(|&(_, ms)| ms as f64).sum();
        (ms > 0.0).then(|| 1000.0 * plays / ms)
    }

    /// In order of name.
    pub fn workers_taking_part(&self) -> Vec<WorkerProgress> {
        let recent =
            self.workers.iter().filter(|worker| self.elapsed_ms.saturating_sub(worker.answered_at_ms) < SILENCE_MS);
        let mut workers: Vec<_> =
            recent.map(|worker| WorkerProgress { name: worker.name.clone(), done: worker.done }).collect();
        workers.sort_by(|left, right| left.name.cmp(&right.name));
        workers
    }

    fn credit(&mut self, name: String, plays: u64) {
        let index = self.workers.iter().position(|worker| worker.name == name);
        let done_before = index.and_then(|index| self.workers.remove(index)).map_or(0, |worker| worker.done);
        let done = done_before.saturating_add(plays);
        self.workers.push_back(Worker { name, done, answered_at_ms: self.elapsed_ms });
        if self.workers.len() > MOST_WORKERS {
            self.workers.pop_front();
        }
    }
}

#[cfg(test)]
mod tests {
    use warren_api::Decimal;
    use warren_api::study::ShardRecord;
    use warren_events::BlobId;

    use super::*;

    fn one_second(shards: &[(&str, u64)]) -> StudyProgress {
        let record = |&(worker, plays): &(&str, u64)| ShardRecord {
            plays,
            sum: Decimal(0),
            hash: BlobId::of(b""),
            worker: worker.into(),
        };
        StudyProgress { done: 0, total: 0, ms: 1000, shards: shards.iter().map(record).collect() }
    }

    fn workers(activity: &Activity) -> Vec<(String, u64)> {
        activity.workers_taking_part().into_iter().map(|worker| (worker.name, worker.done)).collect()
    }

    #[test]
    fn the_rate_and_the_workers_are_those_of_the_last_seconds() {
        let mut activity = Activity::default();
        assert_eq!(activity.plays_per_second(), None);
        activity.add(&one_second(&[("b", 10), ("a", 20), ("b", 30)]));
        assert_eq!(activity.plays_per_second(), Some(60.0));
        assert_eq!(workers(&activity), [("a".into(), 20), ("b".into(), 40)]);

        for _ in 0..5 {
            activity.add(&one_second(&[("a", 20)]));
        }
        assert_eq!(activity.plays_per_second(), Some(20.0));
        assert_eq!(workers(&activity), [("a".into(), 120)]);

        activity.add(&one_second(&[("b", 1)]));
        assert_eq!(workers(&activity), [("a".into(), 120), ("b".into(), 41)]);
    }
}
