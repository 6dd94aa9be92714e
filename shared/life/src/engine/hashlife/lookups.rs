//! Looking up many nodes at once. One lookup waits for memory twice, for the table and then for the node, but the
//! waits of many overlap.

use super::chunks::Stop;
use super::nodes::{BRANCH_KEY_WORDS, EMPTY, Id, LEAF_WORDS, same_key};
use super::store::Store;
use super::table::hash;

/// The most nodes that are computed together. What they look up fits in the first-level cache.
pub(super) const BATCH: usize = 24;

/// Each node of a batch has nine squares to look up.
pub(super) const BATCH_SQUARES: usize = 9 * BATCH;

const _: () = assert!(BATCH_SQUARES <= 256, "the place of a square must fit in a byte");

pub(super) type BranchLookups = Lookups<BRANCH_KEY_WORDS, BATCH_SQUARES>;
pub(super) type LeafLookups = Lookups<LEAF_WORDS, BATCH>;

#[derive(Clone, Copy)]
struct Lookup<const N: usize> {
    key: [u64; N],
    hash: u64,
    guess: Id,
    place: u32,
}

/// Up to `MOST` keys of `N` words whose nodes are wanted.
pub(super) struct Lookups<const N: usize, const MOST: usize> {
    list: [Lookup<N>; MOST],
    len: usize,
}

impl<const N: usize, const MOST: usize> Lookups<N, MOST> {
    pub fn new() -> Box<Self> {
        Box::new(Self { list: [Lookup { key: [0; N], hash: 0, guess: EMPTY, place: 0 }; MOST], len: 0 })
    }

    /// Asks for a node to be put at `place`. Nothing is put there for empty space.
    #[inline(always)]
    pub fn push(&mut self, place: usize, key: [u64; N]) {
        // An empty key is written too, and then overwritten. A branch here would often be mispredicted.
        let len = self.len;
        self.list[len].key = key;
        self.list[len].place = place as u32;
        self.len = len + usize::from(!same_key(key, [0; N]));
    }

    /// Finds or adds the nodes that were asked for, and puts each at its place in `ids`.
    #[inline(never)]
    pub fn finish(&mut self, store: &Store, thread: usize, level: u32, ids: &mut [Id]) -> Result<(), Stop> {
        let table = store.table(level);
        let list = &mut self.list[..std::mem::take(&mut self.len)];
        for lookup in &mut *list {
            lookup.hash = hash(lookup.key);
            table.prefetch(lookup.hash);
        }
        for lookup in &mut *list {
            lookup.guess = table.guess(lookup.hash);
            table.nodes.prefetch(lookup.guess, level);
        }
        // Wrong guesses are listed first, again without a branch.
        let mut wrong = [0; MOST];
        let mut wrong_len = 0;
        for (index, lookup) in list.iter().enumerate() {
            ids[lookup.place as usize] = lookup.guess;
            wrong[wrong_len] = index as u8;
            wrong_len += usize::from(!same_key(table.nodes.key(lookup.guess), lookup.key));
        }
        for &index in &wrong[..wrong_len] {
            let Lookup { key, hash, place, .. } = list[usize::from(index)];
            ids[place as usize] = store.find_or_add(thread, level, key, hash)?;
        }
        Ok(())
    }
}
