//! HashLife on the unbounded plane: a quadtree in which equal squares are one node, and each node remembers its future.
//!
//! A node of level k is 2^k cells square. Its result is its centre, of level k - 1, up to 2^(k-2) generations later.

mod leaf;
mod memory;
mod store;

use std::array;

use foldhash::HashMap;
use leaf::{Centre, Leaf};
use store::{EMPTY, Id, Quad, Stop, Store, hash_quad};

use super::error::EngineError;
use super::logic::Machine;
use super::resources::Resources;
use crate::cells::Cells;
use crate::node::{MAX_LEVEL, Node, TILE_COST_BYTES, TILE_LEVEL};
use crate::rule::Rule;

/// The first stride is 2^this generations: the most that the leaves' kernel does at once.
const FIRST_STEP: u32 = TILE_LEVEL - 2;

/// Garbage is collected between strides once the store is this full, in percent.
const COLLECT_AT: usize = 70;

/// Results are kept through a collection unless they leave the store fuller than this, in percent.
const KEEP_RESULTS_UP_TO: usize = 40;

/// Strides stop doubling once one of them takes this much of the store, in percent: the next must fit in what
/// [`COLLECT_AT`] leaves.
const LARGE_STRIDE: usize = 12;

/// Going on after a pause walks down from the root again, which counts as work at each level. This is far more.
const LEAST_WORK_BETWEEN_PAUSES: u64 = 4096;

/// What a collection does with the results that nodes remember.
#[derive(Clone, Copy, PartialEq)]
enum Results {
    Keep,
    Drop,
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
    /// A stride pauses once `work` reaches this.
    pause_at: u64,
    /// Whether a stride has paused. The results that it has computed so far are in the store.
    is_paused: bool,
    /// How full the store was when the stride under way began.
    percent_full_before: usize,
    /// Whether the stride under way is of one generation in an emptied store, so that nothing shorter can be tried.
    is_last_try: bool,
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
            pause_at: u64::MAX,
            is_paused: false,
            percent_full_before: 0,
            is_last_try: false,
            machine: Machine::new(rule, resources.isa),
            resources: resources.clone(),
        };
        life.root = life.import(cells.root(), &mut HashMap::default()).map_err(|stop| life.error(stop))?;
        Ok(life)
    }

    fn error(&self, stop: Stop) -> EngineError {
        match stop {
            Stop::Cancelled | Stop::Paused => EngineError::Cancelled,
            Stop::Full => self.resources.out_of_memory(),
        }
    }

    fn poll(&mut self) -> Result<(), Stop> {
        self.resources.check_cancel().map_err(|_| Stop::Cancelled)?;
        if self.work >= self.pause_at {
            return Err(Stop::Paused);
        }
        self.store.make_room()
    }

    /// Advances by a power of two up to `wanted`, and says which. Strides double for as long as memory allows. One
    /// that does not fit is tried again after a collection, shorter.
    ///
    /// After computing about `most_work` results it pauses and gives `None`. The next call goes on with the same stride.
    pub fn stride(&mut self, wanted: u128, most_work: u64) -> Result<Option<u128>, EngineError> {
        self.pause_at = self.work.saturating_add(most_work.max(LEAST_WORK_BETWEEN_PAUSES));
        if !self.is_paused {
            if self.store.percent_full() >= COLLECT_AT {
                self.collect_keeping_results()?;
            }
            self.percent_full_before = self.store.percent_full();
        }
        self.is_paused = false;
        loop {
            self.step = self.next_step.min(wanted.trailing_zeros());
            match self.advance_root() {
                Ok(()) => {
                    let was_small = self.store.percent_full() - self.percent_full_before < LARGE_STRIDE;
                    self.next_step = if was_small { self.next_step.max(self.step + 1) } else { self.step };
                    self.is_last_try = false;
                    return Ok(Some(1 << self.step));
                }
                Err(Stop::Paused) => {
                    self.is_paused = true;
                    return Ok(None);
                }
                Err(Stop::Full) if !self.is_last_try => self.prepare_shorter_stride()?,
                Err(stop) => return Err(self.error(stop)),
            }
        }
    }

    /// Makes the next stride no longer than the last one.
    pub fn repeat_stride_length(&mut self) {
        self.next_step = self.step;
    }

    fn prepare_shorter_stride(&mut self) -> Result<(), EngineError> {
        self.is_last_try = self.step == 0;
        self.next_step = self.step.saturating_sub(1);
        if self.is_last_try {
            self.collect(Results::Drop)?;
        } else {
            self.collect_keeping_results()?;
        }
        self.percent_full_before = self.store.percent_full();
        Ok(())
    }

    /// Drops the results after all if they leave too little room.
    fn collect_keeping_results(&mut self) -> Result<(), EngineError> {
        self.collect(Results::Keep)?;
        if self.store.percent_full() > KEEP_RESULTS_UP_TO { self.collect(Results::Drop) } else { Ok(()) }
    }

    fn collect(&mut self, results: Results) -> Result<(), EngineError> {
        let poll = || self.resources.check_cancel().map_err(|_| Stop::Cancelled);
        let keep_results = results == Results::Keep;
        self.root = self.store.collect(self.root, keep_results, poll).map_err(|stop| self.error(stop))?;
        Ok(())
    }

    fn advance_root(&mut self) -> Result<(), Stop> {
        self.poll()?;
        // With all life in the middle quarter of the width, none can leave the result in an eighth of it.
        self.trim();
        for _ in 0..(self.step + 3).saturating_sub(self.level).max(2) {
            let children = self.children(self.root);
            let padded =
                array::from_fn(|i| self.store.join(array::from_fn(|j| if i + j == 3 { children[i] } else { EMPTY })));
            self.root = self.store.join(padded);
            self.level += 1;
        }
        let result = self.result(self.root, self.level);
        if let Ok(result) = result {
            self.root = result;
            self.level -= 1;
        }
        self.trim();
        result.map(drop)
    }

    /// Takes empty space off the root.
    fn trim(&mut self) {
        while self.level > TILE_LEVEL + 1 {
            let quads = self.children(self.root).map(|child| self.children(child));
            if (0..4).any(|i| (0..4).any(|j| i + j != 3 && quads[i][j] != EMPTY)) {
                break;
            }
            self.root = self.store.join(array::from_fn(|i| quads[i][3 - i]));
            self.level -= 1;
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
        branch.result = result;
        branch.step = step;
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
