//! Finds how many plays to put in a shard, by timing the shards so far.

use std::time::Duration;

use crate::shard::WANTED_TIME;

/// How much of its weight a shard's timing keeps when the next one arrives.
const DECAY: f64 = 0.75;
/// A few plays say little about the cost of many, so a shard is at most this many times the largest one so far.
const MOST_GROWTH: u64 = 8;
/// Near the end, shards shrink to one part in this many of their usual size.
const SMALLEST_SHARE: u64 = 16;

#[derive(Default)]
pub(crate) struct ShardSize {
    recent_plays: f64,
    recent_seconds: f64,
    largest_shard: u64,
}

impl ShardSize {
    pub fn note(&mut self, plays: u64, time: Duration) {
        self.recent_plays = DECAY * self.recent_plays + plays as f64;
        self.recent_seconds = DECAY * self.recent_seconds + time.as_secs_f64();
        self.largest_shard = self.largest_shard.max(plays);
    }

    /// Shards shrink as the plays run out, so that all the threads finish at about the same time.
    pub fn next(&self, plays_left: u64, threads: usize) -> u64 {
        // Until a shard has been timed, the rate is NaN, which the cast makes 0. So the first shards have one play.
        let in_wanted_time = (self.recent_plays / self.recent_seconds * WANTED_TIME.as_secs_f64()) as u64;
        let usual = in_wanted_time.min(self.largest_shard.saturating_mul(MOST_GROWTH));
        let share_of_the_rest = plays_left / (2 * threads as u64);
        share_of_the_rest.clamp(usual / SMALLEST_SHARE, usual).max(1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const MANY: u64 = 1 << 40;

    fn sizes(time_of_a_play: Duration, shards: usize) -> (Vec<u64>, ShardSize) {
        let mut size = ShardSize::default();
        let mut sizes = Vec::new();
        for _ in 0..shards {
            let plays = size.next(MANY, 2);
            size.note(plays, time_of_a_play * plays as u32);
            sizes.push(plays);
        }
        (sizes, size)
    }

    #[test]
    fn shards_start_with_one_play_and_grow_to_the_wanted_time() {
        assert_eq!(sizes(Duration::from_micros(300), 6).0, [1, 8, 64, 512, 1333, 1333]);
        assert_eq!(sizes(Duration::from_secs(3), 3).0, [1, 1, 1]);
        assert_eq!(sizes(Duration::ZERO, 3).0, [1, 8, 64]);
    }

    #[test]
    fn shards_shrink_towards_the_end() {
        let (_, size) = sizes(Duration::from_micros(300), 6);
        assert_eq!([10_000, 2_000, 100].map(|plays_left| size.next(plays_left, 2)), [1333, 500, 83]);
    }
}
