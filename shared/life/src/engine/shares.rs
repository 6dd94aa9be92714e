//! Divides a pass among threads so that each gets about the same part of the board every time.
//!
//! That part is then still in its core's cache. Cells that another core has written can take longer to fetch than to step.

use std::collections::VecDeque;

/// For each thread, a run of neighbouring pieces of work.
pub(super) struct Shares<T>(Vec<VecDeque<T>>);

impl<T> Shares<T> {
    pub fn new(pieces: impl ExactSizeIterator<Item = T>, threads: usize) -> Self {
        let total = pieces.len();
        let mut shares = Vec::from_iter((0..threads).map(|_| VecDeque::new()));
        for (index, piece) in pieces.enumerate() {
            shares[index * threads / total].push_back(piece);
        }
        Self(shares)
    }

    /// The next piece of the thread's own share. After those, the last piece of the share that has most left.
    pub fn take(&mut self, thread: usize) -> Option<T> {
        if let Some(piece) = self.0[thread].pop_front() {
            return Some(piece);
        }
        self.0.iter_mut().max_by_key(|share| share.len())?.pop_back()
    }
}

#[cfg(test)]
mod tests {
    use super::Shares;

    #[test]
    fn a_thread_takes_its_own_share_and_then_the_ends_of_the_others() {
        let mut shares = Shares::new(0..7, 3);
        assert_eq!(shares.take(0), Some(0));
        assert_eq!(shares.take(2), Some(5));
        assert_eq!(Vec::from_iter(std::iter::from_fn(|| shares.take(1))), [3, 4, 2, 6, 1]);
    }
}
