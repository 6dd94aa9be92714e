//! How nodes lie in memory. A node starts with its key, which never changes: a leaf's cells, or a branch's children.
//! A branch has one more word, for its result.

use std::array;
use std::sync::atomic::{AtomicU64, Ordering};

use super::memory::prefetch;

/// The index of a node's first word.
pub(super) type Id = u32;

/// Empty space, at every level. Its words are all zeros.
pub(super) const EMPTY: Id = 0;

/// Leaves are 32x32 bits, or 8x8 bytes that count as that large.
pub(super) const LEAF_LEVEL: u32 = 5;

/// More than the level of any root: 2^128 generations from the edge of space, with two levels of padding, in bytes.
pub(super) const LEVELS: usize = 138;

pub(super) const LEAF_WORDS: usize = 16;
pub(super) const BRANCH_KEY_WORDS: usize = 2;
pub(super) const BRANCH_WORDS: usize = BRANCH_KEY_WORDS + 1;

/// North-west, north-east, south-west, south-east.
pub(super) type Quad = [Id; 4];

/// A branch's result word is one of three things: 0; a result, with its label plus 1 in the high half; or this bit with
/// the number of a [`Claim`]. The label says how far ahead the result is: see `Worker::label`.
const CLAIMED: u64 = 1 << 63;

/// Marks the branches that some thread has begun on. A new number makes all earlier marks void.
#[derive(Clone, Copy)]
pub(super) struct Claim(pub u32);

#[inline(always)]
pub(super) fn words_per_node(level: u32) -> usize {
    if level == LEAF_LEVEL { LEAF_WORDS } else { BRANCH_WORDS }
}

#[inline(always)]
pub(super) fn branch_key([nw, ne, sw, se]: Quad) -> [u64; BRANCH_KEY_WORDS] {
    [u64::from(nw) | u64::from(ne) << 32, u64::from(sw) | u64::from(se) << 32]
}

/// Faster than `==`, which would branch or go through memory.
#[inline(always)]
pub(super) fn same_key<const N: usize>(a: [u64; N], b: [u64; N]) -> bool {
    (0..N).fold(0, |differ, index| differ | a[index] ^ b[index]) == 0
}

#[derive(Clone, Copy)]
pub(super) struct Nodes<'a>(pub &'a [AtomicU64]);

impl Nodes<'_> {
    #[inline(always)]
    pub fn key<const N: usize>(self, id: Id) -> [u64; N] {
        let words = &self.0[id as usize..id as usize + N];
        array::from_fn(|index| words[index].load(Ordering::Relaxed))
    }

    /// No other thread may know of the node yet.
    #[inline(always)]
    pub fn set_key<const N: usize>(self, id: Id, key: [u64; N]) {
        for (word, value) in self.0[id as usize..id as usize + N].iter().zip(key) {
            word.store(value, Ordering::Relaxed);
        }
    }

    #[inline(always)]
    pub fn children(self, id: Id) -> Quad {
        let [north, south] = self.key(id);
        [north as Id, (north >> 32) as Id, south as Id, (south >> 32) as Id]
    }

    /// The children of the centre of the square that the branches `quad` make.
    #[inline(always)]
    pub fn centre(self, quad: Quad) -> Quad {
        array::from_fn(|index| self.children(quad[index])[3 - index])
    }

    /// A leaf lies across two cache lines, and a branch may.
    #[inline(always)]
    pub fn prefetch(self, id: Id, level: u32) {
        prefetch(self.0, id as usize);
        prefetch(self.0, id as usize + words_per_node(level) - 1);
    }

    #[inline(always)]
    fn result_word(&self, id: Id) -> &AtomicU64 {
        &self.0[id as usize + BRANCH_KEY_WORDS]
    }

    /// The branch's result with this label, and whether that is known. If not, the id means nothing.
    /// An `Option` would cost a branch that the processor cannot predict.
    #[inline(always)]
    pub fn result(self, id: Id, label: u32) -> (Id, bool) {
        let word = self.result_word(id).load(Ordering::Acquire);
        (word as Id, (word >> 32 == u64::from(label + 1)) | (id == EMPTY))
    }

    /// The result that the branch remembers, with its label.
    pub fn any_result(self, id: Id) -> Option<(Id, u32)> {
        let word = self.result_word(id).load(Ordering::Acquire);
        (word != 0 && word & CLAIMED == 0).then(|| (word as Id, (word >> 32) as u32 - 1))
    }

    #[inline(always)]
    pub fn set_result(self, id: Id, result: Option<(Id, u32)>) {
        let word = result.map_or(0, |(result, label)| u64::from(label + 1) << 32 | u64::from(result));
        self.result_word(id).store(word, Ordering::Release);
    }

    /// Marks the branch as begun on, unless it already is or has its result for `label`.
    #[inline(always)]
    pub fn try_claim(self, id: Id, label: u32, claim: Claim) -> bool {
        let claimed = CLAIMED | u64::from(claim.0);
        let word = self.result_word(id).load(Ordering::Relaxed);
        word != claimed
            && word >> 32 != u64::from(label + 1)
            && self.result_word(id).compare_exchange(word, claimed, Ordering::Relaxed, Ordering::Relaxed).is_ok()
    }
}
