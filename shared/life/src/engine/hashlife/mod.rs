//! HashLife on the unbounded plane: a quadtree in which equal squares are one node, and each node remembers its future.
//!
//! A node of level k is 2^k cells square. Its result is its centre, of level k - 1, up to 2^(k-2) generations later.

mod leaf;
mod memory;
mod store;

use std::array;

use foldhash::HashMap;
use leaf::{Centre, Leaf};
use store::{EMPTY, Id, Quad, Store, hash_quad};

use super::logic::Machine;
use super::{EngineError, Resources};
use crate::node::{MAX_LEVEL, Node, TILE_COST_BYTES, TILE_LEVEL};
use crate::{Cells, Rule};

/// The first stride is 2^this generations: the most that the leaves' kernel does at once.
const FIRST_STEP: u32 = TILE_LEVEL - 2;

/// Garbage is collected between strides once the store is this full, in percent.
const COLLECT_AT: usize = 70;

/// Results are kept through a collection unless they leave the store fuller than this, in percent.
const KEEP_RESULTS_UP_TO: usize = 40;

/// Strides stop doubling once one of them takes this much of the store, in percent: the next must fit in what
/// [`COLLECT_AT`] leaves.
const LARGE_STRIDE: usize = 12;

/// Why a stride was given up. Small, since it passes through every call of the recursion.
enum Stop {
    Cancelled,
    Full,
}

/// The system would not give more memory.
impl From<std::io::Error> for Stop {
    fn from(_: std::io::Error) -> Self {
        Self::Full
    }
}

pub(super) struct HashLife {
    store: Store,
    /// Centred on the origin.
    root: Id,
    level: u32,
    /// The stride under way is 2^`step` generations.
    step: u32,
    next_step: u32,
    /// How many results have been computed, as a measure of effort.
    pub work: u64,
    machine: Machine,
    resources: Resources,
}

impl HashLife {
    pub fn new(cells: &Cells, rule: Rule, resources: &Resources) -> Result<Self, EngineError> {
        let mut life = Self {
            store: Store::new(resources.options.memory_bytes).map_err(|_| resources.out_of_memory())?,
            root: EMPTY,
            level: cells.level(),
            step: 0,
            next_step: FIRST_STEP,
            work: 0,
            machine: Machine::new(rule, resources.isa),
            resources: resources.clone(),
        };
        life.root = life.import(cells.root(), &mut HashMap::default()).map_err(|stop| life.error(stop))?;
        Ok(life)
    }

    fn error(&self, stop: Stop) -> EngineError {
        match stop {
            Stop::Cancelled => EngineError::Cancelled,
            Stop::Full => self.resources.out_of_memory(),
        }
    }

    fn poll(&mut self) -> Result<(), Stop> {
        self.resources.check_cancel().map_err(|_| Stop::Cancelled)?;
        self.store.make_room()
    }

    /// Advances by a power of two up to `wanted`, and says which. Strides double for as long as memory allows. One
    /// that does not fit is tried again after a collection, shorter.
    pub fn stride(&mut self, wanted: u128) -> Result<u128, EngineError> {
        if self.store.percent_full() >= COLLECT_AT {
            self.collect(true)?;
        }
        let mut last_chance = false;
        loop {
            self.step = self.next_step.min(wanted.trailing_zeros());
            let before = self.store.percent_full();
            match self.advance_root() {
                Ok(()) => {
                    let was_small = self.store.percent_full() - before < LARGE_STRIDE;
                    self.next_step = if was_small { self.next_step.max(self.step + 1) } else { self.step };
                    return Ok(1 << self.step);
                }
                Err(Stop::Full) if !last_chance => {
                    last_chance = self.step == 0;
                    self.next_step = self.step.saturating_sub(1);
                    self.collect(!last_chance)?;
                }
                Err(stop) => return Err(self.error(stop)),
            }
        }
    }

    fn collect(&mut self, keep_results: bool) -> Result<(), EngineError> {
        let poll = || self.resources.check_cancel().map_err(|_| Stop::Cancelled);
        self.root = self.store.collect(self.root, keep_results, poll).map_err(|stop| self.error(stop))?;
        if keep_results && self.store.percent_full() > KEEP_RESULTS_UP_TO { self.collect(false) } else { Ok(()) }
    }

    fn advance_root(&mut self) -> Result<(), Stop> {
        self.poll()?;
        // With all life in the middle quarter of the width, none can leave the result in an eighth of it.
        self.trim();
        for _ in 0..(self.step + 3).saturating_sub(self.level).max(2) {
            let children = self.children(self.root);
            let padded =
                array::from_fn(|i| self.store.join(array::from_fn(|j| if i + j == 3 { children[i] } else { EMPTY })));
            (self.root, self.level) = (self.store.join(padded), self.level + 1);
        }
        (self.root, self.level) = (self.result(self.root, self.level)?, self.level - 1);
        self.trim();
        Ok(())
    }

    /// Takes empty space off the root.
    fn trim(&mut self) {
        while self.level > TILE_LEVEL + 1 {
            let quads = self.children(self.root).map(|child| self.children(child));
            if (0..4).any(|i| (0..4).any(|j| i + j != 3 && quads[i][j] != EMPTY)) {
                break;
            }
            (self.root, self.level) = (self.store.join(array::from_fn(|i| quads[i][3 - i])), self.level - 1);
        }
    }

    fn children(&self, id: Id) -> Quad {
        self.store.branch(id).children
    }

    #[inline(always)]
    fn result(&mut self, id: Id, level: u32) -> Result<Id, Stop> {
        let (branch, step) = (self.store.branch(id), self.step.min(level - 2));
        if branch.step == step || id == EMPTY { Ok(branch.result) } else { self.compute(id, level, step) }
    }

