//! Gives each play of a study a position, counting from 0 through all its batches.

use crate::study::{Plays, Study};

/// The plays that are known to be wanted so far.
pub struct Plan {
    batches: Vec<Plays>,
}

impl Plan {
    pub fn of<S: Study>(study: &S, tally: &S::Tally) -> Self {
        Self { batches: study.batches(tally) }
    }

    /// The position after the last play.
    pub fn end(&self) -> u64 {
        self.batches.iter().map(Plays::count).sum()
    }

    /// Up to `count` plays from `position` on, but none of a later batch. `None` if the plan ends before that.
    pub fn plays_at(&self, position: u64, count: u64) -> Option<Plays> {
        let mut skip = position;
        for batch in &self.batches {
            if skip < batch.count() {
                return Some(batch.part(skip, count));
            }
            skip -= batch.count();
        }
        None
    }
}
