//! HashLife's nodes, each stored once, and their garbage collection.

use bytemuck::{Pod, Zeroable};

use super::leaf::Leaf;
use super::memory::{Arena, prefetch};

/// A leaf if [`LEAF`] is set, or else a branch.
pub(super) type Id = u32;

/// Empty space, at every level.
pub(super) const EMPTY: Id = 0;
const LEAF: Id = 1 << 31;

/// North-west, north-east, south-west, south-east.
pub(super) type Quad = [Id; 4];

/// One huge page.
const FIRST_SLOTS: usize = 1 << 18;

/// Room that is kept spare, so that adding a node cannot fail. It is many times what the recursion needs.
const NODES_BETWEEN_CHECKS: usize = 1 << 14;

/// More memory than this would hold more nodes than there are ids.
const MAX_BYTES: u64 = 32 << 30;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Branch {
    pub children: Quad,
    /// The centre after 2^`step` generations.
    pub result: Id,
    pub step: u32,
}

/// The step of a branch that has no result.
const NO_STEP: u32 = u32::MAX;

/// An entry of the hash table, free if its id is [`EMPTY`]. The hash spares most looks at the wrong node.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Slot {
    hash: u32,
    id: Id,
}

/// Why a stride was interrupted. Small, since it passes through every call of the recursion.
pub(super) enum Stop {
    Cancelled,
    Full,
    /// The caller's allowance of work is used up.
    Paused,
}

/// The system would not give more memory.
impl From<std::io::Error> for Stop {
    fn from(_: std::io::Error) -> Self {
        Self::Full
    }
}

pub(super) struct Store {
    branches: Arena<Branch>,
    leaves: Arena<Leaf>,
    /// Open addressing with linear probing. A hash's high bits pick its slot, so growing keeps the order.
    slots: Arena<Slot>,
    limit_bytes: usize,
}

fn mix(a: u64, b: u64) -> u64 {
    let product = u128::from(a ^ 0x243f_6a88_85a3_08d3) * u128::from(b ^ 0x1319_8a2e_0370_7344);
    (product >> 64) as u64 ^ product as u64
}

fn pack([a, b, c, d]: [u32; 4]) -> (u64, u64) {
    (u64::from(a) | u64::from(b) << 32, u64::from(c) | u64::from(d) << 32)
}