    fn compute(&mut self, id: Id, level: u32, step: u32) -> Result<Id, Stop> {
        self.work += 1;
        let children = self.children(id);
        let result = if level == TILE_LEVEL {
            self.leaf_centre(children, 1 << step)
        } else {
            if level > TILE_LEVEL + 1 {
                self.poll()?;
            }
            // Nine overlapping squares of half the size take the first half of the time, and four the second.
            let [nw, ne, sw, se] = children.map(|child| self.children(child));
            let between = [
                [nw[1], ne[0], nw[3], ne[2]],
                [nw[2], nw[3], sw[0], sw[1]],
                [nw[3], ne[2], sw[1], se[0]],
                [ne[2], ne[3], se[0], se[1]],
                [sw[1], se[0], sw[3], se[2]],
            ];
            let ([nw, ne, sw, se], [n, w, c, e, s]) = if step == level - 2 {
                let hashes = self.prefetch(&between);
                (self.results(children, level - 1)?, self.results_of(&between, hashes, level - 1)?)
            } else {
                let mut centre = |quad| self.centre(quad, level - 1);
                ([nw, ne, sw, se].map(&mut centre), between.map(centre))
            };
            let quads = [[nw, n, w, c], [n, ne, c, e], [w, c, sw, s], [c, e, s, se]];
            let hashes = self.prefetch(&quads);
            let results = self.results_of(&quads, hashes, level - 1)?;
            self.store.join(results)
        };
        let branch = self.store.branch_mut(id);
        (branch.result, branch.step) = (result, step);
        Ok(result)
    }

    #[inline(always)]
    fn prefetch<const N: usize>(&self, quads: &[Quad; N]) -> [u32; N] {
        let mut hashes = [0; N];
        for (hash, &quad) in hashes.iter_mut().zip(quads) {
            *hash = hash_quad(quad);
            self.store.prefetch(*hash);
        }
        hashes
    }

    #[inline(always)]
    fn results<const N: usize>(&mut self, mut ids: [Id; N], level: u32) -> Result<[Id; N], Stop> {
        for id in &mut ids {
            *id = self.result(*id, level)?;
        }
        Ok(ids)
    }

    #[inline(always)]
    fn results_of<const N: usize>(&mut self, quads: &[Quad; N], hashes: [u32; N], level: u32) -> Result<[Id; N], Stop> {
        let mut ids = [EMPTY; N];
        for hash in hashes {
            self.store.prefetch_branch(hash);
        }
        for i in 0..N {
            ids[i] = self.store.join_hashed(quads[i], hashes[i]);
        }
        self.results(ids, level)
    }

    /// The centre, as it is now, of the square of `level` that `quad` makes.
    fn centre(&mut self, quad: Quad, level: u32) -> Id {
        match quad {
            [EMPTY, EMPTY, EMPTY, EMPTY] => EMPTY,
            _ if level == TILE_LEVEL => self.leaf_centre(quad, 0),
            _ => self.store.join(array::from_fn(|i| self.children(quad[i])[3 - i])),
        }
    }

    fn leaf_centre(&mut self, quad: Quad, generations: u32) -> Id {
        let centre = self.machine.run(Centre { quarters: quad.map(|id| self.store.leaf(id)), generations });
        self.store.add_leaf(&centre)
    }

    fn import(&mut self, node: Option<&Node>, known: &mut HashMap<usize, Id>) -> Result<Id, Stop> {
        let Some(node) = node else { return Ok(EMPTY) };
        if let Some(&id) = known.get(&node.id()) {
            return Ok(id);
        }
        self.poll()?;
        let mut children = [EMPTY; 4];
        if let Node::Leaf(leaf) = node {
            children = Leaf::quarters_of(&leaf.rows).map(|quarter| self.store.add_leaf(&quarter));
        } else {
            for (id, child) in children.iter_mut().zip(node.children()) {
                *id = self.import(child.as_ref(), known)?;
            }
        }
        let id = self.store.join(children);
        known.insert(node.id(), id);
        Ok(id)
    }

    pub fn cells(&self) -> Result<Cells, EngineError> {
        if self.level > MAX_LEVEL {
            return Err(EngineError::OutOfRange);
        }
        Ok(Cells::from_root(self.export(self.root, self.level, &mut HashMap::default())?, self.level))
    }

    fn export(&self, id: Id, level: u32, known: &mut HashMap<Id, Option<Node>>) -> Result<Option<Node>, EngineError> {
        if id == EMPTY {
            return Ok(None);
        }
        if let Some(node) = known.get(&id) {
            return Ok(node.clone());
        }
        self.resources.check_cancel()?;
        let node = if level == TILE_LEVEL {
            self.resources.check_memory(known.len() as u128 * u128::from(TILE_COST_BYTES))?;
            Node::leaf(&Leaf::tile_of(self.children(id).map(|id| self.store.leaf(id))))
        } else {
            let [nw, ne, sw, se] = self.children(id).map(|child| self.export(child, level - 1, known));
            Node::branch([nw?, ne?, sw?, se?])
        };
        known.insert(id, node.clone());
        Ok(node)
    }

    /// As [`Cells::tile_count`], without building the cells.
    pub fn tile_count(&self) -> u64 {
        self.tiles_in(self.root, self.level, &mut HashMap::default())
    }

    fn tiles_in(&self, id: Id, level: u32, known: &mut HashMap<Id, u64>) -> u64 {
        if id == EMPTY || level == TILE_LEVEL {
            return (id != EMPTY).into();
        }
        known.get(&id).copied().unwrap_or_else(|| {
            let counts = self.children(id).map(|child| self.tiles_in(child, level - 1, known));
            *known.entry(id).or_insert(counts.into_iter().fold(0, u64::saturating_add))
        })
    }
}
