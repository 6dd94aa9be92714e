//! Finds how much effort to put in one slice of a job, by timing the slices so far.

use std::time::Duration;

/// What each slice costs beside its work, such as copying a board, is at most one part in this many of its time.
const OVERHEAD_SHARE: u32 = 10;

pub(crate) struct SliceSize {
    effort: u64,
    wanted_time: Duration,
    /// The shortest slice so far, which is mostly overhead.
    shortest_time: Duration,
}

impl SliceSize {
    pub fn new(wanted_time: Duration) -> Self {
        Self { effort: 1, wanted_time, shortest_time: Duration::MAX }
    }

    pub fn effort(&self) -> u64 {
        self.effort
    }

    /// Takes the time of a slice of the present effort.
    pub fn adapt(&mut self, time: Duration) {
        let time = time.max(Duration::from_nanos(1));
        self.shortest_time = self.shortest_time.min(time);
        let wanted_time = self.wanted_time.max(OVERHEAD_SHARE * self.shortest_time);
        let factor = wanted_time.div_duration_f64(time).clamp(0.25, 8.0);
        self.effort = ((self.effort as f64 * factor) as u64).max(1);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The time of the twentieth slice of a job with these costs.
    fn settled_time(overhead: Duration, per_effort: Duration) -> Duration {
        let mut size = SliceSize::new(Duration::from_millis(50));
        let time_of = |size: &SliceSize| overhead + per_effort * size.effort() as u32;
        for _ in 0..20 {
            size.adapt(time_of(&size));
        }
        time_of(&size)
    }

    #[test]
    fn slices_take_the_wanted_time_unless_their_overhead_calls_for_more() {
        assert_eq!(settled_time(Duration::ZERO, Duration::from_micros(1)).as_millis(), 50);
        let with_large_overhead = settled_time(Duration::from_millis(100), Duration::from_micros(1));
        assert!((990..=1010).contains(&with_large_overhead.as_millis()), "{with_large_overhead:?}");
    }
}
