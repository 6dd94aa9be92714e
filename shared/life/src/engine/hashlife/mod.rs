//! HashLife on the unbounded plane: a quadtree in which equal squares are one node, and each node remembers its future.
//!
//! A node of level k is 2^k cells square. Its result is its centre, of level k - 1, up to 2^(k-2) generations later.
//! A stride is one advance of the root, by a power of two generations. Its exponent is called the step.

mod byte_leaf;
mod chunks;
mod collect;
mod convert;
mod leaf;
mod leaf_rule;
mod lookups;
mod memory;
mod nodes;
mod round;
mod solver;
mod squares;
mod store;
mod table;
#[cfg(test)]
mod tests;
mod worker;

use std::array;

use chunks::Stop;
use collect::Results;
use convert::{Export, Import};
use foldhash::HashMap;
use leaf_rule::{LeafRule, Leaves};
use nodes::{EMPTY, Id, branch_key};
use solver::{Goal, Solver};
use store::Store;

use super::error::EngineError;
use super::resources::Resources;
use crate::node::{MAX_LEVEL, TILE_LEVEL};
use crate::rules::Automaton;
use crate::states::CellStates;
use crate::universe::Universe;

/// The first stride is at least 2^this generations: the most that the leaves' kernel does at once.
const FIRST_STEP: u32 = TILE_LEVEL - 2;

/// Even the shortest stride visits every node. So a tree with many nodes for each tile starts with a stride as many
/// times longer, up to 2^this generations.
const LONGEST_FIRST_STEP: u32 = 10;

/// Garbage is collected between strides once the store is this full, in percent.
const COLLECT_AT: usize = 70;

/// Results are kept through a collection unless they leave the store fuller than this, in percent.
const KEEP_RESULTS_UP_TO: usize = 40;

/// Strides stop doubling once one of them takes this much of the store, in percent: the next must fit in what
/// [`COLLECT_AT`] leaves.
const LARGE_STRIDE: usize = 12;

/// Going on after a pause walks down from the root again. Beside this many results, that walk costs little.
const LEAST_WORK_BETWEEN_PAUSES: u64 = 4096;

pub(super) struct HashLife {
    rule: Automaton,
    generation: u128,
    leaves: Leaves,
    store: Store,
    /// Centred on the origin.
    root: Id,
    level: u32,
    /// The stride under way is 2^`step` generations.
    step: u32,
    next_step: u32,
    /// How many results have been computed, as a measure of effort. With several threads it varies a little.
    pub work: u64,
    /// Whether a stride has paused. The results that it has computed so far are in the store.
    is_paused: bool,
    /// How full the store was when the stride under way began.
    percent_full_before: usize,
    /// Whether the stride under way is of one generation in an emptied store, so that nothing shorter can be tried.
    is_last_try: bool,
    solver: Solver,
    resources: Resources,
}

impl HashLife {
    /// The rule's range must be 1, and its grid is not looked at.
    pub fn new(start: &Universe, resources: &Resources) -> Result<Self, EngineError> {
        let rule = LeafRule::new(start, resources);
        let leaves = rule.leaves();
        let level = leaves.level(start.cells.live().level());
        let mut store = Store::new(resources).map_err(|stop| error(stop, resources))?;
        let mut import = Import::new(&mut store, leaves);
        let root = import.node(start.cells.root().square(), level).map_err(|stop| error(stop, resources))?;
        let next_step = (FIRST_STEP + import.nodes_per_tile().ilog2()).min(LONGEST_FIRST_STEP);
        Ok(Self {
            rule: start.rule.clone(),
            generation: start.generation,
            leaves,
            store,
            root,
            level,
            step: 0,
            next_step,
            work: 0,
            is_paused: false,
            percent_full_before: 0,
            is_last_try: false,
            solver: Solver::new(rule),
            resources: resources.clone(),
        })
    }

    /// As if it had been at work for a while, so that threads take part from the first long stride.
    #[cfg(test)]
    pub fn past_thread_threshold(start: &Universe, resources: &Resources) -> Result<Self, EngineError> {
        Ok(Self { work: solver::WORK_BEFORE_THREADS, ..Self::new(start, resources)? })
    }

