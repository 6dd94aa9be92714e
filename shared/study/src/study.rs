//! What a study provides.

use std::ops::Range;
use std::sync::atomic::AtomicBool;

/// A study's settings, and the pure functions that follow from them.
pub trait Study: Clone + Send + Sync {
    /// What some plays add up to. It holds only integers, so that the order of adding cannot show.
    type Tally: Default + Send + Sync;
    /// What one thread needs to play. It may keep caches, which must not change any tally.
    type Engine: Send;

    /// The plays that are known to be wanted, in order. Once `tally` has all of them, a search may add more at the end.
    fn batches(&self, tally: &Self::Tally) -> Vec<Plays>;

    /// How many plays there will be in all. A search can only estimate that.
    fn expected_plays(&self, tally: &Self::Tally) -> u64;

    /// Adds plays that follow those in `tally`.
    fn play(
        engine: &mut Self::Engine,
        plays: &Plays,
        tally: &mut Self::Tally,
        cancel: &AtomicBool,
    ) -> Result<(), Cancelled>;

    /// Must be associative, so that the boundaries of shards do not show.
    fn merge(tally: &mut Self::Tally, later: &Self::Tally);

    fn plays_in(tally: &Self::Tally) -> u64;
}

/// Plays that differ only in their index.
#[derive(Clone, Debug, PartialEq)]
pub struct Plays {
    /// The value of the setting that the study varies, such as the number of aliens. 0 if there is none.
    pub parameter: u64,
    pub indices: Range<u64>,
}

#[derive(Debug, PartialEq)]
pub struct Cancelled;

impl Plays {
    pub fn count(&self) -> u64 {
        self.indices.end - self.indices.start
    }

    /// Leaves out the first `skip`, and takes up to `count` of the rest.
    pub(crate) fn part(&self, skip: u64, count: u64) -> Self {
        let start = self.indices.start + skip;
        let end = start.saturating_add(count).min(self.indices.end);
        Self { parameter: self.parameter, indices: start..end }
    }
}
