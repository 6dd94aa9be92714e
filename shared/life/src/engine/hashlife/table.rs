//! The hash table that finds a node by its key. Threads share it: reading never waits, and adding locks one bucket.
//!
//! A bucket is half a cache line: a header, then six ids. The header holds a byte of each node's hash, which spares
//! most looks at the wrong node, and then their count. A node whose bucket is full goes in the next one.

use std::hint::select_unpredictable;
use std::sync::atomic::{AtomicU64, Ordering};

use super::memory::prefetch;
use super::nodes::{EMPTY, Id, Nodes, same_key};

pub(super) const BUCKET_WORDS: usize = 4;
const IDS_PER_BUCKET: u64 = 6;

type Bucket = [AtomicU64; BUCKET_WORDS];

const EACH_TAG: u64 = 0x0101_0101_0101;
const COUNT_SHIFT: u32 = 48;
const LOCKED: u64 = 1 << 63;

#[inline(always)]
pub(super) fn hash<const N: usize>(key: [u64; N]) -> u64 {
    let mix = |&[a, b]: &[u64; 2]| {
        let product = u128::from(a ^ 0x243f_6a88_85a3_08d3) * u128::from(b ^ 0x1319_8a2e_0370_7344);
        (product >> 64) as u64 ^ product as u64
    };
    let sum = key.as_chunks().0.iter().map(mix).fold(0, |sum: u64, pair| sum.rotate_left(23).wrapping_add(pair));
    sum.wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

/// Its user must keep it from filling up.
#[derive(Clone, Copy)]
pub(super) struct Table<'a> {
    pub nodes: Nodes<'a>,
    pub buckets: &'a [Bucket],
}

impl Table<'_> {
    #[inline(always)]
    fn home(self, hash: u64) -> usize {
        (((hash >> 32) * self.buckets.len() as u64) >> 32) as usize
    }

    fn after(self, index: usize) -> usize {
        if index + 1 == self.buckets.len() { 0 } else { index + 1 }
    }

    #[inline(always)]
    pub fn prefetch(self, hash: u64) {
        prefetch(self.buckets.as_flattened(), self.home(hash) * BUCKET_WORDS);
    }

    /// The node that most likely has this hash, or [`EMPTY`]. It takes no branch and looks at no node.
    #[inline(always)]
    pub fn guess(self, hash: u64) -> Id {
        let bucket = &self.buckets[self.home(hash)];
        let matches = matching_slots(bucket[0].load(Ordering::Acquire), hash);
        let last_slot = 0x80 << (8 * (IDS_PER_BUCKET - 1));
        select_unpredictable(matches == 0, EMPTY, first_id(bucket, matches | last_slot))
    }

    /// The node with this key. If there is none, `unused` becomes that node.
    #[inline(always)]
    pub fn find_or_add<const N: usize>(self, key: [u64; N], hash: u64, unused: Id) -> Id {
        let mut index = self.home(hash);
        loop {
            let bucket = &self.buckets[index];
            let header = bucket[0].load(Ordering::Acquire);
            let mut matches = matching_slots(header, hash);
            while matches != 0 {
                let id = first_id(bucket, matches);
                if same_key(self.nodes.key(id), key) {
                    return id;
                }
                matches &= matches - 1;
            }
            if count(header) == IDS_PER_BUCKET {
                index = self.after(index);
            } else if try_lock(bucket, header) {
                self.nodes.set_key(unused, key);
                append_and_unlock(bucket, header, hash, unused);
                return unused;
            }
        }
    }

    /// Adds a node that is known to be absent.
    #[inline(always)]
    pub fn add(self, hash: u64, id: Id) {
        let mut index = self.home(hash);
        loop {
            let bucket = &self.buckets[index];
            let header = bucket[0].load(Ordering::Acquire);
            if count(header) == IDS_PER_BUCKET {
                index = self.after(index);
            } else if try_lock(bucket, header) {
                return append_and_unlock(bucket, header, hash, id);
            }
        }
    }
}

#[inline(always)]
fn tag(hash: u64) -> u64 {
    hash >> 24 & 0xff
}

#[inline(always)]
fn count(header: u64) -> u64 {
    header >> COUNT_SHIFT & 7
}

/// The high bit of each byte of the header that equals the hash's tag, and now and then of another.
#[inline(always)]
fn matching_slots(header: u64, hash: u64) -> u64 {
    let differences = header ^ (tag(hash) * EACH_TAG);
    differences.wrapping_sub(EACH_TAG) & !differences & (EACH_TAG << 7)
}

/// The id in the first of the slots that [`matching_slots`] gave. An unused slot holds [`EMPTY`].
#[inline(always)]
fn first_id(bucket: &Bucket, slots: u64) -> Id {
    let slot = slots.trailing_zeros() as usize / 8;
    (bucket[(1 + slot / 2) % BUCKET_WORDS].load(Ordering::Acquire) >> (slot % 2 * 32)) as Id
}

/// Fails if the bucket has changed since `header` was read, since the node to add may be there by now.
#[inline(always)]
fn try_lock(bucket: &Bucket, header: u64) -> bool {
    if header & LOCKED != 0 {
        std::thread::yield_now();
        return false;
    }
    bucket[0].compare_exchange(header, header | LOCKED, Ordering::Acquire, Ordering::Relaxed).is_ok()
}

#[inline(always)]
fn append_and_unlock(bucket: &Bucket, header: u64, hash: u64, id: Id) {
    let slot = count(header) as usize;
    let pair = &bucket[1 + slot / 2];
    pair.store(pair.load(Ordering::Relaxed) | u64::from(id) << (slot % 2 * 32), Ordering::Release);
    bucket[0].store((header | tag(hash) << (8 * slot)) + (1 << COUNT_SHIFT), Ordering::Release);
}