fn finish(hash: u64) -> u32 {
    (hash.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as u32
}

pub(super) fn hash_quad(quad: Quad) -> u32 {
    let (north, south) = pack(quad);
    finish(mix(north, south))
}

fn hash_leaf(leaf: &Leaf) -> u32 {
    let line = |&rows| mix(pack(rows).0, pack(rows).1);
    finish(leaf.0.iter().map(line).fold(0, |hash: u64, line| hash.rotate_left(23).wrapping_add(line)))
}

impl Store {
    pub fn new(limit_bytes: u64) -> Result<Self, Stop> {
        let limit_bytes = usize::try_from(limit_bytes.min(MAX_BYTES)).unwrap_or(usize::MAX / 8);
        Ok(Self {
            branches: Arena::zeroed(1, limit_bytes / size_of::<Branch>() + NODES_BETWEEN_CHECKS)?,
            leaves: Arena::zeroed(1, limit_bytes / size_of::<Leaf>() + NODES_BETWEEN_CHECKS)?,
            slots: Arena::zeroed(FIRST_SLOTS, 0)?,
            limit_bytes,
        })
    }

    /// Must be called every [`NODES_BETWEEN_CHECKS`] new nodes. Grows the table, which adding a node never does.
    #[inline]
    pub fn make_room(&mut self) -> Result<(), Stop> {
        if self.bytes() >= self.limit_bytes {
            return Err(Stop::Full);
        }
        if self.len() * 2 > self.slots.len() { self.grow() } else { Ok(()) }
    }

    fn len(&self) -> usize {
        self.branches.len() + self.leaves.len()
    }

    /// A node is charged the most that the table can take for it: 4 slots as it grows, and 2 in the old one.
    fn bytes(&self) -> usize {
        size_of_val(&*self.branches) + size_of_val(&*self.leaves) + self.len() * 6 * size_of::<Slot>()
    }

    pub fn percent_full(&self) -> usize {
        self.bytes() / (self.limit_bytes / 100).max(1)
    }

    pub fn branch(&self, id: Id) -> &Branch {
        &self.branches[id as usize]
    }

    pub fn branch_mut(&mut self, id: Id) -> &mut Branch {
        &mut self.branches[id as usize]
    }

    pub fn leaf(&self, id: Id) -> &Leaf {
        &self.leaves[(id & !LEAF) as usize]
    }

    fn home(&self, hash: u32) -> usize {
        ((u64::from(hash) * self.slots.len() as u64) >> 32) as usize
    }

    pub fn prefetch(&self, hash: u32) {
        prefetch(&self.slots[self.home(hash)]);
    }

    /// Waits for the slot of `hash`, and starts to fetch the branch in it, which is likely the one wanted.
    pub fn prefetch_branch(&self, hash: u32) {
        let slot = self.slots[self.home(hash)];
        let id = std::hint::select_unpredictable(slot.hash == hash && slot.id & LEAF == 0, slot.id, EMPTY);
        prefetch(self.branch(id));
    }

    /// The node with this hash that `matches`, or else the slot for it.
    #[inline(always)]
    fn find(&self, hash: u32, matches: impl Fn(Id) -> bool) -> Result<Id, usize> {
        let mut index = self.home(hash);
        loop {
            match self.slots[index] {
                Slot { id: EMPTY, .. } => return Err(index),
                slot if slot.hash == hash && matches(slot.id) => return Ok(slot.id),
                _ => index = (index + 1) & (self.slots.len() - 1),
            }
        }
    }

    pub fn join(&mut self, children: Quad) -> Id {
        self.join_hashed(children, hash_quad(children))
    }

    #[inline(always)]
    pub fn join_hashed(&mut self, children: Quad, hash: u32) -> Id {
        if children == [EMPTY; 4] {
            return EMPTY;
        }
        self.find(hash, |id| id & LEAF == 0 && self.branch(id).children == children).unwrap_or_else(|index| {
            let id = self.branches.push(Branch { children, result: EMPTY, step: NO_STEP }) as Id;
            self.slots[index] = Slot { hash, id };
            id
        })
    }

    pub fn add_leaf(&mut self, leaf: &Leaf) -> Id {
        if leaf.same_as(&Leaf::default()) {
            return EMPTY;
        }
        let hash = hash_leaf(leaf);
        self.find(hash, |id| id & LEAF != 0 && self.leaf(id).same_as(leaf)).unwrap_or_else(|index| {
            let id = self.leaves.push(*leaf) as Id | LEAF;
            self.slots[index] = Slot { hash, id };
            id
        })
    }

    #[cold]
    fn grow(&mut self) -> Result<(), Stop> {
        let larger = Arena::zeroed(self.slots.len() * 2, 0)?;
        let mut old = std::mem::replace(&mut self.slots, larger);
        // Packed first, without a branch, which would be mispredicted half of the time.
        let mut used = 0;
        for index in 0..old.len() {
            old[used] = old[index];
            used += usize::from(old[index].id != EMPTY);
        }
        old[..used].iter().for_each(|&slot| self.place(slot));
        Ok(())
    }

    fn place(&mut self, slot: Slot) {
        if let Err(index) = self.find(slot.hash, |_| false) {
            self.slots[index] = slot;
        }
    }

    /// Drops all that `root` does not lead to, through children and if `keep_results` through results too. Every id
    /// changes; the root's new one is returned. If `poll` fails, the store is of no further use.
    pub fn collect(&mut self, root: Id, keep_results: bool, poll: impl Fn() -> Result<(), Stop>) -> Result<Id, Stop> {
        const DROPPED: Id = Id::MAX;
        self.slots = Arena::zeroed(1, 0)?;
        let mut new_ids = [vec![DROPPED; self.branches.len()], vec![DROPPED; self.leaves.len()]];
        let locate = |id: Id| (usize::from(id & LEAF != 0), (id & !LEAF) as usize);
        let mut stack = vec![EMPTY, LEAF, root];
        while let Some(id) = stack.pop() {
            poll()?;
            let (kind, index) = locate(id);
            let is_first_visit = new_ids[kind][index] == DROPPED;
            new_ids[kind][index] = EMPTY;
            if is_first_visit && id & LEAF == 0 {
                stack.extend(self.branch(id).children);
                if keep_results {
                    stack.push(self.branch(id).result);
                }
            }
        }
        for (ids, first) in new_ids.iter_mut().zip([EMPTY, LEAF]) {
            ids.iter_mut().filter(|id| **id != DROPPED).zip(first..).for_each(|(id, new)| *id = new);
        }

        let renamed = |id: Id| new_ids[locate(id).0][locate(id).1];
        self.branches.retain(new_ids[0].iter().map(|&id| id != DROPPED));
        self.leaves.retain(new_ids[1].iter().map(|&id| id != DROPPED));
        for branch in self.branches.iter_mut() {
            poll()?;
            let (result, step) = match renamed(branch.result) {
                DROPPED => (EMPTY, NO_STEP),
                result => (result, branch.step),
            };
            *branch = Branch { children: branch.children.map(renamed), result, step };
        }

        self.slots = Arena::zeroed((self.len() * 2).next_power_of_two().max(FIRST_SLOTS), 0)?;
        for id in 1..self.branches.len() as Id {
            poll()?;
            self.place(Slot { hash: hash_quad(self.branch(id).children), id });
        }
        for id in 1..self.leaves.len() as Id {
            poll()?;
            self.place(Slot { hash: hash_leaf(self.leaf(id)), id: id | LEAF });
        }
        Ok(renamed(root))
    }
}