    /// Advances by a power of two up to `wanted`, and says which. Strides double for as long as memory allows. One
    /// that does not fit is tried again after a collection, shorter.
    ///
    /// After computing about `most_work` results it pauses and gives `None`. The next call goes on with that stride.
    pub fn stride(&mut self, wanted: u128, most_work: u64) -> Result<Option<u128>, EngineError> {
        let pause_at = self.work.saturating_add(most_work.max(LEAST_WORK_BETWEEN_PAUSES));
        if !self.is_paused {
            if self.store.percent_full() >= COLLECT_AT {
                self.collect_keeping_results()?;
            }
            self.percent_full_before = self.store.percent_full();
            self.solver.begin_stride();
        }
        self.is_paused = false;
        loop {
            self.step = self.next_step.min(wanted.trailing_zeros());
            match self.advance_root(pause_at) {
                Ok(()) => {
                    let was_small = self.store.percent_full() - self.percent_full_before < LARGE_STRIDE;
                    self.next_step = if was_small { self.next_step.max(self.step + 1) } else { self.step };
                    self.is_last_try = false;
                    self.generation = self.generation.wrapping_add(1 << self.step);
                    if self.step == 0 {
                        self.solver.rule.pass_generation();
                    }
                    return Ok(Some(1 << self.step));
                }
                Err(Stop::Paused) => {
                    self.is_paused = true;
                    return Ok(None);
                }
                Err(Stop::Full) if !self.is_last_try => self.prepare_shorter_stride()?,
                Err(stop) => return Err(error(stop, &self.resources)),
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
        let pool = self.solver.started_pool(&self.resources);
        let root = collect::collect(&mut self.store, (self.root, self.level), results, pool);
        self.root = root.map_err(|stop| error(stop, &self.resources))?;
        Ok(())
    }

    fn advance_root(&mut self, pause_at: u64) -> Result<(), Stop> {
        self.store.check_cancel()?;
        // The result is only the middle half of the root. So pad the root until all life is in its middle quarter, and
        // the stride is at most an eighth of its side: then no life can leave the result.
        let (mut id, mut level) = (self.root, self.level);
        let step = self.leaves.level(self.step);
        for _ in 0..(step + 3).saturating_sub(level).max(2) {
            let children = self.store.nodes().children(id);
            // Child `i` goes into the inner corner of a new quarter, which is corner `3 - i`.
            let quarter = |i: usize| branch_key(array::from_fn(|j| if i + j == 3 { children[i] } else { EMPTY }));
            let quarters = self.store.add(level, array::from_fn(quarter))?;
            level += 1;
            id = self.store.join(level, quarters)?;
        }
        // The last try is made alone, so that running out of memory does not depend on the threads.
        let threads = (!self.is_last_try).then_some(&self.resources);
        let goal = Goal { id, level, step };
        let result = self.solver.result(&mut self.store, goal, threads, &mut self.work, pause_at)?;
        (self.root, self.level) = self.trimmed(result, level - 1)?;
        Ok(())
    }

    /// Takes empty space off a root.
    fn trimmed(&mut self, mut id: Id, mut level: u32) -> Result<(Id, u32), Stop> {
        while level > self.leaves.level(TILE_LEVEL + 1) {
            let nodes = self.store.nodes();
            let quads = nodes.children(id).map(|child| nodes.children(child));
            if (0..4).any(|i| (0..4).any(|j| i + j != 3 && quads[i][j] != EMPTY)) {
                break;
            }
            level -= 1;
            id = self.store.join(level, array::from_fn(|i| quads[i][3 - i]))?;
        }
        Ok((id, level))
    }

    pub fn board(&self) -> Result<Universe, EngineError> {
        let level = self.level - self.leaves.level(0);
        if level > MAX_LEVEL {
            return Err(EngineError::OutOfRange);
        }
        let root = Export::new(self.store.nodes(), self.leaves, &self.resources).node(self.root, self.level)?;
        Ok(Universe {
            rule: self.rule.clone(),
            generation: self.generation,
            cells: CellStates::from_root(&root, level),
        })
    }

    /// As [`CellStates::tile_count`], without building the cells.
    pub fn tile_count(&self) -> u64 {
        let depth = self.level - self.leaves.level(TILE_LEVEL);
        convert::tile_count(self.store.nodes(), self.root, depth, &mut HashMap::default())
    }
}

fn error(stop: Stop, resources: &Resources) -> EngineError {
    match stop {
        Stop::Cancelled | Stop::Paused => EngineError::Cancelled,
        Stop::Full | Stop::Crowded(_) => resources.out_of_memory(),
    }
}
